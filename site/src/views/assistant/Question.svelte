<!-- A call that waits for the operator, with exactly what it would do. -->
<script lang="ts">
  import { call, reason } from "../../lib/api.ts";
  import { asText, visible } from "../../lib/format.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Assistant, ChatDraft, ChatEntry, Question } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Diff from "../../ui/Diff.svelte";
  import { callInWords, fieldsIn } from "./calls.ts";
  import ScheduleFacts from "./ScheduleFacts.svelte";

  interface Props {
    workspace: string;
    entry: ChatEntry;
    question: Question;
    drafts: ChatDraft[];
    assistant: Assistant;
    /** The entry's own, once the question can be answered. */
    route: string | undefined;
    onchange: () => void;
  }

  let { workspace, entry, question, drafts, assistant, route, onchange }: Props = $props();

  const { kind, name = "", secrets, profiles, schedule, replaces } = $derived(question);
  const args = $derived(fieldsIn(entry.arguments));
  const draft = $derived(drafts.find((one) => one.name === question.draft && one.revision === question.draft_revision));
  /** Nobody may approve a flow that they were not shown. */
  const unseen = $derived(Boolean(question.draft) && !draft);
  const tried = $derived(entry.tool === "run_flow" && drafts.some((one) => one.name === asText(args.name).trim() && one.status === "proposed"));
  const wanted = $derived([...secrets.map((one) => `the secret ${one}`), ...profiles.map((one) => `the profile ${one}`)].join(" and "));
  const titles: Partial<Record<string, string>> = $derived({
    use: `Use ${wanted}?`,
    save_schedule: `${replaces ? "Replace" : "Save"} the schedule ${name}?`,
    delete_schedule: `Delete the schedule ${name}?`,
    delete_flow: `Delete the flow ${name}?`,
    replace_note: `Replace the note ${name}?`,
  });
  let error = $state("");

  async function answer(allow: boolean) {
    const changed = onchange;
    error = "";
    await call("POST", `${route}/answer`, { body: { allow } }).catch((failure: unknown) => (error = reason(failure)));
    changed();
  }
</script>

<section class="question card stack" aria-label="Question">
  <h3 class="wraps">{titles[kind]}</h3>
  {#if kind === "use"}
    <p class="wraps"><span class="quiet">Its next step:</span> {visible(callInWords(entry, assistant).join(" "))}</p>
    {#if tried}<p class="wraps">That runs its draft, which you have not approved. It is shown below.</p>{/if}
    <details><summary class="quiet">The whole step</summary><pre>{visible(JSON.stringify(entry.arguments, null, 2))}</pre></details>
    <small>
      {secrets.length > 0 ? "A secret is typed only on the sites that it allows, and the model never sees it." : ""}
      {profiles.length > 0 ? "With a profile, the assistant can do whatever its sign-ins can." : ""}
      This chat will not ask about {secrets.length + profiles.length > 1 ? "these" : "it"} again.
    </small>
  {:else if schedule}
    <ScheduleFacts {schedule} {secrets} />
    {#if replaces}
      <div class="stack tight"><h4 class="caption">It replaces</h4><ScheduleFacts schedule={replaces} /></div>
      {#if replaces.site_data}<p class="notice warn">That deletes the schedule's own copy of the sign-ins.</p>{/if}
      {#if replaces.webhook && !schedule.webhook}<p class="notice warn">That deletes the webhook's key. A later webhook gets another.</p>{/if}
    {/if}
    {#if draft}
      <div class="stack tight">
        <p class="wraps">{draft.before ? "It also changes the flow" : "It also saves the new flow"} <strong>{draft.name}</strong>:</p>
        <Diff before={draft.before} after={draft.yaml} label="The changes to {draft.name}" />
      </div>
    {:else if unseen}
      <p class="notice warn">The flow's draft has changed since this was asked. Decline, and have the assistant ask again.</p>
    {/if}
  {:else if replaces}
    <ScheduleFacts schedule={replaces} />
    <small>Its times and parameters{replaces.site_data ? ", and its own copy of the sign-ins," : ""} are deleted for good{replaces.webhook ? ", with the key of its webhook" : ""}. Its flow and its runs stay.</small>
  {:else if kind === "delete_flow"}
    <p class="wraps"><a class="tap" href={href("workspaces", workspace, "flows", name)}>{name}</a> is deleted from this workspace. Its runs stay.</p>
  {:else}
    <p class="wraps">This chat did not write <a class="tap" href={href("workspaces", workspace, "notes", ...name.split("/"))}>{name}</a>. Its text would change:</p>
    <Diff before={question.before ?? ""} after={asText(args.text)} label="The changes to {name}" />
    {#if args.sites}<small class="wraps">For the sites: {Array.isArray(args.sites) ? args.sites.map((site) => asText(site)).join(", ") || "none" : asText(args.sites)}</small>{/if}
  {/if}
  {#if error}<p class="notice bad" role="alert">{error}</p>{/if}
  <div class="row">
    <Action class={["allow primary", { danger: kind.startsWith("delete") }]} disabled={!route || unseen} run={() => answer(true)}>Allow</Action>
    <Action class="decline" disabled={!route} run={() => answer(false)}>Decline</Action>
  </div>
</section>

<style>
  section { --diff-height: none; gap: 10px; margin-block: 8px; padding: 12px; border-left: 3px solid var(--warn); }
  h4 { margin: 0; }
</style>
