<script lang="ts">
  import { call, path, reason } from "../../../lib/api.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import { warnBeforeUnload } from "../../../lib/unload.ts";
  import Icon from "../../../ui/Icon.svelte";
  import type { Folder } from "./folder.svelte.ts";

  let { workspace, kept }: { workspace: string; kept: Folder } = $props();

  let picker: HTMLInputElement;
  let left = $state(0);

  async function send(file: File) {
    const { url, name } = await call<{ url: string; name: string }>("POST", path`workspaces/${workspace}/uploads`, { body: { filename: file.name, size: file.size } });
    const answer = await fetch(url, { method: "PUT", body: file });
    if (!answer.ok) throw new Error(`The bucket answered ${answer.status}.`);
    toast(`Uploaded ${name}.`);
  }

  async function onchange() {
    const files = [...(picker.files ?? [])];
    const { load } = kept;
    picker.value = "";
    left += files.length;
    const release = warnBeforeUnload();
    for (const file of files) {
      await send(file).catch((error: unknown) => {
        toast(`${file.name} was not uploaded. ${reason(error)}`, true);
      });
      left--;
      await load.refresh();
    }
    release();
  }
</script>

<input bind:this={picker} id="upload" type="file" multiple hidden {onchange} />
<button type="button" onclick={() => { picker.click(); }}><Icon name="up" />{left > 0 ? `Uploading ${left}…` : "Upload"}</button>
