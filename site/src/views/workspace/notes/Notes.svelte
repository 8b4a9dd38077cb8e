<script lang="ts">
  import { path } from "../../../lib/api.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { href, route, withQuery } from "../../../lib/route.svelte.ts";
  import { searched } from "../../../lib/search.ts";
  import type { Note, NoteListing } from "../../../lib/types.ts";
  import Drafts from "../../../ui/Drafts.svelte";
  import Empty from "../../../ui/Empty.svelte";
  import Icon from "../../../ui/Icon.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import Search from "../../../ui/Search.svelte";
  import EditNote from "./EditNote.svelte";
  import MoveNotes from "./MoveNotes.svelte";
  import NoteDetail from "./NoteDetail.svelte";
  import Results from "./Results.svelte";
  import Tree from "./Tree.svelte";
  import { type Branch, branchesOf, keyOf, notesIn } from "./tree.ts";

  let { workspace }: { workspace: string } = $props();

  const list = new Load<NoteListing>(() => path`workspaces/${workspace}/notes`, { on: (notice) => notice.kind === "notes" && notice.workspace === workspace });
  const chosen = $derived(route.parts.slice(3).join("/"));
  const branches = $derived(branchesOf(list.value?.notes ?? []));
  const root = $derived(branches.get(""));
  const branch = $derived(chosen ? branches.get(keyOf(chosen)) : undefined);
  /** With no note it is a new one. */
  let editing = $state.raw<{ note?: Note | undefined }>();
  let moving = $state.raw<Branch>();

  const linkTo = (name: string) => withQuery(href("workspaces", workspace, "notes", ...name.split("/")));
  /** A new note starts in the folder on view. */
  const folder = $derived(branch?.children.length ? branch.path + "/" : (branch?.path.replace(/[^/]*$/, "") ?? ""));
</script>

<div class="row">
  <Search name="q" label="Search the notes" />
  <span class="grow"></span>
  <button id="newNote" type="button" class="primary" onclick={() => (editing = {})}><Icon name="plus" />New note</button>
</div>
<Drafts of="notes/{workspace}/" onopen={(note: Note | undefined) => (editing = { note })} />
<Loaded load={list}>
  {#if !root?.children.length}
    <Empty icon="file" title="No notes yet">Write down what is worth knowing about this workspace's sites and chores. Agents search the notes, hear of those for a site when they arrive at it, and add their own.</Empty>
  {:else}
    <div class={["split", { chosen }]}>
      {#if searched()}<Results {workspace} {chosen} {linkTo} />{:else}<Tree {root} {chosen} {linkTo} />{/if}
      <div class="stack">
        {#if chosen}<a class="narrow-only tap" href={withQuery(href("workspaces", workspace, "notes"))}><Icon name="back" />All notes</a>{/if}
        {#if branch?.note}
          {#key keyOf(chosen)}
            <NoteDetail {workspace} name={chosen} refresh={() => list.refresh()} onedit={(note: Note) => (editing = { note })} onmove={() => (moving = branch)} />
          {/key}
        {:else if branch}
          <article id="noteFolder" class="card stack">
            <div class="row">
              <h2 class="grow wraps">{branch.path}</h2>
              <button id="moveNote" type="button" onclick={() => (moving = branch)}>Rename or move</button>
            </div>
            <ul>
              {#each notesIn(branch) as { name } (name)}<li><a class="tap wraps" href={linkTo(name)}>{name.slice(branch.path.length + 1)}</a></li>{/each}
            </ul>
          </article>
        {:else if chosen}
          <Empty icon="file" title="There is no such note">It may have been moved or deleted.</Empty>
        {:else}
          <Empty icon="file" title="Pick a note">It shows here, with who wrote it.</Empty>
        {/if}
      </div>
    </div>
  {/if}
</Loaded>

{#if editing}<EditNote {workspace} note={editing.note} {folder} refresh={() => list.refresh()} onclose={() => (editing = undefined)} />{/if}
{#if moving}<MoveNotes {workspace} branch={moving} {branches} refresh={() => list.refresh()} onclose={() => (moving = undefined)} />{/if}

<style>
  h2 { flex-basis: 160px; font-size: 1.15rem; }
</style>
