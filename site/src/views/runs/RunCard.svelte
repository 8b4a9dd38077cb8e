<script lang="ts">
  import { count, failuresOf, isFinal, kindOf, titleOf, took, toneOf } from "../../lib/format.ts";
  import { href, withQuery } from "../../lib/route.svelte.ts";
  import type { Card } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Icon from "../../ui/Icon.svelte";
  import Params from "../../ui/Params.svelte";
  import RunFlags from "../../ui/RunFlags.svelte";
  import State from "../../ui/State.svelte";
  import Time from "../../ui/Time.svelte";
  import StepWords from "./StepWords.svelte";

  let { card }: { card: Card } = $props();
  const turn = $derived(card.assistant);
  const progress = $derived.by(() => {
    if (turn) return false;
    return card.rows === undefined ? card.steps_total > 0 && `${card.steps_run} of ${count(card.steps_total, "step")}` : count(card.rows, "row");
  });
</script>

<article class="card run stack tight">
  <div class="row single">
    <h3 class="grow"><a class="cover clip ink" href={withQuery(href("runs", card.key, card.run))}>{titleOf(card)}</a></h3>
    {#if card.dismissed}<span class="pill quiet">dismissed</span>{/if}
    {#if isFinal(card.status)}<State word={card.status} />{/if}
  </div>
  <small class="row single">
    <Icon name={card.schedule ? "clock" : kindOf(card) ? "chat" : "play"} size={12} />
    <span class="clip">{[card.key, kindOf(card) ?? (card.schedule ? "" : "on request"), card.schedule].filter(Boolean).join(" · ")}</span>
  </small>
  <Params values={card.params} />
  {#if turn}
    <small class="spent">{count(card.steps_run, "step")} · {count(turn.tokens, "token")} · {count(turn.attempts, "attempt")}</small>
  {:else if card.steps_total > 0}
    <div class="track {toneOf(card.status)}"><i style:width="{(100 * card.steps_run) / card.steps_total}%"></i></div>
  {/if}
  {#if failuresOf(card) || card.warnings}<p class="row"><RunFlags run={card} /></p>{/if}
  {#if card.current}<p class="clip quiet"><StepWords summary={card.current.summary} /></p>{/if}
  {#if card.error}<p class={["error wraps", { bad: card.status === "failed" }]}>{forPeople(card.error)}</p>{/if}
  <small class="row single">
    <span class="grow clip progress">{[progress, took(card)].filter(Boolean).join(" · ")}</span>
    <Time at={card.created_at} />
  </small>
</article>

<style>
  article { padding: 10px 12px; }
  .track { height: 4px; overflow: hidden; border-radius: 2px; background: var(--line); }
  i { display: block; height: 100%; background: currentColor; transition: width 0.3s; }
  .error { display: -webkit-box; overflow: hidden; font-size: 0.92rem; -webkit-box-orient: vertical; -webkit-line-clamp: 3; line-clamp: 3; }
</style>
