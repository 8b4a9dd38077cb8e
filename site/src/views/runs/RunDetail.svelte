<script lang="ts">
  import { call, newKey, path, Refusal } from "../../lib/api.ts";
  import { download } from "../../lib/download.ts";
  import { asText, isFinal, kindOf, localTime, titleOf, took } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { go, href, withQuery } from "../../lib/route.svelte.ts";
  import type { Flow, Report, RunDetail, Summary } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Lazy from "../../ui/Lazy.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import RunState from "../../ui/RunState.svelte";
  import Sheet from "../../ui/Sheet.svelte";
  import { findFlow } from "../workspace/flows/find.ts";
  import AcceptHealing from "./AcceptHealing.svelte";
  import Outcome from "./Outcome.svelte";
  import Resume from "./Resume.svelte";

  let { workspace, id, onclose }: { workspace: string; id: string; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const route = path`workspaces/${workspace}/runs/${id}`;
  const load = new Load<RunDetail>(() => route, { on: ({ kind, name }) => (kind === "run" && name === id) || (kind === "files" && name === "recordings") });
  const key = newKey();
  let cancelling = $state(false);
  let resuming = $state.raw<Report>();
  /** The flow as it now is, if the earlier parameters will not do for it. */
  let asking = $state.raw<{ flow: Flow; why: string }>();
  let scheduling = $state(false);
  const params = $derived(load.value?.params ?? {});
  /** A value in which a secret is hidden is no longer the value. */
  const reusable = $derived(Object.fromEntries(Object.entries(params).filter(([, value]) => !asText(value).includes("[secret:"))));
  const profile = $derived(load.value?.profile ?? "");
  /** Whether it ran a saved flow, and not the assistant or one of its drafts. */
  const ofFlow = $derived(!load.value?.assistant && !load.value?.draft);
  const ofTask = $derived(Boolean(load.value?.assistant) && ["task", "schedule"].includes(load.value?.trigger ?? ""));
  let here = true;

  $effect(() => () => {
    here = false;
  });

  const addressOf = (run: string) => withQuery(href("runs", workspace, run));

  function show(run: string) {
    if (here) go(addressOf(run));
  }

  async function again() {
    try {
      show((await call<Summary>("POST", route + "/again", { key })).run);
    } catch (error) {
      const flow = ofFlow && error instanceof Refusal && error.status === 400 && /param/i.test(error.message) && (await findFlow(workspace, load.value?.flow ?? ""));
      if (!flow) throw error;
      asking = { flow, why: load.value?.params ? "The flow's parameters have changed since that run." : "That run's parameters were too large to keep." };
    }
  }

  async function dismiss() {
    await call("PUT", route + "/dismissed");
    await load.refresh();
  }

  /** Such as orders-2030-01-31-0800, in the operator's time. */
  function fileNameOf(output: string): string {
    const at = new Date(load.value?.created_at ?? 0).toLocaleString("sv").slice(0, 16).replace(" ", "-").replace(":", "");
    return [load.value?.flow, at, output !== "rows" && output].filter(Boolean).join("-");
  }

  async function downloadCSV(name: string) {
    const { csv } = await call<{ csv: string }>("GET", route + path`/csv?output=${name}`);
    download(fileNameOf(name) + ".csv", csv, "text/csv");
  }

  async function cancel() {
    await call("DELETE", route);
    await load.refresh();
  }
</script>

<Sheet title={load.value ? titleOf(load.value) : "Run"} {onclose}>
  {#snippet actions()}
    {#if load.value && isFinal(load.value.status) && !ofFlow}
      {#if ofTask}<Action id="runAgain" title="Once, with the same prompt, model, secrets and profiles" run={again}>Run again</Action>{/if}
    {:else if load.value && isFinal(load.value.status)}
      {#if load.value.resume && !load.value.resume.resumed_as}<button id="resumeRun" type="button" class="primary" onclick={() => (resuming = load.value)}>Resume</button>{/if}
      <Action id="runAgain" title={load.value.schedule ? "Fires its schedule now, if that still runs this flow" : "With the same parameters, in a browser of its own"} run={again}>Run again</Action>
    {:else if load.value}
      <button id="cancelRun" type="button" class="danger" onclick={() => (cancelling = true)}>Cancel run</button>
    {/if}
  {/snippet}
  <Loaded {load}>
    {#snippet children(report: RunDetail)}
      <div id="run" class="row">
        <span class="row" role="status"><RunState run={report} /></span>
        {#if ofFlow}
          <a class="tap" href={href("workspaces", workspace, "flows", report.flow)}>{workspace} / {report.flow}</a>
        {:else}
          <span id="runKind" class="pill accent">{kindOf(report)}</span>
          <a class="tap" href={href("workspaces", workspace, "assistant")}>{workspace}</a>
        {/if}
        <span class="quiet">
          {[report.schedule ? `by the schedule ${report.schedule}` : ofFlow && "on request", report.own_browser && "own browser", report.revision && `revision ${report.revision.slice(0, 8)}`, localTime(report.created_at), took(report)].filter(Boolean).join(" · ")}
        </span>
        {#if report.resumed_from}<a class="tap" href={addressOf(report.resumed_from)}>Resumes an earlier run</a>{/if}
        {#if report.resume?.resumed_as}<a id="resumedAs" class="tap" href={addressOf(report.resume.resumed_as)}>It was resumed</a>{/if}
        <span class="grow"></span>
        {#if report.dismissed}
          <span class="pill quiet">dismissed</span>
        {:else if report.status === "failed" || report.status === "interrupted"}
          <Action id="dismissRun" title="Move it out of Needs attention" run={dismiss}>Dismiss</Action>
        {:else if report.status === "ok" && !report.schedule && ofFlow}
          <button id="scheduleRun" type="button" onclick={() => (scheduling = true)}><Icon name="clock" />Schedule</button>
        {/if}
      </div>
      {#if !report.params && !report.assistant}
        <small>Its parameters were too large to keep.</small>
      {:else if Object.keys(params).length > 0}
        <section id="runParams" class="stack tight">
          <h3 class="caption">Parameters</h3>
          <dl class="facts">{#each Object.entries(params) as [name, value] (name)}<dt>{name}</dt><dd><code class="value">{asText(value)}</code></dd>{/each}</dl>
        </section>
      {/if}
      {#if report.assistant}
        <Lazy code={() => import("../assistant/TurnRecord.svelte")} props={{ report, turn: report.assistant }} />
      {:else}
        <Outcome {report}>
          {#snippet rowActions(name: string, rows: unknown[])}
            <Action class="csv" run={() => downloadCSV(name)}><Icon name="down" />CSV</Action>
            <Action run={() => { download(fileNameOf(name) + ".json", asText(rows, 2), "application/json"); }}><Icon name="down" />JSON</Action>
          {/snippet}
          {#snippet healActions(healing: NonNullable<Report["healed"]>[number])}{#if ofFlow}<AcceptHealing {workspace} {healing} />{/if}{/snippet}
        </Outcome>
      {/if}
    {/snippet}
  </Loaded>
</Sheet>

{#if resuming}<Resume {route} report={resuming} onstarted={show} onclose={() => (resuming = undefined)} />{/if}
{#if asking}
  <Lazy code={() => import("../workspace/flows/RunFlow.svelte")} props={{ workspace, flow: asking.flow, earlier: { params: reusable, profile, why: asking.why }, onclose: () => (asking = undefined) }} />
{/if}
{#if scheduling && load.value}
  <Lazy code={() => import("../schedules/ScheduleFlow.svelte")} props={{ workspace, flow: load.value.flow, params: reusable, profile, onclose: () => (scheduling = false) }} />
{/if}
{#if cancelling}
  <Dialog title="Stop this run?" verb="Stop run" danger run={cancel} onclose={() => (cancelling = false)}>
    <p>What its steps have done stays done, and the rest do not run.</p>
  </Dialog>
{/if}

<style>
  .value { white-space: pre-wrap; }
</style>
