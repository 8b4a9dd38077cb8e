<!-- A chat's entries, with each agent's work under the call that handed it over, and then its drafts. -->
<script lang="ts">
  import { path } from "../../lib/api.ts";
  import Markdown from "../../lib/Markdown.svelte";
  import type { Assistant, ChatEntry } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import DraftCard from "./DraftCard.svelte";
  import Message from "./Message.svelte";
  import Question from "./Question.svelte";
  import ToolCard from "./ToolCard.svelte";
  import type { Thread } from "./transcript.svelte.ts";

  let { workspace, thread, assistant, onchange }: { workspace: string; thread: Thread; assistant: Assistant; onchange: () => void } = $props();

  /** More at once would make a long chat slow to open. */
  const page = 200;
  // svelte-ignore state_referenced_locally
  let skipped = $state(Math.max(thread.entries.length - page, 0));

  const route = $derived(path`workspaces/${workspace}/chats/${thread.chat}`);
  const byParent = $derived(Map.groupBy(thread.entries, ({ parent }) => parent ?? 0));
  /** It starts at a call of the top level, so that no other agent's work is left without its card. */
  const top = $derived.by(() => {
    const first = thread.entries[skipped];
    return (byParent.get(0) ?? []).filter(({ n }) => n >= (first?.parent ?? first?.n ?? 0));
  });
  const longest = $derived(Math.max(1, ...thread.entries.map((entry) => (byParent.has(entry.n) ? 0 : (entry.duration_ms ?? 0)))));
  const asked = $derived(thread.entries.find(({ state }) => state === "asking")?.question?.draft);
  const routeOf = ({ n }: ChatEntry) => (thread.kind === "chat" ? route + path`/messages/${n}` : undefined);
</script>

{#snippet list(entries: ChatEntry[])}
  {#each entries as entry (entry.n)}
    {#if entry.kind === "user" && thread.kind === "repair"}
      <details class="summary"><summary class="quiet">Evidence from the failed run</summary><pre>{entry.text}</pre></details>
    {:else if entry.kind === "user"}
      <p class="said"><span class="unseen">You:</span>{entry.text}</p>
    {:else if entry.kind === "assistant"}
      {#if entry.text || entry.state === "writing"}<Message {entry} route={routeOf(entry)} idle={thread.status === "idle"} {onchange} />{/if}
    {:else if entry.kind === "summary"}
      {#if entry.state !== "failed"}
        <details class="summary">
          <summary class="quiet">{entry.state === "done" ? "Earlier messages were summarised" : "Summarising earlier messages…"}</summary>
          <Markdown text={entry.text} level={3} />
        </details>
      {/if}
    {:else if entry.kind === "notice"}
      <p class={["notice", entry.state === "failed" ? "bad" : "quiet"]}>{forPeople(entry.text)}</p>
    {:else if entry.state === "asking" && entry.question}
      <Question {workspace} {entry} question={entry.question} drafts={thread.drafts} {assistant} route={thread.status === "asking" ? routeOf(entry) : undefined} {onchange} />
    {:else}
      {const handed = $derived(byParent.get(entry.n))}
      <ToolCard {entry} {assistant} {longest} />
      {#if handed}
        <div class="handed">
          <p class="caption clip">{handed.find(({ agent }) => agent)?.agent}</p>
          {@render list(handed)}
        </div>
      {/if}
    {/if}
  {/each}
{/snippet}

<div id="transcript">
  {#if skipped > 0}<button type="button" class="plain quiet earlier" onclick={() => (skipped = Math.max(skipped - page, 0))}>Show earlier messages</button>{/if}
  {@render list(top)}
  {#each thread.drafts.filter(({ name }) => name !== asked) as draft (draft.name + draft.revision)}
    <DraftCard {workspace} {draft} route={thread.kind === "repair" ? undefined : route} working={thread.status === "working"} {onchange} />
  {/each}
</div>

<style>
  .said { position: relative; width: fit-content; max-width: 88%; margin: 12px 0 8px auto; padding: 7px 12px; border-radius: 12px 12px 4px; background: var(--field); white-space: pre-wrap; overflow-wrap: anywhere; }
  .said:first-child { margin-top: 0; }
  .notice { margin-block: 6px; }
  .handed { margin: 2px 0 6px 16px; padding-left: 6px; border-left: 2px solid var(--line); }
  .handed > .caption { padding: 2px 8px; }
  .summary { margin-block: 8px; padding: 4px 8px; border-block: 1px dashed var(--line); font-size: 0.92rem; }
  summary { cursor: pointer; }
  .earlier { width: 100%; }
</style>
