<!-- A flow's revisions, what going back to one would change, and the button that does. -->
<script lang="ts">
  import { diffLines } from "diff";
  import { call, isConflict, path } from "../../../lib/api.ts";
  import { localTime } from "../../../lib/format.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import type { Flow } from "../../../lib/types.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import Loaded from "../../../ui/Loaded.svelte";

  let { workspace: named, flow: given, onclose }: { workspace: string; flow: Flow; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, flow] = [named, given];
  const route = path`workspaces/${workspace}/flows/${flow.name}`;
  const [now, ...earlier] = flow.revisions;
  let chosen = $state(earlier[0]?.revision ?? flow.revision);
  const load = new Load<Flow>(() => route + path`?revision=${chosen}`);

  const about = ({ revision, saved_by, saved_at }: Flow["revisions"][number]) => [saved_at && localTime(saved_at), saved_by !== "admin" && saved_by, revision.slice(0, 8)].filter(Boolean).join(" · ");

  /** Two long files that share little would take too long to compare, and are shown whole. */
  function changesTo({ yaml }: Flow) {
    const whole = [{ value: flow.yaml, removed: true, added: false }, { value: yaml, removed: false, added: true }];
    return diffLines(flow.yaml, yaml, { timeout: 1000, stripTrailingCr: true }) ?? whole;
  }

  async function run(breakSchedules: boolean) {
    try {
      await call("POST", route + "/revert", { body: { to: chosen, shared: flow.shared, revision: flow.revision, break_schedules: breakSchedules } });
    } catch (error) {
      throw isConflict(error) ? new Error("Nothing was changed: someone has saved this flow since it was shown. Press Cancel, and look at it again.", { cause: error }) : error;
    }
    toast(`Reverted ${flow.name}.`);
    tell({ kind: "flows", workspace });
  }
</script>

<Dialog title="Revisions of {flow.name}" verb="Revert" size="large" {run} {onclose}>
  {#if now}<p class="quiet wraps">Now: {about(now)}</p>{/if}
  <label>
    <span>Go back to</span>
    <select id="revision" data-focus bind:value={chosen}>
      {#each earlier as one, i (i)}<option value={one.revision}>{about(one)}</option>{/each}
    </select>
  </label>
  <Loaded {load}>
    {#snippet children(then: Flow)}
      {#if then.saved_by}<p class="quiet wraps">{then.saved_by} wrote it, and it keeps their rights.</p>{/if}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div id="difference" tabindex="0" role="group" aria-label="What reverting would change">
        {#each changesTo(then) as { value, added, removed }, i (i)}
          <svelte:element this={added ? "ins" : removed ? "del" : "span"}>{value.replace(/\n$/, "").replace(/^/gm, added ? "+ " : removed ? "− " : "  ")}</svelte:element>
        {/each}
      </div>
    {/snippet}
  </Loaded>
</Dialog>

<style>
  div { max-height: 55dvh; padding-block: 8px; overflow: auto; border-radius: 6px; background: var(--field); font: 0.92rem/1.5 var(--mono); }
  div > :global(*) { display: block; padding-inline: 10px; text-decoration: none; white-space: pre-wrap; overflow-wrap: anywhere; }
  div > :global(ins) { background: color-mix(in srgb, var(--good) 16%, transparent); }
  div > :global(del) { background: color-mix(in srgb, var(--bad) 16%, transparent); }
</style>
