<!-- All that a schedule would do, for a person who decides on it. -->
<script lang="ts">
  import { asText, browserName, visible } from "../../lib/format.ts";
  import { inWords } from "../../lib/recurrence.ts";
  import type { Question } from "../../lib/types.ts";

  /** secrets are those that its runs would use, if that is known. */
  let { schedule, secrets }: { schedule: NonNullable<Question["schedule"]>; secrets?: string[] } = $props();

  const { flow, task, when, timezone, params = {}, profile, site_data, webhook, repair, keep_files, keep_rows, record, enabled, browser, ...settings } = $derived(schedule);
  const labels: Partial<Record<string, string>> = { browser_timezone: "time zone", color_scheme: "colours", page_load_timeout: "seconds for a page", script_timeout: "seconds for a script" };
  const opened = $derived([browser && browserName(browser), ...Object.entries(settings).map(([name, value]) => `${labels[name] ?? name} ${asText(value)}`)].filter(Boolean).join(", "));
  const keeps = $derived([keep_files && "its downloads", keep_rows && "its rows", record && "a video"].filter(Boolean).join(" and "));
</script>

<dl class="facts">
  {#if task}<dt>Task</dt><dd>{task.prompt}</dd>{:else}<dt>Flow</dt><dd>{flow}</dd>{/if}
  <dt>When</dt>
  <dd>{inWords(when)} <small>{timezone}</small> {#if !enabled}<span class="pill warn">paused</span>{/if}</dd>
  {#if Object.keys(params).length > 0}
    <dt>Parameters</dt>
    <dd>{#each Object.entries(params) as [name, value] (name)}<div>{name}: <code>{visible(asText(value))}</code></div>{/each}</dd>
  {/if}
  <dt>Profile</dt>
  <dd>{profile ?? task?.profiles?.join(", ") ?? (site_data ? "none, but a copy of the workspace's sign-ins" : "none")}</dd>
  {#if secrets}<dt>Secrets</dt><dd>{secrets.join(", ") || "none"}</dd>{/if}
  <dt>Webhook</dt>
  <dd>{#if webhook}<span class="warn">each run's report goes to</span> {visible(webhook)}{:else}none{/if}</dd>
  {#if opened}<dt>Browser</dt><dd>{opened}</dd>{/if}
  {#if keeps}<dt>Keeps</dt><dd>{keeps}, in Files</dd>{/if}
  {#if !task}<dt>Repairs</dt><dd>{repair ? "on: a failure brings a proposal for you to approve" : "off"}</dd>{/if}
</dl>

<style>
  dl { gap: 3px 16px; }
  code { white-space: pre-wrap; }
</style>
