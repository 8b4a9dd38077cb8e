<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { go, href, route, setQuery, withQuery } from "../../lib/route.svelte.ts";
  import { searched } from "../../lib/search.ts";
  import { isName } from "../../lib/words.ts";
  import Empty from "../../ui/Empty.svelte";
  import Search from "../../ui/Search.svelte";
  import Repairs from "../repairs/Repairs.svelte";
  import Lane from "./Lane.svelte";
  import RunDetail from "./RunDetail.svelte";

  const lanes = [
    { id: "queued", title: "Queued", statuses: ["queued"], empty: "Nothing is waiting." },
    { id: "running", title: "Running", statuses: ["running"], empty: "Nothing is running." },
    { id: "attention", title: "Needs attention", statuses: ["failed", "interrupted"], empty: "Nothing has failed." },
    { id: "done", title: "Done", statuses: ["ok", "cancelled", "skipped", "dismissed"], empty: "Run a flow, and it ends up here." },
  ];
  const typed = $derived(searched("workspace"));
  const found = new Load<{ names: string[] }>(() => (typed ? path`workspace-names?q=${typed}` : ""));
  const names = $derived(found.value?.names ?? []);
  /** The board is one workspace's: the first that the search finds. */
  const workspace = $derived(names[0] ?? typed);
  /** A workspace that is no longer listed may still have runs. */
  const searchable = $derived(!workspace || isName(workspace));
  const counts = $state<Record<string, string>>({});
  const [, key, run] = $derived(route.parts);

  const show = (id: string) => document.getElementById("board")?.scrollTo({ left: (document.getElementById(id)?.offsetLeft ?? 0) - (document.getElementById("queued")?.offsetLeft ?? 0) });

  // A phone shows one lane at a time, so it opens on the first that has a run.
  let opened = false;
  $effect(() => {
    if (opened || !lanes.every(({ id }) => counts[id])) return;
    opened = true;
    show(lanes.find(({ id }) => counts[id] !== "0")?.id ?? "queued");
  });
</script>

<div class="row">
  <h1 class="grow">Runs</h1>
  <Search name="workspace" label="Find a workspace" />
</div>
{#if names.length > 1 || workspace !== typed}
  <div id="runsOf" class="row" role="group" aria-label="Workspace">
    {#each names as name (name)}<button type="button" aria-pressed={name === workspace} onclick={() => { setQuery({ workspace: name }); }}>{name}</button>{/each}
  </div>
{/if}
{#if found.value?.names.length === 0 && !(searchable && Object.values(counts).some((count) => parseInt(count) > 0))}
  <Empty icon="window" title="No workspace matches" />
{/if}
<Repairs {workspace} />
<div id="laneCounts" class="row narrow-only">
  {#each lanes as { id, title } (id)}
    <button type="button" onclick={() => show(id)}>{title}<span class="quiet figures">{counts[id]}</span></button>
  {/each}
</div>
<!-- It scrolls, so the keyboard must be able to reach it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div id="board" role="region" aria-label="Lanes" tabindex="0">
  {#each searchable ? lanes : [] as lane (lane.id)}<Lane {...lane} {workspace} oncount={(count: string) => (counts[lane.id] = count)} />{/each}
</div>
{#if key && run}
  {#key run}<RunDetail workspace={key} id={run} onclose={() => { go(withQuery(href("runs"))); }} />{/key}
{/if}

<style>
  #board { display: grid; grid-template-columns: repeat(4, minmax(230px, 1fr)); gap: 12px; align-items: start; overflow-x: auto; }
  @media (max-width: 760px) {
    #board { grid-template-columns: repeat(4, 84%); scroll-snap-type: x mandatory; }
    #laneCounts { display: grid; grid-template-columns: 1fr 1fr; }
  }
</style>
