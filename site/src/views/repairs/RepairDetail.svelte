<!-- A repair's failure, its reason and its change, and the operator's decision on them. -->
<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import Markdown from "../../lib/Markdown.svelte";
  import { toast } from "../../lib/messages.svelte.ts";
  import { href, withQuery } from "../../lib/route.svelte.ts";
  import type { Repair } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Action from "../../ui/Action.svelte";
  import Diff from "../../ui/Diff.svelte";
  import Loaded from "../../ui/Loaded.svelte";

  let { listed, onchange }: { listed: Repair; onchange: () => Promise<void> } = $props();

  const load = new Load<Repair>(() => path`repairs/${listed.id}`, { on: ({ kind }) => kind === "repairs" });

  async function decide({ id, revision }: Repair, verb: string, done: string) {
    const changed = onchange;
    try {
      await call("POST", path`repairs/${id}/${verb}`, { body: { revision } });
      toast(done);
    } finally {
      await Promise.all([changed(), load.refresh()]);
    }
  }
</script>

<Loaded {load}>
  {#snippet children(repair: Repair)}
    {const { workspace, flow, status, run, before, yaml } = $derived(repair)}
    <div class="detail">
      <div class="stack">
        <div class="stack tight">
          <h3 class="caption">What failed</h3>
          <p class="wraps"><span class="quiet">In the schedule {repair.schedule}:</span> {forPeople(repair.error)}</p>
        </div>
        {#if repair.reason && status !== "studying"}
          <div class="stack tight reason">
            <h3 class="caption">The assistant's reason</h3>
            <Markdown text={repair.reason} level={4} />
          </div>
        {/if}
        <div class="row links">
          <a class="tap failedRun" href={withQuery(href("runs", workspace, repair.failed_run))}>The failed run</a>
          {#if run}<a class="tap attempt" href={withQuery(href("runs", workspace, run))}>What it looked at</a>{/if}
          <a class="tap" href={href("workspaces", workspace, "flows", flow)}>The flow</a>
        </div>
      </div>
      {#if before && yaml && status !== "studying" && status !== "unsolved"}
        <div class="stack tight">
          <h3 class="caption">{status === "given_up" ? "Its last proposal" : "The change"}</h3>
          <Diff {before} after={yaml} label="The changes to {flow}" />
          {#if status === "proposed"}
            <div class="row">
              <Action class="approve primary" run={() => decide(repair, "approve", `Saved ${flow}. Its next run has the change.`)}>Approve</Action>
              <Action class="reject" run={() => decide(repair, "reject", `Rejected. ${flow} stays as it is.`)}>Reject</Action>
              <small>The change has not been run.</small>
            </div>
          {:else if status === "approved"}
            <div class="row">
              <Action class="revert danger" run={() => decide(repair, "revert", `Reverted ${flow}.`)}>Revert</Action>
              <small>Puts the flow back as it was before this change.</small>
            </div>
          {/if}
        </div>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  .detail { --diff-height: none; display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: 14px 28px; padding-bottom: 8px; }
  .links { column-gap: 16px; }
</style>
