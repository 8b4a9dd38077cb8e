<script lang="ts">
  import { duration } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { session } from "../../lib/session.svelte.ts";
  import type { Hour } from "../../lib/types.ts";
  import Loaded from "../../ui/Loaded.svelte";

  const activity = new Load<{ hours: Hour[] }>(() => "activity", { on: ({ kind }) => kind === "activity" });

  function chartsOf(hours: Hour[]) {
    const sum = (of: (hour: Hour) => number) => hours.reduce((total, hour) => total + of(hour), 0);
    const runs = sum((hour) => hour.runs);
    const plain = (n: number) => n.toLocaleString();
    const tokens = sum((hour) => hour.tokens);
    const spent = { title: "Tokens", tone: "warn", figure: tokens.toLocaleString("en", { notation: "compact" }), values: hours.map((hour) => hour.tokens), say: plain };
    return [
      { title: "Runs", tone: "accent", figure: plain(runs), values: hours.map((hour) => hour.runs), say: plain },
      { title: "Failures", tone: "bad", figure: plain(sum((hour) => hour.failed)), values: hours.map((hour) => hour.failed), say: plain },
      { title: "Mean time", tone: "info", figure: runs ? duration(sum((hour) => hour.total_ms) / runs) : "–", values: hours.map((hour) => hour.total_ms / (hour.runs || 1)), say: duration },
      ...(tokens > 0 || session.site?.has_model ? [spent] : []),
    ];
  }
</script>

<Loaded load={activity}>
  {#snippet children({ hours }: { hours: Hour[] })}
    <section id="activity" aria-label="The last 24 hours">
      {#each chartsOf(hours) as { title, tone, figure, values, say } (title)}
        {const most = $derived(Math.max(...values, 1))}
        <figure class="card">
          <figcaption><span class="caption">{title}<span class="wide-only">, 24 h</span></span><strong class="figures">{figure}</strong></figcaption>
          <svg viewBox="0 0 240 40" preserveAspectRatio="none" role="img" aria-label="{title} by the hour, at most {say(Math.max(...values))}">
            {#each values as value, i (i)}
              {const height = $derived(Math.max((40 * value) / most, 2))}
              <rect class={value ? tone : "none"} x={10 * i} y={40 - height} width="8" {height}>
                <title>{new Date(hours[i]?.at ?? 0).toLocaleTimeString(undefined, { timeStyle: "short" })}: {say(value)}</title>
              </rect>
            {/each}
          </svg>
        </figure>
      {/each}
    </section>
  {/snippet}
</Loaded>

<style>
  section { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 14px; margin-bottom: 8px; }
  figure { display: flex; align-items: end; gap: 8px 20px; }
  figcaption { display: grid; flex: none; }
  strong { font-size: 1.6rem; font-weight: 650; line-height: 1.25; }
  svg { width: 100%; min-width: 0; height: 44px; fill: currentColor; }
  rect { fill: currentColor; }
  .none { color: var(--line); }
  @media (max-width: 760px) {
    section { gap: 8px; }
    section:has(> :nth-child(4)) { grid-template-rows: auto auto; }
    figure { flex-direction: column; align-items: stretch; padding: 10px; }
    strong { font-size: 1.15rem; }
    svg { height: 28px; }
  }
</style>
