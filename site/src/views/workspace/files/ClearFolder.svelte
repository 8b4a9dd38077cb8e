<script lang="ts">
  import { call, path } from "../../../lib/api.ts";
  import { count } from "../../../lib/format.ts";
  import type { Entry } from "../../../lib/types.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import type { Folder } from "./folder.svelte.ts";

  interface Props {
    workspace: string;
    folder: Folder;
    /** As they were listed when the operator asked. */
    files: Entry[];
    onclose: () => void;
  }

  let { workspace, folder, files, onclose }: Props = $props();

  const shown = 50;
  const amount = $derived(count(files.length, folder.name.slice(0, -1)) + (folder.load.value?.next ? " and all older" : ""));

  async function run() {
    const { load, name } = folder;
    await call("DELETE", path`workspaces/${workspace}/files/${name}`, { body: { up_to: files[0]?.created } });
    await load.refresh();
  }
</script>

<Dialog title="Clear the {folder.name} of {workspace}?" verb="Clear {amount}" danger {run} {onclose}>
  <p>These are deleted for good, and links to them stop working{folder.name === "downloads" ? "" : ", those in runs' reports too"}. What was kept in Files stays.</p>
  <ul class="names">
    {#each files.slice(0, shown) as file (file.uri)}
      <li class="row single">
        <span class="clip">{file.name}</span>
        {#if file.kept_as}<span class="pill good" title="Kept as {file.kept_as}">has a kept copy</span>{/if}
      </li>
    {/each}
    {#if files.length > shown}<li class="quiet">and {files.length - shown} more</li>{/if}
  </ul>
</Dialog>
