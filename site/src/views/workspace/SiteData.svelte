<script lang="ts">
  import { deleteAsShown, path } from "../../lib/api.ts";
  import { count, itemsOf } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { SiteData } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import SiteTable from "../../ui/SiteTable.svelte";
  import Time from "../../ui/Time.svelte";

  interface Saved {
    details: SiteData[];
    saved_at: number | null;
    revision: string;
  }

  let { workspace, chosen }: { workspace: string; chosen: string | undefined } = $props();

  const route = $derived(path`workspaces/${workspace}/site-data`);
  const load = new Load<Saved>(() => route, { on: (notice) => notice.kind === "session" && notice.workspace === workspace });
  const site = $derived(load.value?.details.find((one) => one.site === chosen));
  /** The hosts that the operator is asked about. */
  let forgetting = $state.raw<{ hosts: string[]; all: boolean; revision: string }>();

  async function forget(what: string, revision: string) {
    await deleteAsShown(route + what, "site data", { revision }).finally(() => load.refresh());
  }
</script>

<Loaded {load}>
  {#snippet children({ details, saved_at, revision }: Saved)}
    {#if details.length === 0}
      <Empty icon="key" title="No site data">After a sign-in, an agent can save the cookies and storage for every later browser.</Empty>
    {:else}
      <div class="row">
        <p class="grow quiet">Each new browser starts with this. Saved <Time at={(saved_at ?? 0) * 1000} />.</p>
        <button id="clearSiteData" type="button" class="danger" onclick={() => (forgetting = { hosts: details.map((one) => one.site), all: true, revision })}>Clear</button>
      </div>
      <div class={["split", { chosen: site }]}>
        <div id="sites" class="card flush lines">
          {#each details as one (one.site)}
            <a class="item" href={href("workspaces", workspace, "site-data", one.site)} aria-current={one === site}>
              <strong class="clip">{one.site}</strong>
              <small>{count(one.cookies.length, "cookie")} · {count(itemsOf(one).length, "stored item")}</small>
            </a>
          {/each}
        </div>
        {#if site}
          <div id="site" class="stack">
            <a class="narrow-only tap" href={href("workspaces", workspace, "site-data")}><Icon name="back" />All sites</a>
            <div class="card flush">
              <div class="row head">
                <h2 class="grow wraps">{site.site}</h2>
                <button id="forgetSite" type="button" class="danger" onclick={() => (forgetting = { hosts: [site.site], all: false, revision })}>Forget</button>
              </div>
              <SiteTable {site} />
            </div>
          </div>
        {:else}
          <Empty icon="key" title="Pick a site">Its cookies and storage show here.</Empty>
        {/if}
      </div>
    {/if}
  {/snippet}
</Loaded>

{#if forgetting}
  {const { hosts, all, revision } = $derived(forgetting)}
  <Dialog
    title={all ? "Clear all site data?" : `Forget ${hosts.join()}?`}
    verb={all ? `Clear ${count(hosts.length, "site")}` : "Forget"}
    danger
    run={() => forget(all ? "" : path`/${hosts.join()}`, revision)}
    onclose={() => (forgetting = undefined)}
  >
    <p>The saved cookies and storage are deleted for good, so later browsers start signed out{all ? "" : " there; cookies of its parent domains stay"}.</p>
    <p>Open browsers and schedules keep the sign-ins that they have.</p>
    {#if all}<p class="wraps quiet">{hosts.join(", ")}</p>{/if}
  </Dialog>
{/if}

<style>
  #sites { overflow: hidden; }
  .head { padding: 10px 14px; }
</style>
