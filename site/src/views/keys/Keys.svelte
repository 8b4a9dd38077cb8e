<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { count, operatorName } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import type { Key } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Drafts from "../../ui/Drafts.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Time from "../../ui/Time.svelte";
  import NewKey from "./NewKey.svelte";

  const load = new Load<{ keys: Key[] }>(() => "keys", { on: ({ kind }) => kind === "keys" });
  let creating = $state(false);
  let revoking = $state<string>();

  async function revoke(name: string) {
    await call("DELETE", path`keys/${name}`);
    await load.refresh();
  }
</script>

<div class="row">
  <h1 class="grow">Keys</h1>
  <button id="newKey" type="button" class="primary" onclick={() => (creating = true)}><Icon name="plus" />New key</button>
</div>
<Drafts of="keys/" onopen={() => (creating = true)} />
<Loaded {load}>
  {#snippet children({ keys }: { keys: Key[] })}
    {#if keys.length === 0}
      <Empty icon="key" title="No keys yet">A key lets one agent or script into some workspaces, with some secrets, in place of the server's token.</Empty>
    {:else}
      <ul id="keys" class="cards">
        {#each keys as key (key.name)}
          <li class="card stack key">
            <div class="row single">
              <h2 class="grow wraps">{key.name}</h2>
              {#if key.expires && key.expires <= Date.now()}<span class="pill bad">expired</span>{/if}
              <button type="button" class="danger revoke" aria-label="Revoke {key.name}" onclick={() => (revoking = key.name)}>Revoke</button>
            </div>
            <dl class="facts">
              <dt>Workspaces</dt>
              <dd><code>{key.workspaces}</code></dd>
              <dt>Secrets</dt>
              <dd>{key.secrets ? key.secrets.join(", ") || "none" : "any"}</dd>
              <dt>Uses profiles</dt>
              <dd>{key.profiles.join(", ") || "none"}</dd>
              <dt>Replaces profiles</dt>
              <dd>{key.replace_profiles.join(", ") || "none"}</dd>
              <dt>At once</dt>
              <dd>{count(key.max_browsers, "browser")}</dd>
              <dt>Expires</dt>
              <dd>{#if key.expires}<Time at={key.expires} />{:else}never{/if}</dd>
              <dt>Made</dt>
              <dd>by {operatorName(key.created_by)}, <Time at={key.created} /></dd>
            </dl>
          </li>
        {/each}
      </ul>
    {/if}
  {/snippet}
</Loaded>

{#if creating}
  <NewKey onsave={() => load.refresh()} onclose={() => (creating = false)} />
{:else if revoking}
  {const name = $derived(revoking)}
  <Dialog title="Revoke the key {name}?" verb="Revoke" danger run={() => revoke(name)} onclose={() => (revoking = undefined)}>
    <p>Within 20 seconds its calls are refused, and its file links and upload addresses stop working. Its browsers end, with their downloads. Its runs and the schedules that it saved fail.</p>
    <p>This cannot be undone, and a new key of the same name gets none of its sessions or sign-ins. The flows and files that it saved stay.</p>
  </Dialog>
{/if}
