<!-- One browser's tabs, address and picture, and the buttons that take it, record in it and hand it back. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import { call, path, reason } from "../../../lib/api.ts";
  import { announceChanges } from "../../../lib/messages.svelte.ts";
  import type { Journal, PickedList } from "../../../lib/types.ts";
  import { Watch } from "../../../lib/watch.svelte.ts";
  import Action from "../../../ui/Action.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import Modal from "../../../ui/Modal.svelte";
  import AddressBar from "./AddressBar.svelte";
  import Chooser from "./Chooser.svelte";
  import PageDialog from "./PageDialog.svelte";
  import PickList from "./PickList.svelte";
  import Recording from "./Recording.svelte";
  import SaveFlow from "../journal/SaveFlow.svelte";
  import type { RecordedStep } from "../journal/steps.ts";
  import SaveSignIn from "./SaveSignIn.svelte";
  import Screen from "./Screen.svelte";
  import TabStrip from "./TabStrip.svelte";

  let { workspace, session }: { workspace: string; session: string } = $props();

  // svelte-ignore state_referenced_locally
  const watch = new Watch(workspace, session);
  const phone = new MediaQuery("max-width: 640px");
  let visibilityState = $state(document.visibilityState);
  let screen = $state<{ focus: () => void }>();
  let pasting = $state<string>();
  let savingSignIn = $state(false);
  let toSave = $state.raw<RecordedStep[]>();
  let picking = $state(false);
  let picked = $state.raw<{ at: { x: number; y: number }; list: PickedList }>();
  /** The journal's last entry before Record was first pressed here. */
  let recordedAfter = $state<number>();

  const shown = $derived(watch.scene?.tabs.find((tab) => tab.id === watch.scene?.shown));
  const other = $derived(watch.scene?.control?.mine === false ? watch.scene.control.who : undefined);
  const recording = $derived(watch.held?.control.recording ?? false);
  const [status, tone] = $derived.by(() => {
    if (recording) return ["You have control, and are recording", "bad"];
    if (watch.held) return watch.active ? ["You have control", "warn"] : ["Waiting for the agent to finish", "warn"];
    return other ? [`${other === "admin" ? "Another operator" : other} has control`, "warn"] : ["Watching", "good"];
  });
  announceChanges(() => status);

  $effect(() => {
    const hidden = visibilityState !== "visible";
    const leaving = new AbortController();
    untrack(() => {
      watch.setAway(hidden);
      if (!hidden) void watch.follow(leaving.signal);
    });
    return () => {
      leaving.abort();
    };
  });

  $effect(() => () => {
    watch.leave();
  });

  /** The focus goes to the page first, since a dialog gives it back to what had it. */
  function fromPage(work: () => unknown) {
    return () => {
      screen?.focus();
      return work();
    };
  }

  async function toggleRecord() {
    const last = recordedAfter ?? (await call<Journal>("GET", path`workspaces/${workspace}/journal?last=1&session=${session}`)).entries[0]?.n ?? 0;
    if (!watch.held) await watch.take();
    await watch.record(!recording);
    [recordedAfter, picking] = [last, false];
  }

  async function pick(at: { x: number; y: number }) {
    try {
      picked = { at, list: await watch.pick(at) };
      [picking, watch.refusal] = [false, ""];
    } catch (error) {
      watch.refusal = reason(error);
    }
  }
</script>

<svelte:document bind:visibilityState />
<svelte:window onpagehide={() => watch.handBack()} />

{#snippet browser()}
  <div id="live" class={["browser", { held: watch.held }]}>
    <div class="bar row">
      <span id="liveStatus" class="pill dot {tone}">{status}</span>
      <span class="grow"></span>
      {#if watch.held}<Action id="handBack" class="primary last" run={() => watch.finish()}>Hand back</Action>{/if}
      <div class="row tools">
        <Action id="record" aria-pressed={recording} disabled={watch.held ? !watch.active : !watch.scene || Boolean(other)} title="Keep your clicks and typing as steps of a flow, but for passwords, codes and cards" run={fromPage(toggleRecord)}>
          <span class="bad" aria-hidden="true">{recording ? "■" : "●"}</span>{recording ? "Stop" : "Record"}
        </Action>
        {#if watch.held}
          <button id="paste" type="button" disabled={!watch.active} onclick={fromPage(() => (pasting = ""))}>Paste</button>
          <button id="saveSignIn" type="button" disabled={!watch.active} onclick={fromPage(() => (savingSignIn = true))}>Save this sign-in</button>
        {:else}
          <Action id="takeControl" class="primary" disabled={!watch.scene || Boolean(other)} run={() => watch.take()}>Take control</Action>
        {/if}
      </div>
    </div>
    <TabStrip {watch} />
    <AddressBar {watch} url={shown?.url ?? ""} ongo={() => screen?.focus()} />
    {#if watch.error}<p class="notice bad" role="alert">{watch.error}</p>{/if}
    {#if watch.refusal}<p id="refusal" class="notice bad" role="alert">{watch.refusal}</p>{/if}
    {#if watch.lapsed}<p id="lapsed" class="notice warn" role="alert">You no longer have control. It holds for {watch.awayMinutes} minutes while this tab is hidden, and less if your connection drops.</p>{/if}
    {#if picking && recording}<p class="notice accent" role="status">Click any row of the table or list that you want.</p>{/if}
    {#if typeof watch.held?.dialog === "string"}<PageDialog text={watch.held.dialog} {watch} />{/if}
    <Screen bind:this={screen} {watch} title={shown?.title ?? ""} url={shown?.url ?? ""} onpick={picking && recording ? pick : undefined} />
    {#if watch.active}<small class="wide-only away">Control holds for {watch.awayMinutes} minutes if you switch tabs, say to fetch a code.</small>{/if}
  </div>
{/snippet}

{#snippet steps()}
  {#if recordedAfter !== undefined}<Recording {workspace} {session} {watch} after={recordedAfter} brief={phone.current && Boolean(watch.held)} bind:picking onsave={(recorded: RecordedStep[]) => (toSave = recorded)} />{/if}
{/snippet}

{#if phone.current && watch.held}
  <Modal label="Control of {workspace}" size="screen" onclose={() => watch.finish()}>{@render browser()}{@render steps()}</Modal>
{:else}
  <div class={["desk", { withSteps: recordedAfter !== undefined }]}>
    <div class="card flush">{@render browser()}</div>
    {@render steps()}
  </div>
{/if}

<!-- Out here it outlasts a turn of the phone, and the end of control. -->
{#if toSave}<SaveFlow {workspace} {session} steps={toSave} onclose={() => (toSave = undefined)} />{/if}

{#if watch.held}
  {#if watch.chooser}<Chooser {watch} chooser={watch.chooser} />{/if}
  {#if picked}<PickList {watch} {...picked} onclose={() => (picked = undefined)} />{/if}
  {#if savingSignIn}<SaveSignIn {workspace} {session} viewer={watch.viewer} url={shown?.url ?? ""} onclose={() => (savingSignIn = false)} />{/if}
  {#if pasting !== undefined}
    <Dialog title="Paste into the page" verb="Paste" dirty={pasting !== ""} run={() => watch.paste(pasting ?? "")} onclose={() => (pasting = undefined)}>
      <label>
        <span>Text</span>
        <textarea data-focus required rows="3" maxlength="10000" autocomplete="off" autocapitalize="off" spellcheck="false" bind:value={pasting}></textarea>
        <small>It goes where the page's cursor is. The agent can read it, unless the field is for a password, a code or a card.</small>
      </label>
    </Dialog>
  {/if}
{/if}

<style>
  .desk { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; align-items: start; }
  .browser { display: flex; flex: 1; flex-direction: column; min-height: 0; overflow: hidden; border-radius: var(--radius); }
  .card:has(.held) { border-color: var(--warn); }
  .bar { padding: 8px 10px; }
  .notice { margin: 0 10px 8px; }
  .away { padding: 0 10px 8px; }
  @media (min-width: 641px) {
    .bar :global(.last) { order: 1; }
  }
  @media (min-width: 961px) {
    .withSteps { grid-template-columns: minmax(0, 1fr) 300px; }
  }
  @media (max-width: 640px) {
    .bar { column-gap: 4px; }
    .pill { flex: 0 1 auto; max-width: 64%; }
    .held .tools { flex-basis: 100%; }
    .held .tools > :global(*) { flex: auto; }
  }
</style>
