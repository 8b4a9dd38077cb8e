<script lang="ts">
  import { call, find, path } from "../../../lib/api.ts";
  import { Draft } from "../../../lib/draft.svelte.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Note, NoteSummary } from "../../../lib/types.ts";
  import EditDialog from "../../../ui/EditDialog.svelte";
  import MarkdownField from "../../../ui/MarkdownField.svelte";
  import { keyOf } from "./tree.ts";

  interface Props {
    workspace: string;
    /** With none it makes a new one, whose name starts as folder. */
    note: Note | undefined;
    folder: string;
    /** Reads the list again. */
    refresh: () => Promise<void>;
    onclose: () => void;
  }

  let { onclose, ...given }: Props = $props();

  // A save may end after the dialog has gone.
  // svelte-ignore state_referenced_locally
  const { workspace, note, folder, refresh } = given;
  const draft = new Draft({
    id: `notes/${workspace}/${keyOf(note?.name ?? "")}`,
    title: note ? `the note ${note.name}` : "a new note",
    thing: note,
    formOf: (one) => ({ name: one?.name ?? folder, sites: one?.sites.join(", ") ?? "", text: one?.text ?? "" }),
  });

  async function run() {
    const [{ name, sites, text }, shownAt] = [draft.form, location.hash];
    const saved = await call<NoteSummary>("PUT", path`workspaces/${workspace}/note`, { body: { name, text, sites: [sites], revision: draft.expected?.revision ?? "none" } });
    toast(`Saved ${saved.name}.`);
    tell({ kind: "notes", workspace });
    await refresh();
    if (location.hash === shownAt) go(href("workspaces", workspace, "notes", ...saved.name.split("/")));
  }

  const read = () => find<Note>(path`workspaces/${workspace}/note?name=${draft.form.name}`);
  const describe = (theirs: Note) => `By the ${theirs.author_kind} ${theirs.author}, for ${theirs.sites.join(", ") || "no site"}:\n\n${theirs.text}`;
</script>

<EditDialog title={note ? `Edit ${note.name}` : "New note"} noun="note" size="large" merges {draft} {read} {describe} {run} {onclose}>
  <div class="columns">
    {#if !note}
      <label>
        <span>Name</span>
        <input name="name" data-focus required placeholder="Shop/Invoices" autocomplete="off" bind:value={draft.form.name} />
        <small>A slash puts it in a folder.</small>
      </label>
    {/if}
    <label>
      <span>Sites <small>(optional)</small></span>
      <input name="sites" placeholder="shop.example.com, *.example.org" autocapitalize="off" autocomplete="off" bind:value={draft.form.sites} />
      <small>An agent hears of the note on arriving at one.</small>
    </label>
  </div>
  {#if draft.base?.author_kind === "agent"}<p class="quiet wraps">The agent {draft.base.author} wrote it. Once you save a change, it has your name.</p>{/if}
  <MarkdownField bind:text={draft.form.text} focus={Boolean(note)} placeholder="Invoices are under **Account**, then **Billing**." />
</EditDialog>
