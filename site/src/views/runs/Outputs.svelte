<!-- What a run gave. A list of rows is a table. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { asText, count } from "../../lib/format.ts";

  /** The actions are those on one list of rows. */
  let { outputs, actions }: { outputs: unknown; actions?: Snippet<[string, unknown[]]> | undefined } = $props();

  const most = 50;
  const isRow = (value: unknown): value is Record<string, unknown> => value instanceof Object && !Array.isArray(value);
  const rowsOf = (value: unknown) => (Array.isArray(value) && value.length > 0 && value.every(isRow) ? value : undefined);
</script>

<section id="outputs" class="stack tight">
  {#each Object.entries(isRow(outputs) ? outputs : {}) as [name, value] (name)}
    {const rows = $derived(rowsOf(value))}
    <div class="row">
      <h3 class="caption grow">{[(name !== "rows" || !rows) && name, rows && count(rows.length, "row")].filter(Boolean).join(" · ")}</h3>
      {#if rows}{@render actions?.(name, rows)}{/if}
    </div>
    {#if rows}
      {const columns = $derived([...new Set(rows.slice(0, most).flatMap((row) => Object.keys(row)))])}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="card flush scrolls" tabindex="0" role="group" aria-label={name}>
        <table>
          <thead><tr>{#each columns as column (column)}<th scope="col">{column}</th>{/each}</tr></thead>
          <tbody>
            {#each rows.slice(0, most) as row, i (i)}<tr>{#each columns as column (column)}{const text = $derived(asText(row[column] ?? "").slice(0, 300))}<td class={{ long: text.length > 12 }}>{text}</td>{/each}</tr>{/each}
          </tbody>
        </table>
      </div>
      {#if rows.length > most}<small>The first {most} are shown.</small>{/if}
    {:else if Array.isArray(value) && value.length === 0}
      <p class="notice warn">No rows were found. The list may have been empty, or the page may have changed: the steps below say what the run saw.</p>
    {:else}
      <pre>{asText(value, 2).slice(0, 4000)}</pre>
    {/if}
  {/each}
</section>

<style>
  .scrolls { max-height: 320px; }
  td { white-space: nowrap; }
  .long { min-width: 8em; white-space: normal; }
</style>
