<script lang="ts">
  import { asText, count, duration } from "../../lib/format.ts";
  import { local } from "../../lib/links.ts";
  import type { Report, StepEntry } from "../../lib/types.ts";
  import PageLink from "../../ui/PageLink.svelte";

  let { report }: { report: Report } = $props();

  const longest = $derived(Math.max(...report.steps.map((step) => step.duration_ms), 1));
  const left = $derived(report.steps_total - report.steps.length - (report.current ? 1 : 0));

  function outcome({ ok, skipped }: StepEntry): [string, string] {
    if (skipped) return ["skipped", "quiet"];
    return ok ? ["ok", "good"] : ["failed", "bad"];
  }
</script>

<ol id="timeline">
  {#each report.steps as step (step.n)}
    {const [word, tone] = $derived(outcome(step))}
    <li>
      <span class="mark {tone} figures">{step.n}<span class="unseen">, {word}</span></span>
      <div class="stack tight">
        <div class="row single top">
          <code class="grow">{step.summary}</code>
          <span class="bar wide-only {tone}"><i style:width="{(100 * step.duration_ms) / longest}%"></i></span>
          <small class="figures time">{step.skipped ? "skipped" : duration(step.duration_ms)}</small>
        </div>
        {#if step.note}<small class="wraps">{step.note}</small>{/if}
        {#if step.url && !step.summary.includes(step.url)}<div><PageLink url={step.url} /></div>{/if}
        {#if step.error}<p class="notice bad">{step.error}</p>{/if}
        {#if step.warning}<p class="notice warn warning">{step.warning}</p>{/if}
        {#if step.received_by}<p class="notice warn">Another element received it: {step.received_by}</p>{/if}
        {#if step.hint}<p class="notice hint">{step.hint}</p>{/if}
        {#if step.page_errors}<pre>{step.page_errors.join("\n")}</pre>{/if}
        {#if step.screenshot}
          <a href={local(step.screenshot.url)} target="_blank"><img class="failure" src={local(step.screenshot.url)} alt="The page when step {step.n} failed" /></a>
        {:else if step.screenshot_omitted}
          <small>No screenshot. {step.screenshot_omitted}</small>
        {/if}
        {#if step.result !== undefined}<pre>{asText(step.result, 2).slice(0, 4000)}</pre>{/if}
      </div>
    </li>
  {/each}
  {#if report.current}
    <li><span class="mark info figures going">{report.current.n}<span class="unseen">, under way</span></span><code>{report.current.summary}</code></li>
  {/if}
  {#if left > 0}
    <li><span class="mark quiet" aria-hidden="true">…</span><span class="quiet">{count(left, "step")} {report.ended_at ? "not run" : "to come"}</span></li>
  {/if}
</ol>

<style>
  li { position: relative; display: grid; grid-template-columns: 24px minmax(0, 1fr); gap: 12px; padding-bottom: 12px; }
  li:not(:last-child)::before { content: ""; position: absolute; inset: 24px auto 0 11.5px; width: 1px; background: var(--line); }
  li > :last-child { padding-top: 2px; }
  .mark { display: grid; place-items: center; height: 24px; border: 1.5px solid; border-radius: 50%; font-size: 0.8rem; font-weight: 600; }
  .going { border-style: dashed; }
  .top { align-items: baseline; }
  .bar { flex: none; width: 110px; }
  i { display: block; min-width: 3px; height: 6px; border-radius: 3px; background: currentColor; opacity: 0.6; }
  .time { width: 5em; text-align: right; }
  img { display: block; max-width: min(100%, 520px); border: 1px solid var(--line); border-radius: 6px; }
</style>
