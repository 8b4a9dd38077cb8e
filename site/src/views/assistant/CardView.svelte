<!-- Picks how the assistant's actions are shown. The browser keeps the choice. -->
<script lang="ts" module>
  const views = { compact: "Compact", expanded: "Expanded", timeline: "Timeline" };
  const stored = "sf-cards";

  export const cards = $state({ view: Object.keys(views).find((view) => view === localStorage.getItem(stored)) ?? "compact" });
</script>

<select id="cardView" aria-label="Show actions as" title="Show actions as" bind:value={cards.view} onchange={(event) => { localStorage.setItem(stored, event.currentTarget.value); }}>
  {#each Object.entries(views) as [value, label] (value)}<option {value}>{label}</option>{/each}
</select>

<style>
  select { flex: none; padding-inline: 4px; border-color: transparent; color: var(--quiet); }
</style>
