<!-- The console or the network, which differ only in their rows. -->
<script lang="ts">
  import { path } from "../../../lib/api.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { go, href, route, setQuery, withQuery } from "../../../lib/route.svelte.ts";
  import { matches } from "../../../lib/search.ts";
  import type { ConsoleLog, NetworkLog } from "../../../lib/types.ts";
  import Empty from "../../../ui/Empty.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import Search from "../../../ui/Search.svelte";
  import Lines from "./Lines.svelte";
  import RequestDetail from "./RequestDetail.svelte";

  let { workspace, kind, chosen }: { workspace: string; kind: "console" | "network"; chosen: string | undefined } = $props();

  const pollEvery = 2000;
  const chips = $derived(kind === "console" ? { all: "All", error: "Errors", warn: "Warnings" } : { all: "All", failed: "Failed", xhr: "Fetch/XHR" });
  const only = $derived(Object.keys(chips).find((chip) => chip === route.query.only) ?? "all");
  const live = $derived(route.query.live === "1");
  let paused = $state(false);

  const load = new Load<ConsoleLog & NetworkLog>(() => path`workspaces/${workspace}/${kind}?pages=5&${kind === "console" ? "level" : "filter"}=${only}`, {
    on: (notice) => notice.kind === "session" && notice.workspace === workspace && !(live && paused),
  });
  const capturing = $derived(load.value?.capturing === true);

  $effect(() => {
    if (!live || paused || !capturing) return undefined;
    const polls = setInterval(() => {
      if (!document.hidden) load.soon();
    }, pollEvery);
    return () => {
      clearInterval(polls);
    };
  });

  const entries = $derived(load.value?.entries?.filter((entry) => matches(entry.text)) ?? []);
  const requests = $derived(load.value?.requests?.filter((request) => matches(request.method, request.url)) ?? []);
  const here = (...id: string[]) => withQuery(href("workspaces", workspace, kind, ...id));
</script>

{#if load.value?.capture === false}
  <Empty icon="window" title="Capture is off">It is chosen as a browser opens. Tick “Keep its console and network” when you open one, or ask your agent to open one with capture.</Empty>
{:else}
  <div class="row">
    {#each Object.entries(chips) as [chip, label] (chip)}
      <button id="only-{chip}" type="button" aria-pressed={only === chip} onclick={() => { setQuery({ only: chip === "all" ? "" : chip }); }}>{label}</button>
    {/each}
    <Search name="q" label="Filter by text" />
    <span class="grow wide-only"></span>
    <div class="row single">
      <button type="button" aria-pressed={!live} onclick={() => { setQuery({ live: "" }); }}>Captured</button>
      <button id="live" type="button" aria-pressed={live} disabled={!capturing} onclick={() => { setQuery({ live: "1" }); }}>Live</button>
      {#if live}<button id="pause" type="button" onclick={() => (paused = !paused)}>{paused ? "Resume" : "Pause"}</button>{/if}
    </div>
  </div>
  <Loaded {load}>
    {#if entries.length + requests.length === 0}
      <Empty icon="window" title="Nothing here">The last five pages have {kind === "console" ? "logged" : "requested"} nothing that matches.</Empty>
    {:else}
      <Lines {entries} {requests} linkTo={here} />
      {#if load.value?.dropped}<small>{load.value.dropped} older rows were dropped.</small>{/if}
    {/if}
  </Loaded>
  {#if chosen && kind === "network"}
    {#key chosen}<RequestDetail {workspace} id={chosen} onclose={() => { go(here()); }} />{/key}
  {/if}
{/if}
