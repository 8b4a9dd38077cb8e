<!-- A select's options or a file chooser, in place of the browser's own. -->
<script lang="ts">
  import { bytes } from "../../../lib/format.ts";
  import { finds } from "../../../lib/search.ts";
  import type { Chooser } from "../../../lib/types.ts";
  import { largestFile, type Watch } from "../../../lib/watch.svelte.ts";
  import { FieldError } from "../../../lib/words.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import Modal from "../../../ui/Modal.svelte";

  let { watch, chooser: given }: { watch: Watch; chooser: Chooser } = $props();

  // svelte-ignore state_referenced_locally
  const chooser = given;
  const searchedFrom = 12;
  const options = chooser.options ?? [];
  let typed = $state("");
  let files = $state<FileList>();
  let list = $state<HTMLElement>();

  const onclose = () => (watch.chooser = undefined);

  function choose(index: number) {
    watch.make({ type: "choose", x: chooser.x, y: chooser.y, index });
    onclose();
  }

  function onkey(key: string) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[key];
    const buttons = [...(list?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
    if (by) buttons[buttons.findIndex((button) => button === document.activeElement) + by]?.focus();
  }

  async function attach() {
    const all = [...(files ?? [])];
    if (all.some(({ size }) => size > largestFile)) throw new FieldError("file", `A file is at most ${bytes(largestFile)}.`);
    for (const [i, file] of all.entries()) await watch.attach(chooser, file, { follows: i > 0, more: i < all.length - 1 });
  }
</script>

{#if chooser.file}
  <Dialog title="The page asks for a file" verb="Attach" run={attach} {onclose}>
    <label>
      <span>From this device</span>
      <input name="file" type="file" data-focus required multiple={chooser.multiple} accept={chooser.accept} bind:files />
      <small>At most {bytes(largestFile)}. It goes to the page, and is not kept here.</small>
    </label>
  </Dialog>
{:else}
  <Modal label="Choose an option" {onclose} {onkey}>
    <div class="head row single">
      {#if options.length >= searchedFrom}<input class="grow" type="search" aria-label="Search" placeholder="Search" bind:value={typed} />{:else}<h2 class="grow">Choose an option</h2>{/if}
      <button type="button" onclick={onclose}>Cancel</button>
    </div>
    <div id="options" bind:this={list}>
      {#each options.filter(({ label }) => finds(typed, label)) as { index, label, selected, disabled } (index)}
        <button type="button" class="plain" aria-pressed={selected} {disabled} data-focus={selected || undefined} onclick={() => { choose(index); }}><span class="clip">{label || "(empty)"}</span></button>
      {:else}
        <p class="quiet">There is no such option.</p>
      {/each}
    </div>
  </Modal>
{/if}

<style>
  .head { padding: 10px 12px 10px 18px; border-bottom: 1px solid var(--line); }
  #options { display: flex; flex-direction: column; max-height: 60dvh; padding: 8px; overflow-y: auto; }
  #options button { justify-content: start; font-weight: 400; }
</style>
