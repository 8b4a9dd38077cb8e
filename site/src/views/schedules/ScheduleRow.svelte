<script lang="ts">
  import { call, deleteAsShown, newKey } from "../../lib/api.ts";
  import { count, localTime } from "../../lib/format.ts";
  import { announceChanges, toast } from "../../lib/messages.svelte.ts";
  import { inWords } from "../../lib/recurrence.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { ListedSchedule, Schedule, Summary } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Params from "../../ui/Params.svelte";
  import RunState from "../../ui/RunState.svelte";
  import Time from "../../ui/Time.svelte";

  let { schedule, route, onedit, onchange }: { schedule: ListedSchedule; route: string; onedit: () => void; onchange: () => Promise<void> } = $props();

  const { workspace, name, enabled, last_run: last } = $derived(schedule);
  const next = $derived(schedule.next[0]);
  /** As it was shown when the operator asked. */
  let deleting = $state.raw<Schedule>();

  announceChanges(() => `${name} is ${enabled ? "on" : "paused"}; last run: ${last?.status ?? "none"}`);

  async function pause() {
    const changed = onchange;
    await call(enabled ? "PUT" : "DELETE", route + "/paused");
    await changed();
  }

  async function remove({ revision }: Schedule) {
    const changed = onchange;
    await deleteAsShown(route, "schedule", { revision });
    await changed();
  }

  async function runNow() {
    const changed = onchange;
    const { flow, error } = await call<Summary>("POST", route + "/runs", { key: newKey() });
    toast(error ? forPeople(error) : `Started ${flow || "the task"}.`, Boolean(error));
    await changed();
  }
</script>

<li class="schedule">
  <div>
    <h2 class="wraps">{name}</h2>
    {#if schedule.task}
      <span class="row single"><a class="tap" href={href("workspaces", workspace, "assistant")}><span class="clip">{workspace}</span></a><span class="pill quiet">task</span></span>
      <small class="clip prompt" title={schedule.task.prompt}>{schedule.task.prompt}</small>
    {:else}
      <a class="tap" href={href("workspaces", workspace, "flows", schedule.flow)}><span class="clip">{workspace} / {schedule.flow}</span></a>
      <Params values={schedule.shown_params} />
    {/if}
  </div>
  <div>
    <p class="words">{inWords(schedule.when)} <small>{schedule.timezone}</small></p>
    <p class="next quiet">
      {#if !enabled}<span class="pill warn">paused</span>{:else if next}Next: {localTime(next)}, your time{:else}It has no time left.{/if}
    </p>
    {#if schedule.repair}<small class="repairs">Repairs are on</small>{/if}
  </div>
  <div>
    {#if last}
      <a class="last tap row quiet" href={href("runs", workspace, last.run)}><RunState run={last} />{#if last.rows !== undefined}<span class="rows ink">{count(last.rows, "row")}</span>{/if}<Time at={last.created_at} /></a>
      {#if last.rows_kept}<p><a class="tap" href={href("workspaces", workspace, "files")}><small>Kept in Files</small></a></p>{/if}
      {#if last.webhook}<p><small class={{ bad: last.webhook.error }} title={last.webhook.error}>webhook {last.webhook.status}</small></p>{/if}
    {:else}
      <small>No run yet</small>
    {/if}
  </div>
  <div class="row">
    <Action class="runNow" run={runNow}>Run now</Action>
    <Action class="pause" run={pause}>{enabled ? "Pause" : "Resume"}</Action>
    <button type="button" class="edit" onclick={onedit}>Edit</button>
    <button type="button" class="delete danger" onclick={() => (deleting = schedule)}>Delete</button>
  </div>
  {#if deleting}
    {const shown = $derived(deleting)}
    <Dialog title="Delete the schedule {name}?" verb="Delete" danger run={() => remove(shown)} onclose={() => (deleting = undefined)}>
      <p>{shown.task ? "Its times and its prompt are deleted for good. Its runs stay." : "Its times and parameters are deleted for good. Its flow and its runs stay."}</p>
      {#if shown.site_data}<p>Its own copy of the sign-ins goes too. The workspace's site data stays.</p>{/if}
      {#if shown.webhook}<p>Its webhook's key goes too, so the receiver will need another for a new schedule.</p>{/if}
    </Dialog>
  {/if}
</li>

<style>
  li { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 4fr) minmax(0, 3fr) 23.5em; gap: 6px 20px; align-items: center; }
  a { max-width: 100%; }
  @media (min-width: 961px) {
    div.row { justify-content: end; }
  }
  @media (max-width: 960px) {
    li { grid-template-columns: minmax(0, 1fr); }
  }
</style>
