<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Feed } from "../../lib/feed.svelte.ts";
  import { titleOf } from "../../lib/format.ts";
  import { announce } from "../../lib/messages.svelte.ts";
  import type { Card } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import RunCard from "./RunCard.svelte";

  interface Props {
    id: string;
    title: string;
    statuses: string[];
    empty: string;
    workspace: string;
    /** Hears how many runs it has, such as "24+". */
    oncount: (count: string) => void;
  }

  let { id, title, statuses, empty, workspace, oncount }: Props = $props();

  const routeOf = (key: string, run: string) => path`workspaces/${key}/runs/${run}/card`;
  const feed = new Feed<Card>({
    route: () => path`runs?status=${statuses.join()}&workspace=${workspace}`,
    field: "runs",
    cursor: "before",
    routeOf: (card) => routeOf(card.key, card.run),
    named: ({ kind, workspace: key, name }) => (kind === "run" && key && name && key === (workspace || key) ? [routeOf(key, name)] : []),
    belongs: (card) => statuses.includes(card.dismissed ? "dismissed" : card.status) && card.key === (workspace || card.key),
    order: (a, b) => b.run.localeCompare(a.run),
  });

  const count = $derived(feed.load.value ? `${feed.items.length}${feed.hasMore ? "+" : ""}` : "");
  $effect(() => {
    oncount(count);
  });

  let known: string[] | undefined;
  $effect(() => {
    const arrived = feed.items.find((card) => known && !known.includes(card.run));
    if (arrived && !feed.load.loading) announce(`${titleOf(arrived)} in ${arrived.key}: ${arrived.status}`);
    known = feed.load.value && feed.items.map((card) => card.run);
  });
</script>

<section {id} class="stack lane" aria-label={title}>
  <h2 class="row">{title}{#if count}<span class="quiet figures">{count}</span>{/if}</h2>
  <Loaded load={feed.load}>
    {#each feed.items as card (card.run)}
      <RunCard {card} />
    {:else}
      <p class="quiet nothing">{empty}</p>
    {/each}
    {#if feed.hasMore}<Action class="more" run={() => feed.more()}>Show older</Action>{/if}
  </Loaded>
</section>

<style>
  .lane { gap: 8px; padding: 8px; border-radius: 10px; background: var(--field); scroll-snap-align: start; }
  h2 { padding: 4px 6px; }
  .nothing { padding: 20px 6px 28px; text-align: center; }
</style>
