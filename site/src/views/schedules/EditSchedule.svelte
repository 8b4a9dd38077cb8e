<script lang="ts">
  import { call, find, path } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { fieldsOf, valuesOf } from "../../lib/params.ts";
  import { toWhen } from "../../lib/recurrence.ts";
  import { session } from "../../lib/session.svelte.ts";
  import type { FlowEntry, Schedule } from "../../lib/types.ts";
  import BrowserField from "../../ui/BrowserField.svelte";
  import DeviceField from "../../ui/DeviceField.svelte";
  import EditDialog from "../../ui/EditDialog.svelte";
  import ParamFields from "../../ui/ParamFields.svelte";
  import ProfileField from "../../ui/ProfileField.svelte";
  import WorkspaceNames from "../../ui/WorkspaceNames.svelte";
  import { describe, formOf, merge } from "./form.ts";
  import { abridge, showNewKey, wholeWebhook } from "./webhook.ts";
  import When from "./When.svelte";

  interface Props {
    schedule: Schedule | null;
    /** What a new one's form starts with. */
    start?: Partial<Schedule>;
    onsave: (saved: Schedule) => Promise<void>;
    onclose: () => void;
  }

  let { schedule, start, onsave, onclose }: Props = $props();

  // svelte-ignore state_referenced_locally
  const [thing, saved, started] = [schedule ?? undefined, onsave, start];
  const draft = new Draft({
    id: thing ? `schedules/${thing.workspace}/${thing.name}` : started ? `flow-schedules/${started.workspace ?? ""}/${started.flow ?? ""}` : "schedules/",
    title: thing ? `the schedule ${thing.workspace} / ${thing.name}` : "a new schedule",
    thing,
    formOf: (one) => formOf(one ?? started),
    abridge,
    merge,
  });
  const form = $derived(draft.form);
  const workspace = $derived(/^[a-z0-9][\w.-]*$/i.exec(form.workspace.trim())?.[0]);
  const library = new Load<{ flows: FlowEntry[]; hidden?: string[] }>(() => (workspace ? path`workspaces/${workspace}/flows` : ""));
  const chosen = $derived(library.value?.flows.find((flow) => flow.name === form.flow));
  const fields = $derived(fieldsOf(chosen?.parameters ?? {}));
  const route = () => path`workspaces/${draft.form.workspace.trim()}/schedules/${draft.form.name.trim()}`;

  async function run() {
    const { base, expected } = draft;
    // The parameters are not shown without their flow, and a draft's changes to them would be dropped.
    if (!chosen && (library.loading || library.error)) throw new Error("Nothing was saved: the workspace's flows have not been read yet. Try again.");
    const kept = Object.entries(base ?? {}).filter(([field]) => !["workspace", "saved_at", "next", "last_run", "shown_params"].includes(field));
    const body = {
      ...Object.fromEntries(kept),
      name: null,
      create: !expected,
      revision: expected?.revision,
      flow: form.flow,
      params: chosen ? valuesOf(fields, form.texts, base?.params) : base?.params,
      when: toWhen(form.recurrence),
      timezone: form.timezone.trim(),
      browser: form.browser || null,
      device: form.device || null,
      profile: form.profile || null,
      repair: form.repair,
      keep_files: form.keepFiles,
      keep_rows: form.keepRows,
      site_data: form.siteData && !form.profile,
      webhook: await wholeWebhook(form.webhook, expected, route()),
    };
    await saved(await showNewKey(call("PUT", route(), { body }), expected));
  }
</script>

<EditDialog title={thing ? `Edit ${thing.name}` : "New schedule"} noun="schedule" size="medium" height={thing ? 720 : 790} merges {draft} read={() => find<Schedule>(route())} {describe} {run} {onclose}>
  {#if !thing}
    <div class="columns">
      <label><span>Workspace</span><input name="workspace" data-focus required list="owners" autocapitalize="off" bind:value={draft.form.workspace} /></label>
      <label><span>Name</span><input name="name" required maxlength="64" placeholder="every-morning" autocapitalize="off" bind:value={draft.form.name} /></label>
    </div>
    <WorkspaceNames id="owners" typed={workspace ?? ""} />
  {/if}
  <label>
    <span>Flow</span>
    <select name="flow" required bind:value={draft.form.flow}>
      {#if !chosen}<option value={draft.form.flow}>{form.flow || (library.value?.flows.length === 0 ? "This workspace has no flows" : "")}</option>{/if}
      {#each library.value?.flows ?? [] as flow (flow.name)}<option>{flow.name}</option>{/each}
    </select>
    {#if library.value?.hidden?.includes(form.flow)}<small class="bad">The workspace's config hides this flow, so the schedule cannot run it.</small>{/if}
    {#if library.error}<small class="bad">{library.error}</small>{/if}
  </label>
  {#if fields.length > 0}
    <div class="columns"><ParamFields {fields} bind:texts={draft.form.texts} /></div>
    <small>To use a date in a value, type <code>$&#123;run.date}</code> for the day of the run, <code>$&#123;run.date-1d}</code> for the day before, or <code>$&#123;run.month-1m}</code> for last month.</small>
  {/if}
  <When bind:recurrence={draft.form.recurrence} bind:timezone={draft.form.timezone} />
  <div class="columns">
    <BrowserField bind:value={draft.form.browser} />
    <DeviceField bind:value={draft.form.device} />
    <ProfileField bind:value={draft.form.profile} />
    <label><span>Webhook <small>optional</small></span><input name="webhook" type="url" placeholder="https://" bind:value={draft.form.webhook} /></label>
  </div>
  {#if !form.profile}
    <label><input name="siteData" type="checkbox" bind:checked={draft.form.siteData} />Start with a copy of the workspace's saved sign-ins</label>
  {/if}
  <label><input name="keepRows" type="checkbox" bind:checked={draft.form.keepRows} />Keep each run's rows in the workspace's Files, as a dated CSV</label>
  <label><input name="keepFiles" type="checkbox" bind:checked={draft.form.keepFiles} />Keep each run's downloads in the workspace's Files</label>
  <label>
    <input name="repair" type="checkbox" disabled={!session.site?.has_model && !draft.base?.repair} bind:checked={draft.form.repair} />
    <span>When a run fails, have the assistant propose a repair {#if !session.site?.has_model}<small>needs a model</small>{/if}</span>
  </label>
  {#if draft.expected?.site_data && (!form.siteData || form.profile)}<p class="notice warn">Saving deletes the schedule's own copy of the sign-ins.</p>{/if}
  {#if draft.expected?.webhook && !form.webhook}<p class="notice warn">Saving deletes the webhook's key. A later webhook gets another.</p>{/if}
</EditDialog>
