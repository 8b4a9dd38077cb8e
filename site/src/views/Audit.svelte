<script lang="ts">
  import { call, path } from "../lib/api.ts";
  import { Load } from "../lib/load.svelte.ts";
  import { href, route, setQuery } from "../lib/route.svelte.ts";
  import Action from "../ui/Action.svelte";
  import Empty from "../ui/Empty.svelte";
  import Loaded from "../ui/Loaded.svelte";
  import Search from "../ui/Search.svelte";

  interface Page {
    rows: { id: string; at: number; who: string; kind: string; action: string; workspace?: string; target?: string; origin?: string }[];
    next?: string;
  }

  const kinds = {
    "": "Every action", "secret.use": "Secrets typed", "secret.refuse": "Secrets refused", secret: "Secrets", control: "Takeovers", flow: "Flows", schedule: "Schedules", key: "Keys",
    note: "Notes", skill: "Skills", profile: "Profiles", run: "Runs", file: "Files", browser: "Browsers", setting: "Settings",
    chat: "Chats", task: "Tasks", repair: "Repairs", agents: "Agents",
  };
  const { action = "", workspace = "", q = "" } = $derived(route.query);
  let pages = 1;

  const load = new Load<Page>(() => path`audit?limit=50&action=${action}&workspace=${workspace}&q=${q}`, {
    on: ({ kind }) => kind === "audit",
    async read(first, signal, last) {
      if (!last) pages = 1;
      let all: Page = { rows: [] };
      for (let n = 0; n < pages && (n === 0 || all.next); n++) {
        const page = await call<Page>("GET", first + path`&after=${all.next ?? ""}`, { signal });
        all = { ...page, rows: [...all.rows, ...page.rows] };
      }
      return all;
    },
  });

  function more() {
    pages++;
    return load.refresh();
  }
</script>

<div class="row">
  <h1 class="grow">Audit</h1>
  <select id="auditAction" aria-label="Action" value={action} onchange={(event) => { setQuery({ action: event.currentTarget.value }); }}>
    {#each Object.entries(kinds) as [value, label] (value)}<option {value}>{label}</option>{/each}
  </select>
  <Search name="workspace" label="Find a workspace" />
  <Search name="q" label="Find who, what or where" />
</div>
<Loaded {load}>
  {#snippet children({ rows, next }: Page)}
    {#if rows.length === 0}
      <Empty icon="list" title={action || workspace || q ? "Nothing matches" : "Nothing yet"}>
        Each secret typed, takeover, change and deletion is listed for 90 days, and never a value.
      </Empty>
    {:else}
      <ul id="audit" class="card flush lines">
        {#each rows as row (row.id)}
          <li class="row">
            <span class="who wraps"><strong>{row.who}</strong> {#if row.kind !== row.who}<small>{row.kind === "chat" ? "the assistant" : row.kind}</small>{/if}</span>
            <span class="action"><span class={["pill", { bad: /delete|revoke|refuse|reject/.test(row.action) }]}>{row.action}</span></span>
            <span class="grow wraps what">{row.target} {#if row.origin}<span class="quiet">on {row.origin}</span>{/if}</span>
            {#if row.workspace}<a class="tap wraps" href={href("workspaces", row.workspace)}>{row.workspace}</a>{/if}
            <small class="when"><time class="figures" datetime={new Date(row.at).toISOString()}>{new Date(row.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}</time></small>
          </li>
        {/each}
      </ul>
    {/if}
    {#if next}<Action class="more" run={more}>Look further back</Action>{/if}
  {/snippet}
</Loaded>

<style>
  .who { width: 11em; }
  .action { width: 10em; }
  .what { flex-basis: 14em; }
  .when { min-width: 13em; margin-left: auto; text-align: right; }
</style>
