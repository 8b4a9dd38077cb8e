<!-- What the assistant did in one run. -->
<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Assistant, Report } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Loaded from "../../ui/Loaded.svelte";
  import CardView from "./CardView.svelte";
  import Transcript from "./Transcript.svelte";
  import { followChat } from "./transcript.svelte.ts";

  let { report, turn }: { report: Report; turn: NonNullable<Report["assistant"]> } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, inChat] = [report.workspace, report.trigger === "chat"];
  // svelte-ignore state_referenced_locally
  const load = followChat(workspace, inChat ? "" : turn.chat);
  const team = new Load<Assistant>(() => (inChat ? "" : "assistant"));
  const thread = $derived(load.value);
</script>

<dl id="turn" class="row">
  <div><dt class="caption">Steps</dt><dd class="figures">{report.steps_run}</dd></div>
  <div><dt class="caption">Tokens</dt><dd class="figures">{turn.tokens.toLocaleString()}</dd></div>
  <div><dt class="caption">Attempts</dt><dd class="figures">{turn.attempts}</dd></div>
  {#if thread}
    <div><dt class="caption">Model</dt><dd class="wraps">{thread.model}</dd></div>
    {#if thread.secrets.length > 0}<div><dt class="caption">Secrets</dt><dd class="wraps">{thread.secrets.join(", ")}</dd></div>{/if}
    {#if thread.profiles.length > 0}<div><dt class="caption">Profiles</dt><dd class="wraps">{thread.profiles.join(", ")}</dd></div>{/if}
  {/if}
</dl>
{#if report.error && thread?.entries.at(-1)?.text !== report.error}<p class="notice">{forPeople(report.error)}</p>{/if}
{#if inChat}
  <div><a id="openChat" class="button" href={href("workspaces", workspace, "assistant", turn.chat)}>Open the chat</a></div>
{:else}
  <Loaded load={team}>
    {#snippet children(assistant: Assistant)}
      <Loaded {load}>
        {#if thread}
          <div class="row"><h3 class="caption grow">Transcript</h3><CardView /></div>
          <Transcript {workspace} {thread} {assistant} onchange={() => void load.refresh()} />
          {#if turn.repair && thread.drafts.length > 0}<p class="quiet">Its proposal is approved or rejected <a class="tap" href={href("runs")}>under Repairs</a>.</p>{/if}
        {:else}
          <p class="quiet">{report.ended_at ? "It has no transcript." : "It has not begun yet."}</p>
        {/if}
      </Loaded>
    {/snippet}
  </Loaded>
{/if}

<style>
  dl { align-items: start; gap: 8px 32px; }
  dd { font-weight: 600; }
</style>
