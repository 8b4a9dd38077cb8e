<!-- What an agent wrote, and what the operator can do with that. -->
<script lang="ts">
  import { call } from "../../lib/api.ts";
  import Markdown from "../../lib/Markdown.svelte";
  import { toast } from "../../lib/messages.svelte.ts";
  import type { ChatEntry } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Action from "../../ui/Action.svelte";
  import Icon from "../../ui/Icon.svelte";
  import { isOver } from "./transcript.svelte.ts";

  interface Props {
    entry: ChatEntry;
    /** The message's own. A transcript that is only read has none. */
    route: string | undefined;
    /** Whether a turn can begin now. */
    idle: boolean;
    onchange: () => void;
  }

  let { entry, route, idle, onchange }: Props = $props();
  let rating = $derived(entry.rating ?? "");

  async function copy() {
    await navigator.clipboard.writeText(entry.text);
    toast("Copied.");
  }

  async function rate(pressed: string) {
    rating = (await call<ChatEntry>("PUT", `${route}/rating`, { body: { rating: pressed === rating ? null : pressed } })).rating ?? "";
  }

  async function again() {
    const changed = onchange;
    await call("POST", `${route}/again`);
    changed();
  }
</script>

<article class="message" data-state={entry.state} aria-label={entry.agent} aria-busy={!isOver(entry)}>
  {#if entry.text}<Markdown text={entry.text} level={3} />{/if}
  {#if entry.status}
    <small class="warn wraps">{forPeople(entry.status)}</small>
  {:else if !isOver(entry) && !entry.text}
    <small>Thinking…</small>
  {/if}
  {#if isOver(entry) && !entry.parent}
    <div class="row single actions">
      {#if isSecureContext}<Action class="plain quiet copy" aria-label="Copy" title="Copy" run={copy}><Icon name="copy" size={14} /></Action>{/if}
      {#if route}
        <Action class="plain quiet rateGood" aria-label="Good answer" title="Good answer" aria-pressed={rating === "good"} run={() => rate("good")}><Icon name="thumb" size={14} /></Action>
        <Action class="plain quiet rateBad" aria-label="Bad answer" title="Bad answer" aria-pressed={rating === "bad"} run={() => rate("bad")}><Icon name="thumb" size={14} /></Action>
        {#if entry.state === "done"}
          <Action class="plain quiet again" aria-label="Write it again" title="Write it again. No action is repeated." disabled={!idle} run={again}><Icon name="reload" size={14} /></Action>
        {/if}
      {/if}
      {#if entry.state === "failed"}<small>cut short</small>{/if}
    </div>
  {/if}
</article>

<style>
  article { padding: 6px 8px; }
  article:has(.actions) { padding-bottom: 0; }
  .actions { gap: 0; margin-left: -8px; }
  .actions :global(button) { padding: 0; }
  .actions :global(.rateBad svg) { rotate: 180deg; }
  .actions :global([aria-pressed="true"]) { border-color: transparent; }
  .actions small { margin-left: 6px; }
</style>
