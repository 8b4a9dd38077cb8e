<!-- Shows what a flow would read of the list that was clicked, and adds that step. -->
<script lang="ts">
  import { count } from "../../../lib/format.ts";
  import type { PickedList } from "../../../lib/types.ts";
  import type { Watch } from "../../../lib/watch.svelte.ts";
  import Dialog from "../../../ui/Dialog.svelte";

  let { watch, at, list, onclose }: { watch: Watch; at: { x: number; y: number }; list: PickedList; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const columns = $state([...list.columns]);
  let allPages = $state(true);

  const run = () => watch.pick({ ...at, keep: true, ...(list.renames && { columns }), all_pages: allPages });
</script>

<Dialog title="Read this list?" verb="Add the step" size="large" {run} {onclose}>
  <p>It has {count(list.count, "row")} on this page{list.count > list.sample.length ? `, and these are the first ${list.sample.length}` : ""}. {#if list.renames}Name its columns, and empty the name of one that you do not want.{/if}</p>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div id="picked" class="card flush scrolls" tabindex="0" role="group" aria-label="Its first rows">
    <table>
      <thead>
        <tr>
          {#each list.columns as column, i (i)}
            <th scope="col">{#if list.renames}<input aria-label="Column {i + 1}" placeholder="Left out" maxlength="60" autocapitalize="off" bind:value={columns[i]} />{:else}{column}{/if}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each list.sample as row, n (n)}<tr>{#each row as cell, i (i)}<td class={{ quiet: !columns[i] }}>{cell}</td>{/each}</tr>{/each}
      </tbody>
    </table>
  </div>
  {#if list.has_next}<label><input name="allPages" type="checkbox" bind:checked={allPages} />Read its later pages too, up to 1,000 rows</label>{/if}
</Dialog>

<style>
  td { min-width: 9em; }
  input:not([type]) { width: 100%; min-width: 7em; }
</style>
