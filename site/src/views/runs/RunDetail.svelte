<script lang="ts">
  import { call, newKey, path } from "../../lib/api.ts";
  import { isFinal, localTime, took } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { go, href, withQuery } from "../../lib/route.svelte.ts";
  import type { Report, Summary } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import RunState from "../../ui/RunState.svelte";
  import Sheet from "../../ui/Sheet.svelte";
  import Outcome from "./Outcome.svelte";

  let { workspace, id, onclose }: { workspace: string; id: string; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const route = path`workspaces/${workspace}/runs/${id}`;
  const load = new Load<Report>(() => route, { on: ({ kind, name }) => (kind === "run" && name === id) || (kind === "files" && name === "recordings") });
  const key = newKey();
  let cancelling = $state(false);
  let here = true;

  $effect(() => () => {
    here = false;
  });

  async function again() {
    const { run } = await call<Summary>("POST", route + "/again", { key });
    if (here) go(withQuery(href("runs", workspace, run)));
  }

  async function cancel() {
    await call("DELETE", route);
    await load.refresh();
  }
</script>

<Sheet title={load.value?.flow ?? "Run"} {onclose}>
  {#snippet actions()}
    {#if load.value && isFinal(load.value.status)}
      <Action id="runAgain" title={load.value.schedule ? "Fires its schedule now, if that still runs this flow" : "With the same parameters, in a browser of its own"} run={again}>Run again</Action>
    {:else if load.value}
      <button id="cancelRun" type="button" class="danger" onclick={() => (cancelling = true)}>Cancel run</button>
    {/if}
  {/snippet}
  <Loaded {load}>
    {#snippet children(report: Report)}
      <div id="run" class="row">
        <span class="row" role="status"><RunState run={report} /></span>
        <a class="tap" href={href("workspaces", workspace, "flows", report.flow)}>{workspace} / {report.flow}</a>
        <span class="quiet">
          {[report.schedule ? `by the schedule ${report.schedule}` : "by a call", report.own_browser && "own browser", localTime(report.created_at), took(report)].filter(Boolean).join(" · ")}
        </span>
      </div>
      <Outcome {report} />
    {/snippet}
  </Loaded>
</Sheet>

{#if cancelling}
  <Dialog title="Stop this run?" verb="Stop run" danger run={cancel} onclose={() => (cancelling = false)}>
    <p>What its steps have done stays done, and the rest do not run.</p>
  </Dialog>
{/if}
