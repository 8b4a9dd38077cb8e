<!-- Markdown beside its preview. A narrow screen shows one or the other. -->
<script lang="ts">
  import Markdown from "../lib/Markdown.svelte";

  let { text = $bindable(), placeholder, focus = false }: { text: string; placeholder: string; focus?: boolean } = $props();
  let previewing = $state(false);
</script>

<div class={["panes", { previewing }]}>
  <label class="source">
    <span>Text <small>in Markdown</small></span>
    <textarea name="text" data-focus={focus || undefined} {placeholder} bind:value={text}></textarea>
  </label>
  <section class="rendered" aria-label="Preview">
    <span class="name">Preview</span>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
    <div id="preview" tabindex="0">
      {#if text.trim()}<Markdown {text} level={3} />{:else}<p class="quiet">Nothing to show yet.</p>{/if}
    </div>
  </section>
</div>
<div class="narrow-only">
  <button id="togglePreview" type="button" aria-pressed={previewing} onclick={() => (previewing = !previewing)}>Preview</button>
</div>

<style>
  .panes { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; }
  .rendered { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; align-content: start; }
  .name { font-weight: 500; }
  textarea, #preview { height: min(50dvh, 480px); }
  textarea { font-family: var(--mono); resize: none; }
  #preview { padding: 6px 12px; overflow-y: auto; border: 1px solid var(--line); border-radius: 6px; }
  @media (max-width: 760px) {
    .panes { grid-template-columns: minmax(0, 1fr); }
    .previewing .source, .panes:not(.previewing) .rendered { display: none; }
    textarea, #preview { height: 36dvh; }
  }
</style>
