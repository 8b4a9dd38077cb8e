<!-- A journal as a timeline, newest first. -->
<script lang="ts">
  import { clock, operatorName } from "../../../lib/format.ts";
  import type { Journal } from "../../../lib/types.ts";
  import { forPeople } from "../../../lib/words.ts";
  import PageLink from "../../../ui/PageLink.svelte";
  import { isLook, wordsFor } from "./words.ts";

  let { entries }: Pick<Journal, "entries"> = $props();
</script>

<ol id="entries" class="card flush lines" reversed>
  {#each entries.toReversed() as entry (entry.n)}
    {const [verb, detail] = $derived(wordsFor(entry))}
    <li>
      <span class="n quiet figures">{entry.n}</span>
      <div class="stack tight">
        <p class={["wraps", { quiet: isLook(entry) }]}><strong class={{ bad: !entry.ok }}>{verb}</strong> {detail}</p>
        {#if entry.url && !detail.includes(entry.url)}<div><PageLink url={entry.url} /></div>{/if}
        {#if entry.error}<p class="notice bad">{forPeople(entry.error)}</p>{/if}
      </div>
      <span class="row single">
        {#if entry.by}<span class="pill accent">by {operatorName(entry.by)}</span>{/if}
        <small class="figures wide-only">{clock(Date.parse(entry.at))}</small>
      </span>
    </li>
  {/each}
</ol>

<style>
  li { display: grid; grid-template-columns: 2.2em minmax(0, 1fr) auto; gap: 12px; align-items: baseline; padding-block: 7px; content-visibility: auto; contain-intrinsic-size: auto 36px; }
  .n { text-align: right; }
</style>
