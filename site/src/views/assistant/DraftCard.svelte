<!-- A flow that the assistant wrote, which changes nothing until it is approved. -->
<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { ChatDraft } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Diff from "../../ui/Diff.svelte";
  import Icon from "../../ui/Icon.svelte";

  interface Props {
    workspace: string;
    draft: ChatDraft;
    /** The chat's, unless its drafts are decided elsewhere. */
    route: string | undefined;
    /** While the assistant works, a draft is folded, so that the work stays in view. */
    working: boolean;
    onchange: () => void;
  }

  let { workspace, draft, route, working, onchange }: Props = $props();

  /** Set by the answer to a decision, which a chat that is working does not bring. */
  let status = $derived(draft.status);
  const waits = $derived(status === "proposed");
  const settled = $derived(!working);
  let open = $derived(waits && settled);

  async function decide(verb: string) {
    const [changed, { name, revision }] = [onchange, draft];
    try {
      ({ status } = await call<ChatDraft>("POST", `${route}${path`/drafts/${name}/${verb}`}`, { body: { revision } }));
      if (verb === "approve") toast(`Saved ${name}.`);
    } finally {
      changed();
    }
  }
</script>

<section class="flowDraft card stack tight" aria-label="The draft {draft.name}">
  <div class="row single">
    <button type="button" class="plain grow" aria-expanded={open} onclick={() => (open = !open)}>
      <Icon name={open ? "below" : "next"} size={12} />
      <span class="clip"><span class="quiet">{draft.before ? "Change to" : "New flow"}</span> <strong>{draft.name}</strong></span>
    </button>
    {#if status === "approved"}<a class="tap" href={href("workspaces", workspace, "flows", draft.name)}>Open</a>{/if}
    <span class={["pill", waits ? "warn" : status === "approved" ? "good" : "quiet"]}>{waits ? "draft" : status}</span>
  </div>
  {#if open}
    <Diff before={draft.before} after={draft.yaml} label="The changes to {draft.name}" />
    {#if waits && route}
      <div class="row">
        <Action class="approve primary" run={() => decide("approve")}>Approve</Action>
        <Action class="reject" run={() => decide("reject")}>Reject</Action>
        <small>Nothing is saved until you approve.</small>
      </div>
    {/if}
  {/if}
</section>

<style>
  section { --diff-height: none; margin-top: 8px; padding: 4px 10px; }
  section:has([aria-expanded="true"]) { padding-bottom: 10px; }
  button.grow { flex: 1; justify-content: start; min-width: 0; margin-left: -6px; padding: 0 6px; font-weight: 400; }
</style>
