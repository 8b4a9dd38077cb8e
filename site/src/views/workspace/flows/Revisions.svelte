<!-- A flow's revisions, what going back to one would change, and the button that does. -->
<script lang="ts">
  import { call, isConflict, path } from "../../../lib/api.ts";
  import { localTime } from "../../../lib/format.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import type { Flow } from "../../../lib/types.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import Diff from "../../../ui/Diff.svelte";
  import Loaded from "../../../ui/Loaded.svelte";

  let { workspace: named, flow: given, onclose }: { workspace: string; flow: Flow; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, flow] = [named, given];
  const route = path`workspaces/${workspace}/flows/${flow.name}`;
  const [now, ...earlier] = flow.revisions;
  let chosen = $state(earlier[0]?.revision ?? flow.revision);
  const load = new Load<Flow>(() => route + path`?revision=${chosen}`);

  const about = ({ revision, saved_by, saved_at }: Flow["revisions"][number]) => [saved_at && localTime(saved_at), saved_by !== "admin" && saved_by, revision.slice(0, 8)].filter(Boolean).join(" · ");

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
      <Diff id="difference" before={flow.yaml} after={then.yaml} label="What reverting would change" />
    {/snippet}
  </Loaded>
</Dialog>
