<script lang="ts">
  import { call, path } from "../../../lib/api.ts";
  import { stateOf } from "../../../lib/format.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import type { Entry, Row } from "../../../lib/types.ts";
  import Action from "../../../ui/Action.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import Gallery from "../../../ui/files/Gallery.svelte";
  import Fold from "../../../ui/Fold.svelte";
  import Icon from "../../../ui/Icon.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import ClearFolder from "./ClearFolder.svelte";
  import { type Folder, lapses } from "./folder.svelte.ts";
  import Upload from "./Upload.svelte";

  let { workspace, folder, kept, row }: { workspace: string; folder: Folder; kept: Folder; row: Row | undefined } = $props();

  let open = $state(true);
  let gallery = $state<{ moveOn: (from: Entry) => void }>();
  let clearing = $state.raw<Entry[]>();
  let deleting = $state.raw<Entry>();

  const { name, load } = $derived(folder);
  const title = $derived(name.charAt(0).toUpperCase() + name.slice(1));
  const unknown = $derived(name === "downloads" && row !== undefined && stateOf(row) === "unknown");
  const mayClear = $derived(folder.files.length > 0 && (name !== "downloads" || (row?.live === true && !load.loading && !load.error)));
  const nothing = $derived({
    downloads: load.value?.browser ? "The browser has downloaded nothing." : "No browser is open, and downloads go with their browser.",
    screenshots: "No screenshots. Each one that an agent takes is saved here.",
    recordings: "No recordings.",
    files: "Nothing is kept. Prints, uploads and whatever you keep stay here for good.",
  }[name]);

  async function keep(file: Entry, inLightbox: boolean) {
    const [from, to] = [folder, kept];
    const copy = await call<{ name: string; earlier?: Entry; unchanged?: boolean }>("POST", path`workspaces/${workspace}/files/${name}/${file.name}/keep`);
    const outcome = copy.unchanged ? `Files already has it, as ${copy.name}.` : `Kept ${file.name}${copy.name === file.name ? "" : ` as ${copy.name}`}.`;
    toast(outcome + (copy.earlier ? ` The earlier file of that name is now ${copy.earlier.name}.` : ""));
    await Promise.all([from.load.refresh(), to.load.refresh()]);
    if (inLightbox) gallery?.moveOn(file);
  }

  async function remove(file: Entry) {
    const from = folder;
    await call("DELETE", path`workspaces/${workspace}/files/${file.name}`, { body: { up_to: file.created } });
    await from.load.refresh();
  }
</script>

{#snippet action(file: Entry, inLightbox: boolean)}
  {#if folder === kept}
    <button type="button" class="delete danger" aria-label="Delete {file.name}" onclick={() => (deleting = file)}>
      <Icon name="trash" />{#if inLightbox}<span class="wide-only">Delete</span>{/if}
    </button>
  {:else}
    <Action class="keep" aria-label="Keep {file.name}" run={() => keep(file, inLightbox)}><Icon name="keep" /><span class="wide-only">Keep</span></Action>
  {/if}
{/snippet}

<Fold id={folder === kept ? "kept" : name} {title} count={load.value && !unknown ? `${folder.files.length}${load.value.next ? "+" : ""}` : ""} bind:open>
  {#snippet actions()}
    {#if folder === kept}
      <Upload {workspace} {kept} />
    {:else}
      <button type="button" class="clear danger" aria-label="Clear {name}" disabled={!mayClear} onclick={() => (clearing = folder.files)}>Clear</button>
    {/if}
  {/snippet}
  <div class="stack inside">
    {#if unknown}
      <p class="warn">Unknown: the Grid is not answering.</p>
    {:else}
      <Loaded {load}>
        {#if folder.files.length === 0}
          <p class="quiet none">{nothing}</p>
        {:else}
          <Gallery bind:this={gallery} files={folder.files} {action} onview={(file: Entry) => lapses(file) && load.refresh()} />
        {/if}
        {#if load.value?.next}<Action class="more" run={() => folder.more()}>Show older</Action>{/if}
      </Loaded>
    {/if}
  </div>
</Fold>

{#if clearing}
  <ClearFolder {workspace} {folder} files={clearing} onclose={() => (clearing = undefined)} />
{:else if deleting}
  {const file = $derived(deleting)}
  <Dialog title="Delete {file.name}?" verb="Delete" danger run={() => remove(file)} onclose={() => (deleting = undefined)}>
    <p>It is deleted for good, and links to it stop working.</p>
  </Dialog>
{/if}

<style>
  .inside { padding: 2px 14px 14px; }
</style>
