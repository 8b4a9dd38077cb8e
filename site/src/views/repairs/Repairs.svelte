<!-- What the assistant has made of failed runs. With no repairs it shows nothing. -->
<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import type { Repairs } from "../../lib/types.ts";
  import Fold from "../../ui/Fold.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import RepairRow from "./RepairRow.svelte";

  /** With no workspace it has those of all. */
  let { workspace }: { workspace: string } = $props();

  const load = new Load<Repairs>(() => "repairs", { on: ({ kind }) => kind === "repairs" });
  const repairs = $derived(load.value?.repairs.filter((repair) => repair.workspace === (workspace || repair.workspace)) ?? []);
  const tally = (status: string) => repairs.filter((repair) => repair.status === status).length;
  const summary = $derived([tally("proposed") && `${tally("proposed")} waiting`, tally("given_up") && `${tally("given_up")} given up`].filter(Boolean).join(", "));
  let open = $state(false);

  // It opens for what needs a person, and stays open once they have decided.
  $effect(() => {
    if (summary) open = true;
  });
</script>

{#if repairs.length > 0 || load.error}
  <Loaded {load}>
    {#snippet children({ max_attempts }: Repairs)}
      <Fold id="repairs" title="Repairs" count={summary || String(repairs.length)} bind:open>
        <ul class="lines">
          {#each repairs as repair, i (repair.id)}<RepairRow {repair} mostAttempts={max_attempts} first={i === 0} onchange={() => load.refresh()} />{/each}
        </ul>
      </Fold>
    {/snippet}
  </Loaded>
{/if}

<style>
  ul { border-top: 1px solid var(--line); }
  @media (min-width: 761px) {
    ul { position: relative; max-height: 80dvh; overflow-y: auto; }
  }
</style>
