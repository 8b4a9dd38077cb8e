<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { count } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import PageLink from "../../ui/PageLink.svelte";
  import Time from "../../ui/Time.svelte";

  interface History {
    sites: { site: string; current: boolean; visits: { origin: string; url: string; at: number }[]; secrets: string[]; saved: boolean }[];
    clears: string[];
  }

  let { workspace }: { workspace: string } = $props();

  const route = $derived(path`workspaces/${workspace}/history`);
  const load = new Load<History>(() => route, { on: (notice) => notice.kind === "secrets" || (notice.kind === "session" && notice.workspace === workspace) });
  let clearing = $state.raw<string[]>();

  async function clear() {
    await call("DELETE", route);
    await load.refresh();
  }
</script>

<Loaded {load}>
  {#snippet children({ sites, clears }: History)}
    {#if sites.length === 0}
      <Empty icon="clock" title="No history">The last page of each site that the browser visits is listed here.</Empty>
    {:else}
      <div class="row">
        <p class="grow quiet">The last page of each site.</p>
        <button id="clearHistory" type="button" class="danger" disabled={clears.length === 0} onclick={() => (clearing = clears)}>Clear</button>
      </div>
      <ul id="history" class="card flush lines">
        {#each sites as { site, current, visits, secrets, saved } (site)}
          <li>
            <div class="row">
              <strong class="wraps">{site}</strong>
              {#if current}<span class="pill good">current</span>{/if}
              {#each secrets as secret (secret)}<span class="pill accent"><Icon name="key" size={12} label="Secret" />{secret}</span>{/each}
              {#if saved}<a class="tap" href={href("workspaces", workspace, "site-data", site)}><span class="pill info">site data</span></a>{/if}
            </div>
            {#each visits as visit (visit.origin)}
              <div class="row single"><span class="grow"><PageLink url={visit.url} /></span><small><Time at={visit.at} /></small></div>
            {/each}
          </li>
        {/each}
      </ul>
    {/if}
  {/snippet}
</Loaded>

{#if clearing}
  <Dialog title="Clear the history?" verb="Clear {count(clearing.length, 'origin')}" danger run={clear} onclose={() => (clearing = undefined)}>
    <p>The last page stays. These visits are forgotten, and the next save of site data leaves out their storage:</p>
    <p class="wraps quiet">{clearing.join(", ")}</p>
  </Dialog>
{/if}
