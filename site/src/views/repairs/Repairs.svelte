<!-- What the assistant has made of failed runs. With no repairs it shows nothing, and loads no more code. -->
<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import type { Repairs } from "../../lib/types.ts";
  import Lazy from "../../ui/Lazy.svelte";
  import Loaded from "../../ui/Loaded.svelte";

  /** With no workspace it has those of all. */
  let { workspace }: { workspace: string } = $props();

  const load = new Load<Repairs>(() => "repairs", { on: ({ kind }) => kind === "repairs" });
  const repairs = $derived(load.value?.repairs.filter((repair) => repair.workspace === (workspace || repair.workspace)) ?? []);
</script>

{#if repairs.length > 0 || load.error}
  <Loaded {load}>
    {#snippet children({ max_attempts }: Repairs)}
      {#if repairs.length > 0}<Lazy code={() => import("./RepairList.svelte")} props={{ repairs, mostAttempts: max_attempts, onchange: () => load.refresh() }} />{/if}
    {/snippet}
  </Loaded>
{/if}
