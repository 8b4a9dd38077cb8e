<script lang="ts">
  import { cards, views } from "./cards.svelte.ts";
</script>

<select id="cardView" aria-label="Show actions as" title="Show actions as" bind:value={cards.view}>
  {#each Object.entries(views) as [value, label] (value)}<option {value}>{label}</option>{/each}
</select>

<style>
  select { flex: none; padding-inline: 4px; border-color: transparent; color: var(--quiet); field-sizing: content; }
</style>
