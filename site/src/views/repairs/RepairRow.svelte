<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { count } from "../../lib/format.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import type { Repair } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Lazy from "../../ui/Lazy.svelte";
  import Time from "../../ui/Time.svelte";

  let { repair, mostAttempts, first, onchange }: { repair: Repair; mostAttempts: number; first: boolean; onchange: () => Promise<void> } = $props();

  const states: Partial<Record<string, [string, string]>> = {
    proposed: ["waits for you", "warn"], studying: ["being studied", "info"], approved: ["approved", "good"], given_up: ["given up", "bad"], unsolved: ["no fix found", "quiet"],
  };
  const [word, tone] = $derived(states[repair.status] ?? [repair.status, "quiet"]);
  const leads = $derived(first && repair.status === "proposed");
  let open = $derived(leads);

  async function dismiss() {
    const [changed, { id, flow }] = [onchange, repair];
    await call("DELETE", path`repairs/${id}`);
    toast(`Dismissed. If ${flow} fails again, the assistant starts afresh.`);
    await changed();
  }
</script>

<li class="repair stack tight" data-status={repair.status}>
  <div class="row">
    <button type="button" class="plain toggle" aria-expanded={open} onclick={() => (open = !open)}>
      <Icon name={open ? "below" : "next"} size={12} /><span class="clip">{repair.workspace} / {repair.flow}</span>
    </button>
    <span class="pill dot {tone}">{word}</span>
    <small class="grow attempts">{repair.attempts} of {count(mostAttempts, "attempt")} · <Time at={repair.updated_at} /></small>
    {#if !open && repair.status === "proposed"}
      <button type="button" class="review" onclick={() => (open = true)}>Review</button>
    {:else if !open && repair.status === "approved"}
      <button type="button" class="review" onclick={() => (open = true)}>Revert…</button>
    {:else if !["proposed", "studying", "approved"].includes(repair.status)}
      <Action class="dismiss" run={dismiss}>Dismiss</Action>
    {/if}
  </div>
  {#if open}<Lazy code={() => import("./RepairDetail.svelte")} props={{ listed: repair, onchange }} />{/if}
</li>

<style>
  li { padding-block: 6px; }
  .toggle { max-width: 100%; margin-left: -8px; padding-inline: 8px; }
  .attempts { flex-basis: 11em; }
</style>
