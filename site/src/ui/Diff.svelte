<!-- What would change in a text. Long stretches that stay are folded. -->
<script lang="ts">
  import { diffLines } from "diff";
  import { count, visible } from "../lib/format.ts";

  let { before, after, label, id }: { before: string; after: string; label: string; id?: string } = $props();

  const context = 4;
  let whole = $state(false);

  /** Two long files that share little would take too long to compare, and are shown whole. */
  const changes = $derived(
    diffLines(before, after, { timeout: 1000, stripTrailingCr: true }) ?? [{ value: before, removed: true, added: false }, { value: after, removed: false, added: true }],
  );
  const marked = (lines: string[], mark: string) => visible(lines.map((line) => mark + line).join("\n"));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
<div {id} class="diff" tabindex="0" role="group" aria-label={label}>
  {#each changes as { value, added, removed }, i (i)}
    {const lines = $derived(value.replace(/\n$/, "").split("\n"))}
    {const [from, to] = $derived([i === 0 ? 0 : context, lines.length - (i === changes.length - 1 ? 0 : context)])}
    {#if added}
      <ins>{marked(lines, "+ ")}</ins>
    {:else if removed}
      <del>{marked(lines, "− ")}</del>
    {:else if whole || to - from <= context}
      <span>{marked(lines, "  ")}</span>
    {:else}
      <span>{marked(lines.slice(0, from), "  ")}</span>
      <button type="button" class="plain quiet" onclick={() => (whole = true)}>Show {count(to - from, "unchanged line")}</button>
      <span>{marked(lines.slice(to), "  ")}</span>
    {/if}
  {/each}
</div>

<style>
  div { max-height: var(--diff-height, 55dvh); padding-block: 8px; overflow: auto; border-radius: 6px; background: var(--field); font: 0.92rem/1.5 var(--mono); }
  ins, del, span { display: block; padding-inline: 10px; text-decoration: none; white-space: pre-wrap; overflow-wrap: anywhere; }
  ins { background: color-mix(in srgb, var(--good) 16%, transparent); }
  del { background: color-mix(in srgb, var(--bad) 16%, transparent); }
  button { justify-content: start; width: 100%; font-weight: 400; outline-offset: -2px; }
</style>
