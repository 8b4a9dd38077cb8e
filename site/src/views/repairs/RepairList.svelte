<script lang="ts">
  import type { Repair } from "../../lib/types.ts";
  import Fold from "../../ui/Fold.svelte";
  import RepairRow from "./RepairRow.svelte";

  let { repairs, mostAttempts, onchange }: { repairs: Repair[]; mostAttempts: number; onchange: () => Promise<void> } = $props();

  const tally = (status: string) => repairs.filter((repair) => repair.status === status).length;
  const summary = $derived([tally("proposed") && `${tally("proposed")} waiting`, tally("given_up") && `${tally("given_up")} given up`].filter(Boolean).join(", "));
  let open = $state(false);

  // It opens for what needs a person, and stays open once they have decided.
  $effect(() => {
    if (summary) open = true;
  });
</script>

<Fold id="repairs" title="Repairs" count={summary || String(repairs.length)} bind:open>
  <ul class="lines">
    {#each repairs as repair, i (repair.id)}<RepairRow {repair} {mostAttempts} first={i === 0} {onchange} />{/each}
  </ul>
</Fold>

<style>
  ul { border-top: 1px solid var(--line); }
  @media (min-width: 761px) {
    ul { position: relative; max-height: 80dvh; overflow-y: auto; }
  }
</style>
