<!-- A chat's browser, and the way from its journal to a flow. -->
<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { stateOf } from "../../lib/format.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import { href, withQuery } from "../../lib/route.svelte.ts";
  import type { Journal, Row } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Empty from "../../ui/Empty.svelte";
  import SaveFlow from "../workspace/journal/SaveFlow.svelte";
  import { type RecordedStep, stepsOf } from "../workspace/journal/steps.ts";
  import Live from "../workspace/live/Live.svelte";

  let { row }: { row: Row } = $props();

  let steps = $state.raw<RecordedStep[]>();
  const linkTo = (tab: string) => withQuery(href("workspaces", row.key, tab), { session: row.session, q: "", archived: "" });

  async function saveAsFlow() {
    const done = stepsOf((await call<Journal>("GET", path`workspaces/${row.key}/journal?session=${row.session}`)).entries);
    if (done.length > 0) steps = done;
    else toast("Nothing has been done in this browser that a flow could repeat.");
  }
</script>

<aside id="chatBrowser" class="stack tight" aria-label="The chat's browser">
  {#if stateOf(row) === "idle"}
    <Empty icon="window" title="Its browser is closed">It opens again when the assistant needs it.</Empty>
  {:else}
    <Live {row} />
  {/if}
  <div class="row">
    <Action id="saveAsFlow" title="Make a flow of what was done in this browser" run={saveAsFlow}>Save as flow</Action>
    <span class="grow"></span>
    <a class="tap" href={linkTo("files")}>Files</a>
    <a class="tap" href={linkTo("journal")}>Journal</a>
    <a class="tap" href={linkTo("live")}>Full size</a>
  </div>
</aside>

{#if steps}<SaveFlow workspace={row.key} session={row.session} {steps} onclose={() => (steps = undefined)} />{/if}

<style>
  aside { gap: 10px; min-height: 0; overflow-y: auto; }
  aside :global(.desk.withSteps) { grid-template-columns: minmax(0, 1fr); }
  .row { column-gap: 14px; padding: 0 3px 3px; }
  @media (min-width: 1100px) {
    aside :global(.stage:not(.zoomed) img) { max-height: max(240px, 100dvh - 445px); }
  }
</style>
