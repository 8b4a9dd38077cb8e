<!-- Renames, archives and deletes a chat. -->
<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { draftKey, dropDraft } from "../../lib/draftstore.svelte.ts";
  import { tell } from "../../lib/live.svelte.ts";
  import { go, href, withQuery } from "../../lib/route.svelte.ts";
  import type { Chat } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Icon from "../../ui/Icon.svelte";

  let { workspace: named, chat, onchange }: { workspace: string; chat: Chat; onchange: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, id, changed] = [named, chat.chat, onchange];
  const route = path`workspaces/${workspace}/chats/${id}`;
  const archiving = $derived(chat.archived ? "Restore" : "Archive");
  let title = $state<string>();
  let deleting = $state(false);

  async function change(body: Partial<Chat>) {
    await call("PUT", route, { body });
    changed();
  }

  async function remove() {
    const from = location.hash;
    await call("DELETE", route);
    dropDraft(draftKey(`chats/${workspace}/${id}`));
    tell({ kind: "chat", workspace });
    if (location.hash === from) go(withQuery(href("workspaces", workspace, "assistant")));
  }
</script>

<button id="renameChat" type="button" class="plain quiet" aria-label="Rename" title="Rename" onclick={() => (title = chat.title)}><Icon name="pencil" /></button>
<Action id="archiveChat" class="plain quiet" aria-label={archiving} title={archiving} run={() => change({ archived: !chat.archived })}><Icon name={chat.archived ? "up" : "box"} /></Action>
<button id="deleteChat" type="button" class="plain quiet" aria-label="Delete" title="Delete" onclick={() => (deleting = true)}><Icon name="trash" /></button>

{#if title !== undefined}
  <Dialog title="Rename the chat" verb="Rename" dirty={title !== chat.title} run={() => change({ title: title ?? "" })} onclose={() => (title = undefined)}>
    <label><span>Title</span><input name="title" data-focus required maxlength="80" autocomplete="off" bind:value={title} /></label>
  </Dialog>
{/if}
{#if deleting}
  <Dialog title="Delete this chat?" verb="Delete" danger run={remove} onclose={() => (deleting = false)}>
    <p class="wraps">“{chat.title}” is deleted for good, with the drafts that you have not approved. Its work stops, and its browser closes.</p>
    <p>The flows, schedules, notes and files that it saved stay.</p>
  </Dialog>
{/if}
