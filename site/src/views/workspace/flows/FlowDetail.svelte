<script lang="ts">
  import { call, isConflict, path } from "../../../lib/api.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Flow } from "../../../lib/types.ts";
  import Action from "../../../ui/Action.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import Icon from "../../../ui/Icon.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import WorkspaceNames from "../../../ui/WorkspaceNames.svelte";
  import ScheduleFlow from "../../schedules/ScheduleFlow.svelte";
  import DeleteFlow from "./DeleteFlow.svelte";
  import EditFlow from "./EditFlow.svelte";
  import { findFlow } from "./find.ts";
  import Outline from "./Outline.svelte";
  import Revisions from "./Revisions.svelte";
  import RunFlow from "./RunFlow.svelte";

  let { workspace, name }: { workspace: string; name: string } = $props();

  // svelte-ignore state_referenced_locally
  const route = path`workspaces/${workspace}/flows/${name}`;
  const inGlobal = $derived(workspace === "global");
  const list = $derived(href("workspaces", workspace, "flows"));
  /** A question is about the version that was shown when it was put. */
  let asking = $state.raw<{ to: "run" | "schedule" | "move" | "delete" | "revert"; flow: Flow }>();
  let editing = $state.raw<Flow>();
  let destination = $state("");
  let here = true;

  const load = new Load<Flow>(() => route, {
    on: (notice) => notice.kind === "flows" && (notice.workspace === workspace || notice.workspace === "global") && asking?.to !== "delete" && asking?.to !== "move",
  });

  $effect(() => () => {
    here = false;
  });

  let gone = false;

  function leave() {
    gone = true;
    tell({ kind: "flows", workspace });
    if (here) go(list);
  }

  /** The flow is not read again while it may be going, so it is when it has stayed. */
  function onclose() {
    if (!gone && asking?.to !== "run") load.soon();
    asking = undefined;
  }

  async function move({ name, shared, revision }: Flow, to: string, breakSchedules: boolean) {
    const from = workspace;
    try {
      await call("POST", route + "/move", { body: { to, shared, revision, break_schedules: breakSchedules } });
    } catch (error) {
      if (!isConflict(error)) throw error;
      const [now, there] = await Promise.all([findFlow(from, name), findFlow(to, name)]);
      if (now?.revision !== revision || now.shared !== shared) throw new Error("Nothing was moved: someone has changed this flow since it was shown. Press Cancel, and look at it again.", { cause: error });
      if (!there || there.shared === shared) throw error;
      throw new Error(`Nothing was moved: ${shared ? to : "the shared library"} has another flow of this name. Delete one of the two first.`, { cause: error });
    }
    leave();
  }
</script>

<a class="narrow-only tap" href={list}><Icon name="back" />All flows</a>
<Loaded {load}>
  {#snippet children(flow: Flow)}
    <article id="flow" class="card stack">
      <div class="row">
        <h2 class="grow row title"><span class="wraps">{flow.name}</span>{#if flow.shared}<span class="pill quiet"><Icon name="globe" size={12} />shared</span>{/if}</h2>
        <button id="runFlow" type="button" class="primary" onclick={() => (asking = { to: "run", flow })}><Icon name="play" />Run</button>
        <button id="scheduleFlow" type="button" onclick={() => (asking = { to: "schedule", flow })}><Icon name="clock" />Schedule</button>
        <Action id="editFlow" run={async () => (editing = await call<Flow>("GET", route))}>Edit</Action>
        {#if flow.revisions.length > 1}<button id="revisions" type="button" onclick={() => (asking = { to: "revert", flow })}>Revisions</button>{/if}
        <button id="moveFlow" type="button" onclick={() => (asking = { to: "move", flow })}>{flow.shared ? "Unshare" : "Share"}</button>
        <button id="deleteFlow" type="button" class="danger" onclick={() => (asking = { to: "delete", flow })}>Delete</button>
      </div>
      {#if flow.saved_by}<small id="savedBy" class="wraps">Written by {flow.saved_by}</small>{/if}
      <Outline {flow} />
    </article>
  {/snippet}
</Loaded>

{#if asking}
  {const { flow } = $derived(asking)}
  {#if asking.to === "run"}
    <RunFlow {workspace} {flow} {onclose} />
  {:else if asking.to === "schedule"}
    <ScheduleFlow workspace={inGlobal ? "" : workspace} flow={flow.name} {onclose} />
  {:else if asking.to === "revert"}
    <Revisions {workspace} {flow} {onclose} />
  {:else if asking.to === "delete"}
    <DeleteFlow {workspace} {flow} ondone={leave} {onclose} />
  {:else}
    {const to = $derived(flow.shared ? (inGlobal ? destination.trim() : workspace) : "global")}
    <Dialog title="{flow.shared ? 'Unshare' : 'Share'} {name}?" verb="Move" run={(breakSchedules: boolean) => move(flow, to, breakSchedules)} {onclose}>
      <p>{flow.shared ? "It leaves the global library, and other workspaces lose it." : "It moves to the global library, where every workspace can run it and only you can change it."}{flow.revisions.length > 1 ? " Its earlier revisions are deleted." : ""}</p>
      {#if flow.saved_by}<p class="notice warn">{flow.saved_by} wrote it. By moving it you answer for its steps, which may then run with anyone's sign-ins.</p>{/if}
      {#if inGlobal}
        <label><span>Move it to the workspace</span><input data-focus required list="destinations" bind:value={destination} /></label>
        <WorkspaceNames id="destinations" typed={destination} />
      {/if}
    </Dialog>
  {/if}
{/if}
{#if editing}<EditFlow {workspace} flow={editing} onclose={() => (editing = undefined)} />{/if}

<style>
  .title { flex-basis: 220px; font-size: 1.15rem; }
</style>
