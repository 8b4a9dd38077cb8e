<script lang="ts">
  import { asText, browserName, duration, stateOf } from "../../lib/format.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Row } from "../../lib/types.ts";
  import Empty from "../../ui/Empty.svelte";
  import Fold from "../../ui/Fold.svelte";
  import Sources from "../../ui/Sources.svelte";
  import Time from "../../ui/Time.svelte";
  import OpenBrowser from "./OpenBrowser.svelte";

  let { row }: { row: Row } = $props();

  const unknown = $derived(stateOf(row) === "unknown");
  const capture = $derived.by(() => {
    if (!row.capture) return "off";
    if (unknown) return "on";
    return row.capturing ? "on, capturing" : "on, with no browser";
  });

  const stored = $derived("sf-capabilities:" + row.key);
  let unfolded = $derived(localStorage.getItem(stored) !== null);

  function remember(open: boolean) {
    unfolded = open;
    if (open) localStorage.setItem(stored, "open");
    else localStorage.removeItem(stored);
  }
</script>

{#if row.browser}
  <div class="pair">
    <section id="workspaceCard" class="card stack">
      <h2>Workspace</h2>
      <dl class="facts">
        <dt class="caption">Browser</dt>
        <dd class="row">{browserName(row.browser)} {row.asked_version ?? "latest"} <Sources of={[row.set_by.browser, row.set_by.version]} /></dd>
        <dt class="caption">Window</dt>
        <dd class="row">{row.window?.replace("x", "×")} <Sources of={[row.set_by.width, row.set_by.height]} /></dd>
        {#if row.insecure}
          <dt class="caption">Insecure</dt>
          <dd class="row">accepts untrusted certificates <Sources of={[row.set_by.insecure]} /></dd>
        {/if}
        {#if row.recording}
          <dt class="caption">Record</dt>
          <dd>on</dd>
        {/if}
        <dt class="caption">Capture</dt>
        <dd>{capture}</dd>
        {#if row.opened_by}
          <dt class="caption">Opened by</dt>
          <dd class="row">{#if row.opened_by.kind === "admin"}a holder of the server's token{:else}{row.opened_by.username}<span class="pill quiet">{row.opened_by.kind}</span>{/if}</dd>
        {/if}
      </dl>
    </section>
    <section id="gridCard" class="card stack">
      <h2>Grid session</h2>
      <dl class="facts">
        <dt class="caption">Browser</dt>
        <dd>{browserName(row.browser)} {row.version}</dd>
        <dt class="caption">Id</dt>
        <dd><code>{row.session_id}</code></dd>
        {#if row.node}
          <dt class="caption">Node</dt>
          <dd><code>{row.node}</code></dd>
        {/if}
        {#if row.started}
          <dt class="caption">Started</dt>
          <dd><Time at={row.started} /></dd>
        {/if}
        {#if row.grid_timeout && (row.live || unknown)}
          <dt class="caption">Timeout</dt>
          <dd>{duration(row.grid_timeout * 1000)} with nothing to do</dd>
        {/if}
        {#if unknown}
          <dt class="caption">State</dt>
          <dd class="warn">unknown: the Grid is not answering</dd>
        {:else if row.ended}
          <dt class="caption">Ended</dt>
          <dd>by {row.ended.by === "admin" ? "an operator" : "its agent"}, <Time at={row.ended.at} /></dd>
        {:else if !row.live}
          <dt class="caption">Ended</dt>
          <dd>after lying idle; it reopens when its agent goes on</dd>
        {:else}
          <dt class="caption">Live view</dt>
          <dd>{#if row.ran?.live_view}<a class="tap" href={href("workspaces", row.key, "live")}>Watch</a>{:else}off{/if}</dd>
        {/if}
      </dl>
    </section>
  </div>
  <Fold id="capabilities" title="Capabilities" count={String(row.sent.length)} bind:open={() => unfolded, remember}>
    <dl class="facts sent">
      {#each row.sent as { key, value, sources } (key)}
        <dt><code>{key}</code></dt>
        <dd class="row"><code>{asText(value)}</code> <Sources of={sources} /></dd>
      {/each}
    </dl>
  </Fold>
{:else}
  <Empty icon="window" title="No browser yet">
    <p>An agent opens one when it needs it. Runs that have browsers of their own are under Runs.</p>
    <OpenBrowser workspace={row.key} session={row.session} />
  </Empty>
{/if}

<style>
  .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 14px; }
  .sent { grid-template-columns: fit-content(50%) minmax(0, 1fr); padding: 0 14px 14px; }
</style>
