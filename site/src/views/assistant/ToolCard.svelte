<!-- One call: in words, and when it is open, with its arguments and its result as they were. -->
<script lang="ts">
  import { asText, clock, duration } from "../../lib/format.ts";
  import { parseExactly } from "../../lib/json.ts";
  import type { Assistant, ChatEntry } from "../../lib/types.ts";
  import Icon from "../../ui/Icon.svelte";
  import { callInWords } from "./calls.ts";
  import { cards } from "./cards.svelte.ts";
  import { isOver } from "./transcript.svelte.ts";

  /** longest is the time of the slowest call around it, in milliseconds. */
  let { entry, assistant, longest }: { entry: ChatEntry; assistant: Assistant; longest: number } = $props();

  const [verb, detail] = $derived(callInWords(entry, assistant));
  const answer = $derived(entry.question?.answer);
  const failed = $derived(entry.state === "failed");
  const timeline = $derived(cards.view === "timeline");
  let open = $derived(cards.view === "expanded");

  function indented(text: string): string {
    try {
      return asText(parseExactly(text), 2);
    } catch {
      return text;
    }
  }
</script>

<div class={["call", cards.view, { open }]} data-state={entry.state}>
  <button type="button" class="plain" aria-expanded={open} onclick={() => (open = !open)}>
    {#if timeline}<small class="figures at">{clock(Date.parse(entry.at))}</small>{/if}
    <span class={["mark", failed ? (answer ? "quiet" : "bad") : isOver(entry) ? "good" : "info going"]}>
      {#if isOver(entry)}<Icon name={failed ? "close" : "check"} size={12} label={failed ? "Not done" : "Done"} />{:else}<Icon name="clock" size={12} label="Under way" />{/if}
    </span>
    <span class={["grow words", open ? "wraps" : "clip"]}><strong>{verb}</strong> <span class="quiet">{detail}</span></span>
    {#if answer}<small>{answer}</small>{:else if failed}<small class="bad">failed</small>{/if}
    {#if entry.duration_ms}<small class="figures">{duration(entry.duration_ms)}</small>{/if}
    {#if timeline}<span class="track"><i style:width="{Math.min(100, (100 * (entry.duration_ms ?? 0)) / longest)}%"></i></span>{/if}
  </button>
  {#if open}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
    <div class="raw stack tight" role="group" aria-label="The call and its result" tabindex="0">
      <pre>{entry.tool} {asText(entry.arguments, 2)}</pre>
      {#if entry.text}<pre class="result">{indented(entry.text)}</pre>{/if}
    </div>
  {/if}
</div>

<style>
  .call { position: relative; border: 1px solid transparent; border-radius: 6px; }
  .open { margin-block: 3px; border-color: var(--line); }
  button { gap: 8px; width: 100%; min-height: calc(var(--control) * 1.3 - 13px); padding: 2px 6px; outline-offset: -2px; font-weight: 400; text-align: left; }
  strong { font-weight: 500; }
  .wraps { white-space: normal; }
  small { flex: none; }
  .mark { display: grid; flex: none; place-items: center; width: 18px; height: 18px; border-radius: 50%; }
  .going { animation: pulse 0.9s alternate infinite; }
  .raw { max-height: 300px; padding: 2px 6px 6px; overflow-y: auto; outline-offset: -2px; }
  pre { padding: 6px 8px; font-size: 0.85rem; }
  .at { width: 4.6em; font-size: 0.85rem; }
  .timeline .mark { position: relative; border: 1px solid; background: var(--surface); }
  .timeline:not(.open)::before { content: ""; position: absolute; inset: -1px auto -1px calc(3.91rem + 23.5px); width: 1px; background: var(--line); }
  .timeline button { position: relative; }
  .track { flex: none; width: 44px; height: 4px; overflow: hidden; border-radius: 2px; background: var(--line); }
  i { display: block; height: 100%; background: var(--info); }
  @media (max-width: 640px) {
    .track { display: none; }
  }
  @keyframes pulse { to { opacity: 0.3; } }
</style>
