<!-- Renames a note or a folder, and with it every note under it. -->
<script lang="ts">
  import { call, isConflict, path, reason } from "../../../lib/api.ts";
  import { count } from "../../../lib/format.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import { FieldError } from "../../../lib/words.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import { type Branch, keyOf, notesIn, tidy } from "./tree.ts";

  interface Props {
    workspace: string;
    branch: Branch;
    /** All that there now are, by key. */
    branches: Map<string, Branch>;
    /** Reads the list again. */
    refresh: () => Promise<void>;
    onclose: () => void;
  }

  let { branches, onclose, ...given }: Props = $props();

  // svelte-ignore state_referenced_locally
  const { workspace, branch, refresh } = given;
  const depth = branch.path.split("/").length;
  const all = notesIn(branch);
  /** A second try goes on from the note that the first failed at. */
  let moved = 0;
  let typed = $state(branch.path);

  async function run() {
    const [destination, shownAt] = [tidy(typed), location.hash];
    if (!destination) throw new FieldError("name", "Give a name, such as Shop/Invoices.");
    const moves = all.slice(moved).map(({ name, revision }) => ({ name, revision, to: [destination, ...name.split("/").slice(depth)].join("/") }));
    const clash = moves.find(({ name, to }) => keyOf(to) !== keyOf(name) && branches.get(keyOf(to))?.note);
    if (clash) throw new FieldError("name", `There is already a note named ${clash.to}. Choose another name, or delete that one first.`);
    for (const body of moves) {
      try {
        if (body.to !== body.name) await call("POST", path`workspaces/${workspace}/note/move`, { body });
        moved++;
      } catch (error) {
        if (moved === 0 && !isConflict(error)) throw error;
        const why = isConflict(error) ? "Someone has changed it or taken its new name. Press Cancel, and look at it again." : reason(error);
        throw new Error(`${moved > 0 ? `After ${count(moved, "note")}, ` : ""}${body.name} was not moved. ${why}`, { cause: error });
      }
    }
    tell({ kind: "notes", workspace });
    await refresh();
    if (location.hash === shownAt) go(href("workspaces", workspace, "notes", ...destination.split("/")));
  }
</script>

<Dialog title="Rename or move {branch.path}" verb="Move" {run} {onclose}>
  <label>
    <span>New name</span>
    <input name="name" data-focus required autocomplete="off" bind:value={typed} />
    <small>A slash puts it in a folder.{branch.children.length > 0 ? ` It takes along the ${count(all.length - (branch.note ? 1 : 0), "note")} under it.` : ""}</small>
  </label>
</Dialog>
