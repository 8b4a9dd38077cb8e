<!-- One chat and its browser. With no id it is a new one. -->
<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import { path } from "../../lib/api.ts";
  import { tell } from "../../lib/live.svelte.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { announceChanges } from "../../lib/messages.svelte.ts";
  import { go, href, withQuery } from "../../lib/route.svelte.ts";
  import type { Assistant, Chat, Row } from "../../lib/types.ts";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Lazy from "../../ui/Lazy.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import CardView from "./CardView.svelte";
  import ChatActions from "./ChatActions.svelte";
  import Composer from "./Composer.svelte";
  import Suggestions from "./Suggestions.svelte";
  import Transcript from "./Transcript.svelte";
  import { followChat } from "./transcript.svelte.ts";

  /** onlist asks for the list of chats, which a phone shows in this one's place. */
  let { workspace: named, id: given, assistant, onlist }: { workspace: string; id: string; assistant: Assistant; onlist: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, id] = [named, given];
  const load = followChat(workspace, id);
  const thread = $derived(load.value ?? undefined);
  const browser = new Load<Row>(() => (thread ? path`workspaces/${workspace}/session?session=${thread.session}` : ""), {
    on: (notice) => notice.kind === "session" && notice.workspace === workspace,
  });
  const row = $derived(browser.value?.browser ? browser.value : undefined);
  const wide = new MediaQuery("min-width: 1100px");
  /** Where there is no room for both, the browser takes the messages' place. */
  let switched = $state(false);
  const watching = $derived(switched && !wide.current);
  let composer = $state<{ suggest: (text: string) => void }>();
  let width = $state(0);
  let log = $state<HTMLElement>();
  /** Whether the end stays in view, which it does until the operator scrolls up. */
  let following = true;
  let scrolledTo = 0;
  let asked: HTMLElement | null = null;
  let here = true;

  $effect(() => () => {
    here = false;
  });

  announceChanges(() => thread && { working: "The assistant is working", asking: "The assistant has a question", idle: "The assistant has finished" }[thread.status]);

  function onchange() {
    void load.refresh();
    tell({ kind: "chat", workspace });
  }

  function onsent({ chat }: Chat) {
    following = true;
    onchange();
    if (!id && here) go(withQuery(href("workspaces", workspace, "assistant", chat), { q: "", archived: "" }));
  }

  function onscroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) {
    following = scrollHeight - scrollTop - clientHeight < 30 || (following && scrollTop >= scrolledTo);
    scrolledTo = scrollTop;
  }

  // It follows what the assistant adds, and not what the operator unfolds. A question is shown from its start, once.
  $effect(() => {
    if (!log || !thread?.entries.length || watching || width === 0 || !following) return;
    const question = log.querySelector<HTMLElement>(".question");
    if (question && question === asked) return;
    asked = question;
    log.scrollTo(0, question ? question.offsetTop - 8 : log.scrollHeight);
  });
</script>

{#snippet live(row: Row)}<Lazy code={() => import("./ChatBrowser.svelte")} props={{ row }} />{/snippet}

<div class={["desk", { both: row && wide.current }]}>
  <section id="chat" class="card flush" aria-label="Chat" data-status={thread?.status}>
    <header class="row">
      <div class="row single grow name">
        <button id="showChats" type="button" class="plain narrow-only" aria-label="All chats" onclick={onlist}><Icon name="list" /></button>
        <h2 class="clip">{id ? thread?.title : "New chat"}</h2>
        {#if thread?.archived}<span class="pill quiet">archived</span>{/if}
      </div>
      {#if thread}
        <div class="row single tools">
          {#if row && !wide.current}<button id="showBrowser" type="button" aria-pressed={watching} onclick={() => (switched = !switched)}>Browser</button>{/if}
          <span class="grow"></span>
          <CardView />
          {#if thread.kind === "chat"}<ChatActions {workspace} chat={thread} {onchange} />{/if}
        </div>
      {/if}
    </header>
    {#if row && watching}<div class="instead">{@render live(row)}</div>{/if}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (so that the keyboard can scroll it) -->
    <div bind:this={log} bind:offsetWidth={width} class="log" role="group" aria-label="Messages" tabindex="0" hidden={Boolean(row) && watching} {onscroll}>
      {#if !id || thread?.entries.length === 0}
        <Suggestions onpick={(text: string) => composer?.suggest(text)} />
      {:else}
        <Loaded {load}>
          {#if thread}<Transcript {workspace} {thread} {assistant} {onchange} />{:else}<Empty icon="chat" title="There is no such chat">It may have been deleted.</Empty>{/if}
        </Loaded>
      {/if}
    </div>
    {#if thread && load.error}<small class="bad lost" role="status">This may be out of date. {load.error}</small>{/if}
    {#if !id || thread?.kind === "chat"}<Composer bind:this={composer} {workspace} {thread} {assistant} {onsent} {onchange} />{/if}
  </section>
  {#if row && wide.current}{@render live(row)}{/if}
</div>

<style>
  .desk { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr); gap: 14px; min-height: 0; }
  .both { grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); }
  .both:has(:global(.held)) { grid-template-columns: minmax(340px, 1fr) minmax(0, 2fr); }
  section { display: flex; flex-direction: column; }
  header { gap: 0; min-height: 43px; padding: 6px 6px 6px 14px; border-bottom: 1px solid var(--line); }
  .tools { gap: 0; margin-left: 4px; }
  .tools > :global(button.plain) { padding: 0; }
  .log, .instead { position: relative; flex: 1; min-height: 0; padding: 12px max(10px, 50% - 380px); overflow-y: auto; outline-offset: -2px; }
  .instead { padding: 6px; }
  .lost { padding: 4px 14px; }
  @media (max-width: 760px) {
    header { padding: 2px 6px 4px; }
    .name { flex-basis: 100%; gap: 2px; }
    .tools { flex-basis: 100%; }
    #showBrowser:not([aria-pressed="true"]) { border-color: transparent; color: var(--accent); }
  }
</style>
