<script lang="ts">
  import { deleteAsShown, path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import type { Config } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Drafts from "../../ui/Drafts.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Sources from "../../ui/Sources.svelte";
  import EditConfig from "./EditConfig.svelte";

  let { workspace }: { workspace: string } = $props();

  const route = $derived(path`workspaces/${workspace}/config`);
  const load = new Load<Config>(() => route, { on: (notice) => notice.kind === "flows" && notice.workspace === workspace });
  let editing = $state.raw<Config>();
  let removing = $state.raw<Config>();

  async function remove({ revision }: Config, breakSchedules: boolean) {
    await deleteAsShown(route, "config", { revision, break_schedules: breakSchedules });
    await load.refresh();
  }

  function offered(rows: string[] | null | undefined): string {
    if (!rows) return "every shared flow";
    return rows.length > 0 ? "shared flows tagged " + rows.map((row) => row.split(",").map((tag) => tag.trim()).join(" and ")).join(", or ") : "no shared flow";
  }
</script>

<Drafts of="configs/{workspace}/" onopen={(config: Config) => (editing = config)} />
<Loaded {load}>
  {#snippet children({ text: stored, config, error, kept }: Config)}
    <section id="config" class="card stack">
      <div class="row">
        <h2 class="grow">workspace.yaml</h2>
        <button id="editConfig" type="button" onclick={() => (editing = load.value)}>Edit</button>
        <button id="removeConfig" type="button" class="danger" disabled={!kept} onclick={() => (removing = load.value)}>Remove</button>
      </div>
      {#if error}
        <p class="notice bad">{error}</p>
      {:else}
        <dl class="facts">
          <dt><code>flows.global</code></dt>
          <dd class="row">Offers {offered(config?.flows.global)} <Sources of={[config?.flows.global ? "config" : "default"]} /></dd>
        </dl>
      {/if}
      {#if kept}<pre>{stored}</pre>{/if}
    </section>
  {/snippet}
</Loaded>

{#if editing}
  <EditConfig {workspace} config={editing} onsave={() => load.refresh()} onclose={() => (editing = undefined)} />
{:else if removing}
  {const config = $derived(removing)}
  <Dialog title="Remove the config?" verb="Remove" danger run={(breakSchedules: boolean) => remove(config, breakSchedules)} onclose={() => (removing = undefined)}>
    <p>This text is deleted for good, and the workspace is then offered every shared flow.</p>
    <pre>{config.text}</pre>
  </Dialog>
{/if}
