<!-- Says that repairs wait for a decision, if any do. -->
<script lang="ts">
  import { count } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import { session } from "../../lib/session.svelte.ts";
  import type { Repairs } from "../../lib/types.ts";

  const load = new Load<Repairs>(() => (session.site?.has_model ? "repairs" : ""), { on: ({ kind }) => kind === "repairs" });
  const flows = $derived(load.value?.repairs.filter(({ status }) => status === "proposed").map(({ workspace, flow }) => `${workspace} / ${flow}`) ?? []);
</script>

{#if flows.length > 0}
  <div id="repairsWaiting" class="card row single" role="status">
    <p class="grow wraps"><strong>{count(flows.length, "repair waits", "repairs wait")} for your approval:</strong> {flows.slice(0, 3).join(", ")}{flows.length > 3 ? " and more" : ""}</p>
    <a class="button" href={href("runs")}>Review</a>
  </div>
{/if}

<style>
  div { padding: 8px 14px; border-left: 3px solid var(--warn); }
</style>
