<!-- Entries in order. Those inside a loop or another flow fold under it. -->
<script lang="ts">
  import { count, duration } from "../../lib/format.ts";
  import { local } from "../../lib/links.ts";
  import type { StepEntry } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import PageLink from "../../ui/PageLink.svelte";
  import Steps from "./Steps.svelte";
  import StepWords from "./StepWords.svelte";
  import { resultInWords } from "./summary.ts";

  let { steps, longest, depth = 0 }: { steps: StepEntry[]; longest: number; depth?: number } = $props();

  interface Line {
    n: number;
    /** The round of the loop around it, or 0. */
    item: number;
    /** A loop has none until it has ended. */
    step?: StepEntry;
    inner: StepEntry[];
  }

  /** A loop's own entry comes after those inside it. */
  const lines = $derived.by(() => {
    const all: Line[] = [];
    for (const step of steps) {
      const [owner, item, last] = [step.in?.[depth], step.in?.[depth - 1]?.item ?? 0, all.at(-1)];
      const n = owner?.n ?? step.n;
      const line = last && !last.step && last.n === n && last.item === item ? last : { n, item, inner: [] };
      if (line !== last) all.push(line);
      if (owner) line.inner.push(step);
      else line.step = step;
    }
    return all;
  });

  function outcome({ step, inner }: Line): [string, string] {
    if (!step) return inner.at(-1)?.ok === false ? ["failed", "bad"] : ["begun", "info"];
    if (step.skipped) return ["skipped", "quiet"];
    if (step.items_failed) return ["some items failed", "warn"];
    return step.ok ? ["ok", "good"] : ["failed", "bad"];
  }

  function unfinished({ inner }: Line): string {
    const { flow, item, items } = inner.at(-1)?.in?.[depth] ?? {};
    return flow ? `flow ${flow}` : `A loop, at ${items ? `item ${item ?? 1} of ${items}` : `round ${item ?? 1}`}`;
  }
</script>

{#each lines as line, i (i)}
  {const { step, inner, item } = $derived(line)}
  {const [word, tone] = $derived(outcome(line))}
  {#if item > 0 && item !== lines[i - 1]?.item}<li class="round caption">Item {item}</li>{/if}
  <li class="entry">
    <span class="mark {tone} figures">{line.n}<span class="unseen">, {word}</span></span>
    <div class="stack tight">
      <div class="row single top">
        <span class="grow"><StepWords summary={step?.summary ?? unfinished(line)} element={step?.element} /></span>
        {#if step?.healed}<span class="pill warn">healed</span>{/if}
        {#if step}
          <span class="bar wide-only {tone}"><i style:width="{Math.min(100, (100 * step.duration_ms) / longest)}%"></i></span>
          <small class="figures time">{step.skipped ? "skipped" : duration(step.duration_ms)}</small>
        {/if}
      </div>
      {#if step?.note}<small class="wraps">{step.note}</small>{/if}
      {#if inner.length > 0}
        <details open={!step?.ok}>
          <summary>{step?.items ? count(step.items, "item") : count(inner.length, "step")}{step?.items_failed ? `, of which ${step.items_failed} failed` : ""}</summary>
          <ol><Steps steps={inner} {longest} depth={depth + 1} /></ol>
        </details>
      {/if}
      {#if step}
        {#if step.url && !step.summary.replaceAll(" ", "%20").includes(step.url)}<div><PageLink url={step.url} /></div>{/if}
        {#if step.error}<p class="notice bad">{forPeople(step.error)}</p>{/if}
        {#if step.warning}<p class="notice warn warning">{forPeople(step.warning)}</p>{/if}
        {#if step.received_by}<p class="notice warn">Another element received it: {step.received_by}</p>{/if}
        {#if step.hint && forPeople(step.hint)}<p class="notice hint">{forPeople(step.hint)}</p>{/if}
        {#if step.page_errors}<pre>{step.page_errors.join("\n")}</pre>{/if}
        {#if step.screenshot}
          <a href={local(step.screenshot.url)} target="_blank"><img class="failure" src={local(step.screenshot.url)} alt="The page when step {step.n} failed" /></a>
        {:else if step.screenshot_omitted}
          <small>No screenshot. {forPeople(step.screenshot_omitted)}</small>
        {/if}
        {#if step.result !== undefined}<pre>{resultInWords(step).slice(0, 4000)}</pre>{/if}
      {/if}
    </div>
  </li>
{/each}

<style>
  .round { padding-bottom: 6px; }
  summary { width: fit-content; min-height: calc(var(--control) * 2 - 44px); align-content: center; color: var(--quiet); cursor: pointer; }
  ol { padding-top: 8px; }
  .top { align-items: baseline; }
  .bar { flex: none; width: 110px; }
  i { display: block; min-width: 3px; height: 6px; border-radius: 3px; background: currentColor; opacity: 0.6; }
  .time { width: 5em; text-align: right; }
  img { display: block; max-width: min(100%, 520px); border: 1px solid var(--line); border-radius: 6px; }
</style>
