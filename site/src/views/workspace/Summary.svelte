<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { stateOf } from "../../lib/format.ts";
  import type { Load } from "../../lib/load.svelte.ts";
  import { announceChanges, toast } from "../../lib/messages.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Row } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import PageLink from "../../ui/PageLink.svelte";
  import State from "../../ui/State.svelte";
  import Time from "../../ui/Time.svelte";
  import Losses from "./Losses.svelte";

  let { name, load }: { name: string; load: Load<Row> } = $props();
  const row = $derived(load.value);
  let asking = $state<"end" | "archive">();
  /** Which session is the main one may change while the question is open. */
  let ending = $state("");

  announceChanges(() => row && `${name} is ${stateOf(row)}`);

  async function change(method: string, route: string) {
    const { note } = await call<{ note?: string }>(method, path`workspaces/${name}/` + route);
    if (note) toast(forPeople(note), true);
    await load.refresh();
  }
</script>

<div id="summary" class="row">
  <div class="grow about">
    <div class="row">
      <h1>{name}</h1>
      {#if row}<State word={stateOf(row)} />{/if}
      {#if row?.control}<span class="pill warn">taken over{row.control.who === "admin" ? "" : ` by ${row.control.who}`}</span>{/if}
      {#if row?.archived}<span class="pill quiet">archived</span>{/if}
    </div>
    <div class="row single quiet line">
      <!-- A person in control moves on without the record of the last page. -->
      {#if row?.url && !row.control}<PageLink url={row.url} /> ·{/if}
      {#if row?.listed}<Time at={row.last_used} />{:else if row}Nobody has used this name, or it has expired.{/if}
    </div>
  </div>
  <a class="button" href="{href('runs')}?workspace={encodeURIComponent(name)}">Runs</a>
  {#if row?.archived}
    <Action id="restore" run={() => change("DELETE", "archived")}>Restore</Action>
  {:else}
    <button id="archive" type="button" disabled={!row?.listed} onclick={() => (asking = "archive")}>Archive</button>
  {/if}
  <button id="endBrowser" type="button" class="danger" disabled={!row?.attached} onclick={() => ([asking, ending] = ["end", row?.session ?? ""])}>End browser</button>
</div>

{#if asking === "end"}
  <Dialog title="End the browser of {name}{row && row.sessions_count > 1 ? ` / ${ending}` : ''}?" verb="End browser" danger height={290} run={() => change("DELETE", path`session?session=${ending}`)} onclose={() => (asking = undefined)}>
    <p>It closes, and whatever an agent or a run is doing in it stops. Files, flows and saved sign-ins stay.</p>
    <Losses workspace={name} session={ending} />
  </Dialog>
{:else if asking === "archive"}
  <Dialog title="Archive {name}?" verb="Archive" height={370} run={() => change("PUT", "archived")} onclose={() => (asking = undefined)}>
    <p>It leaves the list, and its open browsers close: work in them stops, and their downloads and unsaved sign-ins go.</p>
    <p>Files, flows and saved sign-ins stay, and its schedules go on. It comes back when an agent opens a browser in it.</p>
    <Losses workspace={name} />
  </Dialog>
{/if}

<style>
  .about { flex-basis: 320px; }
  .line { min-height: 22px; }
</style>
