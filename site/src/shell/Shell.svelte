<script lang="ts">
  import { dropAllDrafts, listDrafts } from "../lib/draftstore.svelte.ts";
  import { live, stayConnected } from "../lib/live.svelte.ts";
  import { href, route } from "../lib/route.svelte.ts";
  import { session } from "../lib/session.svelte.ts";
  import type { Site } from "../lib/types.ts";
  import logo from "../logo.svg";
  import Dialog from "../ui/Dialog.svelte";
  import Empty from "../ui/Empty.svelte";
  import Icon from "../ui/Icon.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import Overview from "../views/overview/Overview.svelte";
  import Board from "../views/runs/Board.svelte";
  import Workspace from "../views/workspace/Workspace.svelte";
  import { theme, themes } from "./theme.svelte.ts";

  let { site }: { site: Site } = $props();

  const view = $derived(route.parts[0] ?? "workspaces");
  const workspace = $derived(view === "workspaces" ? route.parts[1] : undefined);
  const tabs = $derived(
    ["Workspaces", "Runs", "Schedules", "Secrets", "Profiles", "Agents", "Skills", "Keys", "Audit", "Grid", "Settings"].map((label, i) => ({
      id: "top" + label,
      label,
      href: i === 0 ? href() : href(label.toLowerCase()),
      selected: view === label.toLowerCase(),
    })),
  );
  const current = $derived(tabs.find((tab) => tab.selected));
  const connection = $derived({ connecting: ["Connecting", "quiet"], open: ["Live", "good"], dropped: ["Reconnecting", "warn"] }[live.state]);

  // The console's frame mounts once, and is then only hidden.
  let consoleSeen = $state(false);
  $effect(() => {
    if (view === "grid") consoleSeen = true;
  });

  $effect(() => {
    const leaving = new AbortController();
    live.state = "connecting";
    void stayConnected(leaving.signal);
    return () => {
      leaving.abort();
    };
  });

  let signingOut = $state(false);

  function signOut() {
    dropAllDrafts();
    session.leave();
    return Promise.resolve();
  }

  let main: HTMLElement;
  const place = $derived(`${view}/${workspace ?? ""}`);
  $effect(() => {
    // What had the focus may have gone with the last view.
    if (place && document.activeElement === document.body) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
</script>

<svelte:head><title>{workspace ?? current?.label ?? "Not found"} · Selenium Flow</title></svelte:head>

<header>
  <a class="brand row single ink tap" href={href()} title="Version {site.version}"><img src={logo} alt="" width="22" height="22" /><span>Selenium Flow</span></a>
  <nav><Tabs label="Sections" {tabs} panel="view" /></nav>
  <div class="row single tools">
    <span id="connection" class="pill dot {connection[1]}" role="status">{connection[0]}</span>
    <select id="theme" aria-label="Theme" bind:value={theme.name}>
      {#each Object.entries(themes) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
    {#if session.token}
      <button id="signOut" type="button" class="plain" aria-label="Sign out" title="Sign out {site.who}" onclick={() => (listDrafts().length > 0 ? (signingOut = true) : signOut())}><Icon name="out" /></button>
    {/if}
  </div>
</header>

<main bind:this={main} tabindex="-1">
  <div id="view" class="stack" role="tabpanel" aria-labelledby={current?.id}>
    {#if workspace}
      <!-- Nothing of one workspace or session, be it a read or a dialog, outlives the visit to it. -->
      {#key `${workspace}?${route.query.session ?? ""}`}<Workspace name={workspace} />{/key}
    {:else if view === "workspaces"}
      <Overview {site} />
    {:else if view === "runs"}
      <Board />
    {:else if view === "schedules"}
      <Lazy code={() => import("../views/schedules/Schedules.svelte")} props={{}} />
    {:else if view === "secrets"}
      <Lazy code={() => import("../views/secrets/Secrets.svelte")} props={{}} />
    {:else if view === "profiles"}
      <Lazy code={() => import("../views/profiles/Profiles.svelte")} props={{}} />
    {:else if view === "agents"}
      <Lazy code={() => import("../views/agents/Agents.svelte")} props={{}} />
    {:else if view === "skills"}
      <Lazy code={() => import("../views/skills/Skills.svelte")} props={{}} />
    {:else if view === "keys"}
      <Lazy code={() => import("../views/keys/Keys.svelte")} props={{}} />
    {:else if view === "audit"}
      <Lazy code={() => import("../views/Audit.svelte")} props={{}} />
    {:else if view === "grid"}
      <Lazy code={() => import("../views/Grid.svelte")} props={{}} />
    {:else if view === "settings"}
      <Lazy code={() => import("../views/settings/Settings.svelte")} props={{}} />
    {:else}
      <Empty icon="window" title="There is no such page"><p><a class="tap" href={href()}>Go to the workspaces</a></p></Empty>
    {/if}
    {#if site.console_url && consoleSeen}
      <iframe title="Grid console" src={site.console_url} hidden={view !== "grid"} referrerpolicy="no-referrer"></iframe>
    {/if}
  </div>
</main>

{#if signingOut}
  <Dialog title="Sign out?" verb="Sign out" danger run={signOut} onclose={() => (signingOut = false)}>
    <p class="wraps">Your unsaved drafts are discarded: {listDrafts().map(({ title }) => title).join("; ")}.</p>
  </Dialog>
{/if}

<style>
  header { display: flex; align-items: center; gap: 0 16px; padding: 0 max(16px, 50% - 640px); border-bottom: 1px solid var(--line); background: var(--surface); }
  .brand { flex: none; font-weight: 650; text-decoration: none; }
  nav { flex: 1; min-width: 0; }
  select { field-sizing: content; max-width: 11em; text-overflow: ellipsis; border-color: transparent; color: var(--quiet); }
  main { padding: 20px max(16px, 50% - 640px) 48px; }
  iframe { width: 100%; height: 70vh; border: 1px solid var(--line); border-radius: var(--radius); }
  @media (max-width: 1240px) {
    header { flex-wrap: wrap; justify-content: space-between; gap: 0; }
    nav { flex-basis: 100%; order: 1; margin: 0 -12px; }
    .tools { gap: 0; }
  }
  @media (max-width: 420px) {
    .brand span { position: absolute; clip-path: inset(50%); }
  }
</style>
