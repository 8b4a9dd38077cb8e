<!-- A button, and its form, that opens a browser of the operator's own and shows it. -->
<script lang="ts">
  import { wholeAddress } from "../../lib/address.ts";
  import { call, path, Refusal } from "../../lib/api.ts";
  import { tell } from "../../lib/live.svelte.ts";
  import { go, href, withQuery } from "../../lib/route.svelte.ts";
  import BrowserField from "../../ui/BrowserField.svelte";
  import DeviceField from "../../ui/DeviceField.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import ProfileField from "../../ui/ProfileField.svelte";

  let { workspace: named, session: shown }: { workspace: string; session: string } = $props();

  // The work may end after this has given way to the browser.
  // svelte-ignore state_referenced_locally
  const [workspace, session] = [named, shown];
  /** A cold server may take longer to find a machine than one request lasts. */
  const mostAttempts = 6;
  const form = $state({ url: "", browser: "", device: "", profile: "", capture: false });
  let asking = $state(false);
  let attempts = $state(0);

  async function open(): Promise<{ session: string }> {
    attempts++;
    try {
      return await call("POST", path`workspaces/${workspace}/browser`, { body: { ...form, url: wholeAddress(form.url), browser: form.browser || null } });
    } catch (error) {
      if (!(error instanceof Refusal && [429, 503].includes(error.status) && asking && attempts < mostAttempts)) throw error;
      await new Promise((resume) => setTimeout(resume, 2000));
      return open();
    }
  }

  async function run() {
    const from = location.hash;
    const opened = await open().finally(() => (attempts = 0));
    tell({ kind: "session", workspace });
    if (location.hash === from) go(withQuery(href("workspaces", workspace, "live"), opened.session === session ? {} : { session: opened.session }));
  }
</script>

<div><button id="openBrowser" type="button" class="primary" onclick={() => (asking = true)}>Open a browser</button></div>
{#if asking}
  <Dialog title="Open a browser" verb={attempts > 0 ? "Starting…" : "Open"} size="medium" {run} onclose={() => (asking = false)}>
    <label><span>Address</span><input name="url" data-focus inputmode="url" placeholder="shop.example.com" autocapitalize="off" autocomplete="off" bind:value={form.url} /></label>
    <div class="columns">
      <BrowserField bind:value={form.browser} />
      <DeviceField bind:value={form.device} />
    </div>
    <ProfileField bind:value={form.profile} />
    <label><input name="capture" type="checkbox" bind:checked={form.capture} />Keep its console and network</label>
    {#if attempts > 1}<p class="quiet" role="status">No browser is free yet. Still trying.</p>{/if}
  </Dialog>
{/if}
