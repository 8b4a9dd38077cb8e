<!--
  Markdown that nobody has vouched for. HTML stays text, no image loads, and only a web or mail address becomes a link.
  Its parser is large, so only a lazily loaded view may import it.
-->
<script lang="ts">
  import { markdownTree, type Part } from "./markdowntree";

  /** level is that of the text's top headings. */
  let { text, level = 2 }: { text: string; level?: number } = $props();

  const tree = $derived(markdownTree(text, level));
</script>

{#snippet draw(parts: Part[])}
  {#each parts as part, i (i)}
    {#if typeof part === "string"}
      {part}
    {:else if !part.tag}
      {@render draw(part.children)}
    {:else if part.tag === "br"}
      <br />
    {:else if part.tag === "hr"}
      <hr />
    {:else if part.tag === "ol"}
      <ol start={part.start}>{@render draw(part.children)}</ol>
    {:else if part.tag === "a"}
      <a href={part.href} title={part.href} target="_blank" rel="noopener noreferrer">{@render draw(part.children)}</a>
    {:else if part.tag === "table"}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
      <div class="scrolls" role="group" aria-label="Table" tabindex="0"><table>{@render draw(part.children)}</table></div>
    {:else}
      <svelte:element this={part.tag} class={part.align}>{@render draw(part.children)}</svelte:element>
    {/if}
  {/each}
{/snippet}

<div class="markdown">{@render draw(tree)}</div>

<style>
  .markdown { min-width: 0; line-height: 1.55; overflow-wrap: anywhere; }

  .markdown :global {
    :where(p, ul, ol, pre, blockquote, hr, .scrolls) { margin: 0.65em 0 0; }
    :is(h1, h2, h3, h4, h5, h6) { margin: 1.1em 0 0; font-size: 1rem; font-weight: 650; }
    h2 { font-size: 1.2rem; }
    h3 { font-size: 1.08rem; }
    :is(ul, ol) { padding-left: 1.7em; }
    ul { list-style: disc; }
    ol { list-style: decimal; }
    li :is(ul, ol) { margin-top: 0; }
    a { text-decoration: underline; }
    code { padding: 1px 4px; border-radius: 4px; background: var(--field); }
    blockquote { padding-left: 12px; border-left: 3px solid var(--line); color: var(--quiet); }
    blockquote > :first-child { margin-top: 0; }
    hr { border: 0; border-top: 1px solid var(--line); }
    table { width: auto; }
    :is(th, td) { padding: 4px 10px; border: 1px solid var(--line); overflow-wrap: normal; white-space: normal; }
    .center { text-align: center; }
    .right { text-align: right; }
  }

  .markdown > :global(:first-child:first-child) { margin-top: 0; }
</style>
