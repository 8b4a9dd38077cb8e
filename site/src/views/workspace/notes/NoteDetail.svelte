<script lang="ts">
  import { call, deleteAsShown, path } from "../../../lib/api.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import Markdown from "../../../lib/Markdown.svelte";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Note } from "../../../lib/types.ts";
  import Action from "../../../ui/Action.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import Icon from "../../../ui/Icon.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import Time from "../../../ui/Time.svelte";

  interface Props {
    workspace: string;
    name: string;
    /** Reads the list again. */
    refresh: () => Promise<void>;
    onedit: (note: Note) => void;
    onmove: () => void;
  }

  let { workspace, name, refresh, onedit, onmove }: Props = $props();

  // svelte-ignore state_referenced_locally
  const [route, list] = [path`workspaces/${workspace}/note?name=${name}`, href("workspaces", workspace, "notes")];
  const load = new Load<Note>(() => route, { on: (notice) => notice.kind === "notes" && notice.workspace === workspace });
  /** The question is about the version that was shown when it was put. */
  let deleting = $state.raw<Note>();

  async function remove({ name, revision }: Note) {
    const [body, shownAt] = [{ name, revision }, location.hash];
    await deleteAsShown(route, "note", body);
    if (location.hash === shownAt) go(list);
    await refresh();
  }
</script>

<Loaded {load}>
  {#snippet children(note: Note)}
    <article id="note" class="card stack">
      <header class="stack tight">
        <div class="row">
          <h2 class="grow wraps">{note.name}</h2>
          <Action id="editNote" run={async () => { onedit(await call<Note>("GET", route)); }}>Edit</Action>
          <button id="moveNote" type="button" onclick={onmove}>Rename or move</button>
          <button id="deleteNote" type="button" class="danger" onclick={() => (deleting = note)}>Delete</button>
        </div>
        <div class="row">
          <small id="noteAuthor" class="wraps">Written by the {note.author_kind} {note.author}, <Time at={note.saved_at} /></small>
          {#each note.sites as site (site)}<span class="pill site"><Icon name="globe" size={12} />{site}</span>{/each}
        </div>
      </header>
      <Markdown text={note.text} level={3} />
    </article>
  {/snippet}
</Loaded>

{#if deleting}
  {const note = $derived(deleting)}
  <Dialog title="Delete {note.name}?" verb="Delete" danger run={() => remove(note)} onclose={() => (deleting = undefined)}>
    <p>This cannot be undone. Any notes under it stay.</p>
  </Dialog>
{/if}

<style>
  header { padding-bottom: 12px; border-bottom: 1px solid var(--line); }
  h2 { flex-basis: 220px; font-size: 1.15rem; }
</style>
