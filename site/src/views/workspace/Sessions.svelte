<!-- The chips that pick one of a workspace's sessions. -->
<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { count } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import { href, withQuery } from "../../lib/route.svelte.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Losses from "./Losses.svelte";

  interface Member {
    name: string;
    main: boolean;
    attached: boolean;
    controlled: boolean;
  }

  let { workspace: named, chosen, tab }: { workspace: string; chosen: string; tab: string } = $props();

  // svelte-ignore state_referenced_locally
  const workspace = named;
  const load = new Load<{ members: Member[] }>(() => path`workspaces/${workspace}/members`, {
    on: (notice) => notice.kind === "session" && notice.workspace === workspace,
  });
  const members = $derived(load.value?.members ?? []);
  const open = $derived(members.filter((member) => member.attached));
  let asking = $state(false);

  async function endAll() {
    const { ended } = await call<{ ended: number }>("POST", path`workspaces/${workspace}/end-all`);
    toast(`Ended ${count(ended, "browser")}.`);
    await load.refresh();
  }
</script>

<nav id="sessions" class="row" aria-label="Sessions">
  {#each members as { name, main, attached, controlled } (name)}
    <a class="button" href={withQuery(href("workspaces", workspace, tab), { session: name })} aria-current={name === chosen}>
      <i class={controlled ? "warn" : attached ? "good" : "quiet"} role="img" aria-label={controlled ? "taken over" : attached ? "open" : "idle"}></i>
      <span class="clip">{name}</span>
      {#if main}<small>main</small>{/if}
    </a>
  {/each}
  <button id="endAll" type="button" class="plain danger" disabled={open.length === 0} onclick={() => (asking = true)}>End all</button>
</nav>

{#if asking}
  <Dialog title="End every browser of {workspace}?" verb="End {count(open.length, 'browser')}" danger height={420} run={endAll} onclose={() => (asking = false)}>
    <p>They close, and whatever agents or runs are doing in them stops. Files, flows and saved sign-ins stay.</p>
    <Losses {workspace} />
  </Dialog>
{/if}

<style>
  a { max-width: 100%; border-radius: 22px; }
  a[aria-current="true"] { border-color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent); }
  i { flex: none; width: 7px; height: 7px; border-radius: 50%; background: currentColor; }
</style>
