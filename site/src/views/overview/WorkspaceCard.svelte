<script lang="ts">
  import { untrack } from "svelte";
  import { browserName, count, failuresOf, stateOf, toneOf } from "../../lib/format.ts";
  import { local } from "../../lib/links.ts";
  import { announceChanges } from "../../lib/messages.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Row } from "../../lib/types.ts";
  import PageLink from "../../ui/PageLink.svelte";
  import State from "../../ui/State.svelte";
  import Time from "../../ui/Time.svelte";

  let { row }: { row: Row } = $props();

  const holdings = $derived(
    Object.entries({ download: row.counts.downloads, screenshot: row.counts.screenshots, recording: row.counts.recordings, file: row.counts.files, flow: row.flows_count })
      .flatMap(([noun, n]) => (n ? [count(n, noun).replace(" ", "\u00a0")] : []))
      .join(" · "),
  );
  const runs = $derived(
    row.recent_runs.map((status, i) => {
      const failures = failuresOf({ status, steps_failed: row.recent_steps_failed[i] ?? 0 });
      return { label: failures ? `${status} (${failures})` : status, tone: failures && status === "ok" ? "warn" : toneOf(status) };
    }),
  );

  const largestPicture = 2e6;
  const taken = $derived(row.picture?.image && row.picture.size <= largestPicture ? row.picture.created : 0);
  // Each read signs the link anew, which would load the same picture again.
  const picture = $derived(taken ? untrack(() => row.picture?.url) : undefined);
  let broken = $state<string>();

  announceChanges(() => `${row.key} is ${stateOf(row)}`);
</script>

<li class="card">
  <div class="row single">
    <h2 class="grow"><a class="pill name cover ink" href={href("workspaces", row.key)}>{row.key}</a></h2>
    {#if row.archived}<span class="pill quiet">archived</span>{/if}
    {#if row.sessions_count > 1}<span class="pill quiet">{row.sessions_count} sessions</span>{/if}
    {#if row.control}<span class="pill warn">taken over</span>{/if}
    <State word={stateOf(row)} />
  </div>
  <div class="row single page">
    <div class="grow">
      {#if row.url}
        {#if row.title}<p class="title clip">{row.title}</p>{/if}
        <PageLink url={row.url} />
      {:else}
        <p class="quiet">No page yet</p>
      {/if}
      <p class="counts quiet">{holdings}</p>
    </div>
    {#if picture && picture !== broken}<img src={local(picture)} alt="Its last screenshot" loading="lazy" width="96" height="60" onerror={() => (broken = picture)} />{/if}
  </div>
  <div class="row single foot">
    <small class="grow">{#if row.browser}{browserName(row.browser)} {row.version?.split(".")[0]} ·{/if} <Time at={row.last_used} /></small>
    {#if row.recent_runs.length > 0}
      <small aria-hidden="true">Runs</small>
      <span class="runs" role="img" aria-label="Last runs: {runs.map((run) => run.label).join(', ')}">
        {#each runs as { label, tone }, i (i)}<i class={tone} title={label}></i>{/each}
      </span>
    {/if}
  </div>
</li>

<style>
  li { display: flex; flex-direction: column; gap: 8px; }
  .name { padding: 0; background: none; font-size: 1.08rem; font-weight: 650; text-decoration: none; }
  .page { align-items: start; }
  .counts { margin-top: 8px; }
  img { flex: none; border: 1px solid var(--line); border-radius: 5px; object-fit: cover; object-position: left top; }
  .foot { margin-top: auto; padding-top: 10px; border-top: 1px solid var(--line); }
  .runs { display: flex; flex-direction: row-reverse; gap: 3px; }
  i { width: 8px; height: 8px; border-radius: 50%; background: currentColor; }
</style>
