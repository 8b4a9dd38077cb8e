<script lang="ts">
  import { deleteAsShown, path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { matches } from "../../lib/search.ts";
  import type { Setting, Settings } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Drafts from "../../ui/Drafts.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import Sources from "../../ui/Sources.svelte";
  import EditSetting from "./EditSetting.svelte";

  const load = new Load<Settings>(() => "settings", { on: ({ kind }) => kind === "settings" });
  let editing = $state.raw<Setting>();
  let resetting = $state.raw<Setting>();

  // What can be changed here comes first.
  const sections = $derived(
    (load.value?.sections ?? [])
      .map(({ name, settings }) => ({ name, settings: settings.filter(({ key, doc }) => matches(key, doc)) }))
      .filter(({ settings }) => settings.length > 0)
      .sort((a, b) => Number(b.settings.some((one) => one.editable)) - Number(a.settings.some((one) => one.editable))),
  );

  async function reset({ key, revision }: Setting) {
    await deleteAsShown(path`settings/${key}`, "setting", { revision });
    await load.refresh();
    // Its Reset button has gone.
    setTimeout(() => document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"] .edit`)?.focus());
  }
</script>

<div class="row">
  <h1 class="grow">Settings</h1>
  <Search name="q" label="Find a setting" />
</div>
<p class="quiet">A change made here takes effect within seconds, and beats the file, the environment and the flags. The rest take a restart or a deploy. An open browser keeps the defaults that it opened with.</p>
<Drafts of="settings/" onopen={(setting: Setting) => (editing = setting)} />
<Loaded {load}>
  {#each sections as { name, settings } (name)}
    <h2 class="caption">{name}</h2>
    <ul class="card flush lines">
      {#each settings as setting (setting.key)}
        <li class="setting" data-key={setting.key}>
          <div><code>{setting.key}</code><br /><small>{setting.doc}</small></div>
          <div class="row">
            {#if setting.value === null}<span class="value quiet">{setting.set ? "set, and not shown" : (setting.otherwise ?? "unset")}</span>{:else}<code class="value">{setting.value}</code>{/if}
            <Sources of={[setting.source]} />
            <span class="grow"></span>
            {#if setting.source === "site"}<button type="button" class="reset" aria-label="Reset {setting.key}" onclick={() => (resetting = setting)}>Reset</button>{/if}
            {#if setting.editable}
              <button type="button" class="edit" aria-label="Edit {setting.key}" onclick={() => (editing = setting)}>Edit</button>
            {/if}
          </div>
        </li>
      {/each}
    </ul>
  {:else}
    <Empty icon="window" title="No setting matches" />
  {/each}
</Loaded>

{#if editing}
  <EditSetting setting={editing} onsave={() => load.refresh()} onclose={() => (editing = undefined)} />
{:else if resetting}
  {const setting = $derived(resetting)}
  <Dialog title="Reset {setting.key}?" verb="Reset" danger run={() => reset(setting)} onclose={() => (resetting = undefined)}>
    <p>This value, which was set here, is forgotten. The deployed one applies again.</p>
    <pre>{setting.value}</pre>
  </Dialog>
{/if}

<style>
  .setting { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 320px), 1fr)); gap: 6px 24px; align-items: center; }
  h2 { margin: 6px 0 -6px; }
</style>
