<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Feed } from "../../lib/feed.svelte.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href, route, setQuery } from "../../lib/route.svelte.ts";
  import { matches, searched } from "../../lib/search.ts";
  import type { Row, Site } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import Waiting from "../repairs/Waiting.svelte";
  import Activity from "./Activity.svelte";
  import NewWorkspace from "./NewWorkspace.svelte";
  import Welcome from "./Welcome.svelte";
  import WorkspaceCard from "./WorkspaceCard.svelte";

  let { site }: { site: Site } = $props();

  const query = $derived(searched());
  const archived = $derived(route.query.archived === "1");
  const routeOf = (key: string) => path`workspaces/${key}/session`;
  // By the minute, so that busy workspaces do not keep changing places.
  const minute = (row: Row) => Math.floor(row.last_used / 60_000);

  const feed = new Feed<Row>({
    route: () => path`workspaces?q=${query}&archived=${String(archived)}`,
    field: "workspaces",
    cursor: "after",
    skipsEmptyPages: true,
    routeOf: (row) => routeOf(row.key),
    named({ kind, workspace }, shown) {
      if (kind === "chat") return [];
      if (workspace === "global") return "all";
      return workspace && matches(workspace) && (kind === "session" || shown.some((row) => row.key === workspace)) ? [routeOf(workspace)] : [];
    },
    belongs: (row) => row.listed && (query ? matches(row.key) : row.archived === archived),
    order: (a, b) => (query ? 0 : minute(b) - minute(a)) || a.key.localeCompare(b.key),
  });
  const empty = $derived(feed.load.value !== undefined && feed.items.length === 0 && !query && !archived);
  const archive = new Load<{ workspaces: Row[] }>(() => (empty ? "workspaces?archived=true&limit=1" : ""), { on: ({ kind }) => kind === "session", lags: () => true });
  let creating = $state(false);
</script>

<Waiting />
{#if !empty}<Activity />{/if}
<div class="row">
  <h1 class="grow">Workspaces</h1>
  <Search name="q" label="Find a workspace" />
  <button id="archived" type="button" aria-pressed={archived} onclick={() => { setQuery({ archived: archived ? "" : "1" }); }}>Archived</button>
  <a class="button" href={href("workspaces", "global", "flows")} aria-label="Shared flows"><Icon name="globe" /><span class="wide-only">Shared flows</span></a>
  <button id="newWorkspace" type="button" class={{ primary: !empty }} aria-label="New workspace" onclick={() => (creating = true)}><Icon name="plus" /><span class="wide-only">New workspace</span></button>
</div>
<Loaded load={feed.load}>
  <ul id="workspaces" class="cards" hidden={feed.items.length === 0}>
    {#each feed.items as row (row.key)}<WorkspaceCard {row} />{/each}
  </ul>
  {#if feed.hasMore}
    <Action class="more" run={() => feed.more()}>Show more</Action>
  {:else if feed.items.length > 0}
    <!-- That is all of them. -->
  {:else if query}
    <Empty icon="window" title="No workspace matches" />
  {:else if archived}
    <Empty icon="window" title="Nothing is archived">A workspace that you archive waits here until you restore it, or an agent uses it.</Empty>
  {:else if archive.value?.workspaces.length}
    <Empty icon="window" title="Every workspace is archived">Press Archived to see them, or make a new one.</Empty>
  {:else if archive.value ?? archive.error}
    <Welcome {site} onstart={() => (creating = true)} />
  {/if}
</Loaded>
{#if creating}<NewWorkspace onclose={() => (creating = false)} />{/if}
