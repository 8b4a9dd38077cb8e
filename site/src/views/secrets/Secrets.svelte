<script lang="ts">
  import { deleteAsShown, path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { matches } from "../../lib/search.ts";
  import type { Secret, Use } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Drafts from "../../ui/Drafts.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import EditSecret from "./EditSecret.svelte";
  import SecretCard from "./SecretCard.svelte";
  import Uses from "./Uses.svelte";

  interface Catalogue {
    secrets: Secret[];
    undefined: { name: string; uses: Use[] }[];
    more_uses: boolean;
  }

  const load = new Load<Catalogue>(() => "secrets", {
    on: ({ kind }) => kind === "secrets" || kind === "flows" || kind === "keys",
    lags: () => true,
  });
  let editing = $state.raw<{ name: string; secret?: Secret | undefined }>();
  let deleting = $state.raw<Secret>();

  async function remove({ name, revision = "" }: Secret) {
    await deleteAsShown(path`secrets/${name}`, "secret", { revision });
    await load.refresh();
  }
</script>

<div class="row">
  <h1 class="grow">Secrets</h1>
  <Search name="q" label="Find a secret or a site" />
  <button id="newSecret" type="button" class="primary" onclick={() => (editing = { name: "" })}><Icon name="plus" />New secret</button>
</div>
<Drafts of="secrets/" onopen={(secret: Secret | undefined, rest: string) => (editing = { name: rest.replace(/^\w+\//, ""), secret })} />
<Loaded {load}>
  {#snippet children(all: Catalogue)}
    {const secrets = $derived(all.secrets.filter(({ name, description, allowed_urls }) => matches(name, description, ...allowed_urls)))}
    {const missing = $derived(all.undefined.filter(({ name }) => matches(name)))}
    {#if secrets.length === 0}
      <Empty icon="key" title={all.secrets.length > 0 ? "No secret matches" : "No secrets yet"}>An agent types a secret on the sites that you allow, and never sees it.</Empty>
    {:else}
      <ul id="secrets" class="cards">
        {#each secrets as secret (secret.name)}
          <SecretCard {secret} onedit={() => (editing = { name: secret.name, secret })} ondelete={() => (deleting = secret)} />
        {/each}
      </ul>
    {/if}
    {#if all.more_uses}<p class="notice warn">Over 2,000 flows use secrets, so some uses are not listed.</p>{/if}
    {#if missing.length > 0}
      <h2>Used by flows, but not defined</h2>
      <ul id="undefined" class="card flush lines">
        {#each missing as { name, uses } (name)}
          <li class="row">
            <div class="grow"><strong class="warn wraps">{name}</strong><Uses {uses} /></div>
            <button type="button" onclick={() => (editing = { name })}>Create</button>
          </li>
        {/each}
      </ul>
    {/if}
  {/snippet}
</Loaded>

{#if editing}
  <EditSecret {...editing} onsave={() => load.refresh()} onclose={() => (editing = undefined)} />
{:else if deleting}
  {const secret = $derived(deleting)}
  {const { name, uses, keys_listing } = $derived(secret)}
  <Dialog title="Delete the secret {name}?" verb="Delete" danger run={() => remove(secret)} onclose={() => (deleting = undefined)}>
    <p>Its values are deleted for good.{uses.length > 0 ? " These flows will fail:" : ""}</p>
    {#if uses.length > 0}<Uses {uses} />{/if}
    {#if keys_listing.length > 0}<p class="wraps">These keys list it, and will no longer be able to type it: <strong>{keys_listing.join(", ")}</strong></p>{/if}
  </Dialog>
{/if}
