<!-- A prompt that runs with nobody to ask: once, or on a schedule. -->
<script lang="ts">
  import { call, find, newKey, path } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { toWhen } from "../../lib/recurrence.ts";
  import type { Assistant, Schedule, Summary } from "../../lib/types.ts";
  import { checkedName } from "../../lib/words.ts";
  import EditDialog from "../../ui/EditDialog.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import ModelOptions from "../assistant/ModelOptions.svelte";
  import RightsFields from "../assistant/RightsFields.svelte";
  import { describe, taskFormOf } from "./form.ts";
  import { abridge, showNewKey, wholeWebhook } from "./webhook.ts";
  import When from "./When.svelte";

  interface Props {
    workspace: string;
    /** With none it is a new task. */
    schedule?: Schedule;
    onsave: (saved: Schedule) => Promise<void>;
    onstart?: (started: Summary) => void;
    onclose: () => void;
  }

  let { workspace: named, schedule, onsave, onstart, onclose }: Props = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, thing, saved, started] = [named, schedule, onsave, onstart];
  const draft = new Draft({
    id: thing ? `schedules/${workspace}/${thing.name}` : `tasks/${workspace}/`,
    title: thing ? `the schedule ${workspace} / ${thing.name}` : "a new task",
    thing,
    formOf: taskFormOf,
    abridge,
  });
  const form = $derived(draft.form);
  const load = new Load<Assistant>(() => "assistant");
  const key = newKey();
  const route = () => path`workspaces/${workspace}/schedules/${draft.form.name.trim()}`;

  async function run() {
    const { expected, form: { prompt, model, secrets, profiles, scheduled, name, recurrence, timezone, webhook } } = draft;
    const task = { prompt, model, secrets, profiles };
    if (!scheduled) {
      const summary = await call<Summary>("POST", path`workspaces/${workspace}/tasks`, { body: task, key });
      started?.(summary);
      return;
    }
    const address = path`workspaces/${workspace}/tasks/${checkedName(name)}`;
    const timing = { when: toWhen(recurrence), timezone: timezone.trim() };
    const body = { ...task, ...timing, webhook: await wholeWebhook(webhook, expected, route()), create: !expected, revision: expected?.revision };
    await saved(await showNewKey(call("PUT", address, { body }), expected));
  }

  const read = () => (draft.form.scheduled ? find<Schedule>(route()) : Promise.resolve(undefined));
</script>

<EditDialog title={thing ? `Edit ${thing.name}` : "Run in the background"} verb={form.scheduled ? "Save" : "Run"} noun="schedule" size="medium" height={thing ? 560 : 620} merges {draft} {read} {describe} {run} {onclose}>
  <label>
    <span>What the assistant should do</span>
    <textarea name="prompt" data-focus required rows="4" bind:value={draft.form.prompt}></textarea>
    <small>Nobody is there to ask, so it fails rather than ask. It may use only what you tick here, saves no schedule and deletes nothing.</small>
  </label>
  <Loaded {load}>
    {#snippet children(assistant: Assistant)}
      <RightsFields bind:secrets={draft.form.secrets} bind:profiles={draft.form.profiles} keySecrets={assistant.key_secrets} />
      <div class="columns">
        <label><span>Model</span><select name="model" bind:value={draft.form.model}><option value="">The default</option><ModelOptions {assistant} chosen={form.model} /></select></label>
        {#if !thing}
          <label><span>When</span><select name="scheduled" bind:value={draft.form.scheduled}><option value={false}>Once, now</option><option value={true}>On a schedule</option></select></label>
        {/if}
      </div>
    {/snippet}
  </Loaded>
  {#if form.scheduled}
    <When bind:recurrence={draft.form.recurrence} bind:timezone={draft.form.timezone} />
    <div class="columns">
      {#if !thing}<label><span>Name</span><input name="name" required maxlength="64" placeholder="every-morning" autocapitalize="off" bind:value={draft.form.name} /></label>{/if}
      <label><span>Webhook <small>optional</small></span><input name="webhook" type="url" placeholder="https://" bind:value={draft.form.webhook} /></label>
    </div>
    {#if draft.expected?.webhook && !form.webhook}<p class="notice warn">Saving deletes the webhook's key. A later webhook gets another.</p>{/if}
  {/if}
</EditDialog>
