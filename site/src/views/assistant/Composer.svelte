<!-- Where the operator writes, and picks the chat's model and rights. With no thread, the first message makes the chat. -->
<script lang="ts">
  import { call, newKey, path, reason } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import type { Assistant, Chat } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Access from "./Access.svelte";
  import ModelOptions from "./ModelOptions.svelte";
  import type { Thread } from "./transcript.svelte.ts";

  interface Props {
    workspace: string;
    thread: Thread | undefined;
    assistant: Assistant;
    onsent: (chat: Chat) => void;
    onchange: () => void;
  }

  let { workspace, thread, assistant, onsent, onchange }: Props = $props();

  type Choices = Pick<Chat, "model" | "secrets" | "profiles">;

  // svelte-ignore state_referenced_locally
  const [chats, id, sent, changed] = [path`workspaces/${workspace}/chats`, thread?.chat, onsent, onchange];
  // svelte-ignore state_referenced_locally
  const draft = new Draft<never, Choices & { text: string }>({
    id: `chats/${workspace}/${id ?? ""}`,
    title: `a message to the assistant in ${workspace}`,
    thing: undefined,
    formOf: () => ({ text: "", model: "", secrets: [], profiles: [] }),
  });
  const chosen: Choices = $derived(thread ?? draft.form);
  const model = $derived(chosen.model || (assistant.models[0]?.name ?? ""));
  const rights = $derived(chosen.secrets.length + chosen.profiles.length);
  const working = $derived(thread?.status === "working");
  const touch = matchMedia("(pointer: coarse)").matches;
  let field: HTMLTextAreaElement;
  let [sending, ticking, error] = $state([false, false, ""]);
  /** A chat that was made for a message which then failed. */
  let made: Chat | undefined;
  let suggested = "";
  /** The last text that was tried. Its key makes a second try harmless, if only the answer was lost. */
  let tried = { text: "", key: "" };

  $effect(() => {
    // The last chat's field had the focus.
    if (document.activeElement === document.body && !touch) field.focus({ preventScroll: true });
  });

  export function suggest(text: string): void {
    const typed = draft.form.text.trim();
    draft.form.text = typed && typed !== suggested ? `${typed}\n${text}` : text;
    suggested = text;
    field.focus();
  }

  async function send() {
    const { text, ...body } = draft.form;
    if (sending || working || !text.trim()) return;
    [sending, error] = [true, ""];
    if (tried.text !== text) tried = { text, key: newKey() };
    try {
      if (!id) made = await call<Chat>(made ? "PUT" : "POST", made ? chats + path`/${made.chat}` : chats, { body });
      const chat = await call<Chat>("POST", chats + path`/${id ?? made?.chat ?? ""}/messages`, { body: { text }, key: tried.key });
      tried = { text: "", key: "" };
      draft.end();
      draft.reset(undefined);
      sent(chat);
    } catch (failure) {
      error = reason(failure);
    }
    sending = false;
  }

  async function choose(body: Partial<Choices>) {
    if (id) await call("PUT", chats + path`/${id}`, { body });
    else Object.assign(draft.form, body);
    changed();
  }

  function pick({ currentTarget: list }: { currentTarget: HTMLSelectElement }) {
    error = "";
    choose({ model: list.value }).catch((failure: unknown) => ([error, list.value] = [reason(failure), model]));
  }

  async function stop() {
    await call("POST", chats + path`/${id ?? ""}/stop`);
    changed();
  }

  /** A phone has no Shift, so there Enter makes a new line. */
  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || touch) return;
    event.preventDefault();
    void send();
  }
</script>

<div id="composer" class="stack tight">
  {#if error}<p class="notice bad" role="alert">{error}</p>{/if}
  <div class="box">
    <textarea
      bind:this={field}
      id="message"
      aria-label="Message"
      rows="2"
      placeholder={thread?.status === "asking" ? "Answer above, or write to decline and say why" : "Say what should be done"}
      readonly={sending}
      bind:value={draft.form.text}
      {onkeydown}
    ></textarea>
    <div class="row single">
      <select id="model" aria-label="Model" title="Model" value={model} disabled={working} onchange={pick}><ModelOptions {assistant} chosen={model} /></select>
      <button id="access" type="button" class="plain quiet" title="The secrets and profiles that this chat may use" disabled={working} onclick={() => (ticking = true)}>
        <Icon name="key" size={13} />Access{#if rights > 0}<span class="pill accent figures">{rights}</span>{/if}
      </button>
      <span class="grow"></span>
      {#if thread && thread.context > 0}
        {const share = $derived(Math.min(100, Math.ceil((100 * thread.context_used) / thread.context)))}
        {const said = $derived(`${thread.context_used.toLocaleString()} of ${thread.context.toLocaleString()} tokens`)}
        <span id="context" class="row single" role="meter" aria-label="Context" aria-valuenow={share} aria-valuetext={said} title="Context: {said}. Earlier messages are summarised when it fills.">
          <span class="track"><i class={share > 80 ? "warn" : "accent"} style:width="{share}%"></i></span><small class="figures">{share}%</small>
        </span>
      {/if}
      {#if working}
        <Action id="stop" run={stop}><Icon name="stop" size={13} />Stop</Action>
      {:else}
        <Action id="send" class="primary" disabled={!draft.form.text.trim()} run={send}>Send</Action>
      {/if}
    </div>
  </div>
</div>

{#if ticking}<Access rights={chosen} keySecrets={assistant.key_secrets} save={choose} onclose={() => (ticking = false)} />{/if}

<style>
  #composer { width: 100%; max-width: 780px; margin-inline: auto; padding: 2px 10px 10px; container-type: inline-size; }
  .box { border: 1px solid var(--line); border-radius: 10px; }
  .box:has(textarea:focus-visible) { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
  textarea { display: block; width: 100%; min-height: 52px; max-height: 30dvh; padding: 9px 12px 2px; border: 0; background: none; outline: none; resize: none; field-sizing: content; }
  .box > .row { gap: 2px; padding: 4px 6px 6px; }
  select { flex: 0 1 auto; min-width: 44px; max-width: 12em; padding-inline: 4px; border-color: transparent; color: var(--quiet); text-overflow: ellipsis; field-sizing: content; }
  #access { padding-inline: 6px; font-weight: 400; }
  #context { flex: none; margin-right: 8px; }
  .track { width: 44px; height: 4px; overflow: hidden; border-radius: 2px; background: var(--line); }
  i { display: block; height: 100%; background: currentColor; }
  @container (max-width: 380px) {
    .track { display: none; }
  }
</style>
