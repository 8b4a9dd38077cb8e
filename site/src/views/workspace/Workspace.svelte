<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href, route } from "../../lib/route.svelte.ts";
  import type { Row } from "../../lib/types.ts";
  import Lazy from "../../ui/Lazy.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Tabs from "../../ui/Tabs.svelte";
  import Capture from "./capture/Capture.svelte";
  import Files from "./files/Files.svelte";
  import History from "./History.svelte";
  import Session from "./Session.svelte";
  import Sessions from "./Sessions.svelte";
  import SiteData from "./SiteData.svelte";
  import Summary from "./Summary.svelte";

  let { name: named }: { name: string } = $props();

  // Work that ends after the visit must still name the workspace that it began in.
  // svelte-ignore state_referenced_locally
  const name = named;
  const global = name === "global";

  const load = new Load<Row>(() => (global ? "" : path`workspaces/${name}/session`), {
    on: ({ kind, workspace }) => (workspace === name && kind !== "run" && kind !== "chat") || workspace === "global",
  });
  const row = $derived(load.value);

  const labels = ["Session", "Assistant", "Live", "Journal", "Files", "Flows", "Notes", "Site data", "History", "Console", "Network", "Config"];
  const slug = (label: string) => label.toLowerCase().replace(" ", "-");
  const id = (label: string) => label.replace(" data", "Data");
  const tab = $derived(labels.find((label) => slug(label) === route.parts[2]) ?? "Session");
  const item = $derived(route.parts[3]);
  const counts: Partial<Record<string, number>> = $derived(
    row ? { Files: row.files_count, Flows: row.flows_count, "Site data": row.site_data_count, History: row.history_count } : {},
  );
  const tabs = $derived(
    labels.map((label) => ({ id: "tab" + id(label), label, href: href("workspaces", name, slug(label)), selected: label === tab, count: counts[label] })),
  );
</script>

{#snippet flows()}<Lazy code={() => import("./flows/Flows.svelte")} props={{ workspace: name, chosen: item }} />{/snippet}

{#if global}
  <div>
    <h1>Shared flows</h1>
    <p class="quiet">Every workspace can run these, unless its config limits them.</p>
  </div>
  {@render flows()}
{:else}
  <Summary {name} {load} />
  {#if row && tab !== "Assistant" && (row.sessions_count > 1 || route.query.session)}<Sessions workspace={name} chosen={row.session} tab={slug(tab)} />{/if}
  {#if row?.bad_config}
    <p class="notice bad" role="alert">This workspace's config is not valid, so its agents cannot read flows. <a href={href("workspaces", name, "config")}>Mend it</a>.</p>
  {/if}
  <div class="bar"><Tabs label="Workspace" {tabs} panel="pane{id(tab)}" /></div>
  <div id="pane{id(tab)}" class="stack" role="tabpanel" aria-labelledby="tab{id(tab)}">
    {#if tab === "Session"}
      <Loaded {load}>{#snippet children(row: Row)}<Session {row} />{/snippet}</Loaded>
    {:else if tab === "Assistant"}
      <Lazy code={() => import("../assistant/Assistant.svelte")} props={{ workspace: name }} />
    {:else if tab === "Live"}
      <Loaded {load}>{#snippet children(row: Row)}<Lazy code={() => import("./live/Live.svelte")} props={{ row }} />{/snippet}</Loaded>
    {:else if tab === "Journal"}
      <Lazy code={() => import("./journal/Journal.svelte")} props={{ workspace: name }} />
    {:else if tab === "Files"}
      <Files workspace={name} {row} />
    {:else if tab === "Flows"}
      {@render flows()}
    {:else if tab === "Notes"}
      <Lazy code={() => import("./notes/Notes.svelte")} props={{ workspace: name }} />
    {:else if tab === "Site data"}
      <SiteData workspace={name} chosen={item} />
    {:else if tab === "History"}
      <History workspace={name} />
    {:else if tab === "Config"}
      <Lazy code={() => import("./Config.svelte")} props={{ workspace: name }} />
    {:else}
      {#key tab}<Capture workspace={name} kind={tab === "Console" ? "console" : "network"} chosen={item} />{/key}
    {/if}
  </div>
{/if}

<style>
  .bar { margin-top: -6px; border-bottom: 1px solid var(--line); }
</style>
