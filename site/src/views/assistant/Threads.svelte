<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href, route, setQuery, withQuery } from "../../lib/route.svelte.ts";
  import { searched } from "../../lib/search.ts";
  import type { ChatListing } from "../../lib/types.ts";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import Time from "../../ui/Time.svelte";

  let { workspace, chosen, onpick, ontask }: { workspace: string; chosen: string; onpick: () => void; ontask: () => void } = $props();

  const archive = $derived(route.query.archived === "1");
  const load = new Load<ChatListing>(() => path`workspaces/${workspace}/chats?search=${searched()}&archived=${String(archive)}`, {
    on: (notice) => notice.kind === "chat" && notice.workspace === workspace,
  });
  const linkTo = (...chat: string[]) => withQuery(href("workspaces", workspace, "assistant", ...chat));
</script>

<nav class="card flush" aria-label="Chats">
  <div class="stack tight top">
    <div class="row single">
      <a id="newChat" class="button grow" href={linkTo()} onclick={onpick}><Icon name="plus" />New chat</a>
      <button id="archivedChats" type="button" aria-label="Archived chats" title="Archived chats" aria-pressed={archive} onclick={() => { setQuery({ archived: archive ? "" : "1" }); }}><Icon name="box" /></button>
    </div>
    <Search name="q" label={archive ? "Search the archive" : "Search the chats"} />
  </div>
  <div id="threads">
    <Loaded {load}>
      {#snippet children({ chats, more }: ChatListing)}
        {#each chats as { chat, title, status, archived, updated_at } (chat)}
          <a class="item" href={linkTo(chat)} aria-current={chat === chosen} {title} onclick={onpick}>
            <span class="clip title">{title || "New chat"}</span>
            <small>
              {#if status === "working"}<span class="info">Working</span>{:else if status === "asking"}<span class="warn">Waits for your answer</span>{:else}<Time at={updated_at} />{/if}
              {archived && !archive ? "· archived" : ""}
            </small>
          </a>
        {:else}
          <p class="quiet">{searched() ? "No chat matches." : archive ? "Nothing is archived." : "No chats yet."}</p>
        {/each}
        {#if more}<p class="quiet">Search to find older ones.</p>{/if}
      {/snippet}
    </Loaded>
  </div>
  <div class="foot">
    <button id="newTask" type="button" class="plain" onclick={ontask}><Icon name="clock" />Run in the background</button>
    <a class="button" href={href("agents")}><Icon name="person" />Agents</a>
  </div>
</nav>

<style>
  nav { display: flex; flex-direction: column; min-height: 0; }
  .top { padding: 6px 6px 8px; }
  #newChat { flex: 1; }
  #archivedChats { padding: 0; }
  #threads { flex: 1; min-height: 0; overflow-y: auto; }
  #threads > :global(.skeleton), p { padding: 12px; }
  .item { padding: 6px 12px; outline-offset: -2px; }
  .foot { display: grid; padding: 6px; border-top: 1px solid var(--line); }
  .foot > * { justify-content: start; padding-inline: 6px; border-color: transparent; color: var(--quiet); font-weight: 400; }
</style>
