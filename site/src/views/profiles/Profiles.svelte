<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { count } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import { href, route, withQuery } from "../../lib/route.svelte.ts";
  import { matches } from "../../lib/search.ts";
  import type { Profile } from "../../lib/types.ts";
  import { FieldError } from "../../lib/words.ts";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import NameProfile from "./NameProfile.svelte";
  import ProfileDetail from "./ProfileDetail.svelte";

  /** As JSON, it must fit a request. */
  const largestFile = 800_000;
  // Each change to a profile is audited.
  const load = new Load<{ profiles: Profile[] }>(() => "profiles", { on: ({ kind }) => kind === "audit" });
  const all = $derived(load.value?.profiles ?? []);
  const chosen = $derived(all.find(({ name }) => name === route.parts[1]));
  let importing = $state(false);
  let files = $state<FileList>();

  async function save(name: string, replace: boolean) {
    const [file] = files ?? [];
    if (!file || file.size > largestFile) throw new FieldError("file", "Choose a file of at most 800 KB.");
    const { cookies, sites, skipped } = await call<{ cookies: number; sites: string[]; skipped: unknown[] | null }>("PUT", path`profiles/${name}`, { body: { file: await file.text(), replace } });
    toast(`Imported ${count(cookies, "cookie")} of ${count(sites.length, "site")}.${skipped?.length ? " Some had expired or could not be used, and were left out." : ""}`);
    await load.refresh();
  }
</script>

<div class="row">
  <h1 class="grow">Profiles</h1>
  <Search name="q" label="Find a profile or a site" />
  <button id="importProfile" type="button" class="primary" onclick={() => ([importing, files] = [true, undefined])}><Icon name="up" />Import</button>
</div>
<Loaded {load}>
  {#if all.length === 0}
    <Empty icon="person" title="No profiles yet">A profile lets a browser start signed in. Sign in by hand in a workspace's Live tab and press “Save this sign-in”, or import your own browser's cookies.</Empty>
  {:else}
    <div class={["split", { chosen }]}>
      <div id="profiles" class="card flush lines">
        {#each all.filter(({ name, sites }) => matches(name, ...sites)) as { name, sites } (name)}
          <a class="item" href={withQuery(href("profiles", name))} aria-current={name === chosen?.name}><strong class="clip">{name}</strong><small class="clip">{sites.join(", ") || "No sites"}</small></a>
        {:else}
          <p class="quiet">No profile matches.</p>
        {/each}
      </div>
      <div class="stack">
        {#if chosen}
          {#key chosen.name}<ProfileDetail profile={chosen} ondelete={() => load.refresh()} />{/key}
        {:else}
          <Empty icon="person" title="Pick a profile">Its sites show here, with when their cookies expire.</Empty>
        {/if}
      </div>
    </div>
  {/if}
</Loaded>

{#if importing}
  <NameProfile title="Import a profile" verb="Import" {save} onclose={() => (importing = false)}>
    <label>
      <span>File</span>
      <input name="file" type="file" required bind:files />
      <small>A cookies.txt, a cookie extension's JSON, or a Playwright storageState.</small>
    </label>
  </NameProfile>
{/if}

<style>
  #profiles { overflow: hidden; }
  .item { outline-offset: -2px; }
</style>
