<script lang="ts">
  import { call, reason, Refusal } from "../lib/api.ts";
  import { session } from "../lib/session.svelte.ts";
  import type { Provider, Site } from "../lib/types.ts";
  import logo from "../logo.svg";

  let { provider, refusal = "" }: { provider: Provider | undefined; refusal: string | undefined } = $props();

  let typed = $state("");
  let error = $derived(session.lapsed ? "The server no longer takes your token. Sign in again to go on." : refusal);
  let busy = $state(false);

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const token = typed.trim().replace(/^Bearer\s+/i, "");
    try {
      session.enter(token, await call<Site>("GET", "site", { token }));
    } catch (failure) {
      const wrong = !(failure instanceof Refusal) || failure.status === 401;
      error = wrong ? "That is not the admin token. The token that agents use does not work here." : reason(failure);
    }
    busy = false;
  }

  async function goToProvider(to: Provider) {
    // Providers refuse to be framed.
    if (window.top !== window) return open("?sign-in" + location.hash, "_blank", "noopener");
    return (await import("../lib/oidc.ts")).begin(to).catch((failure: unknown) => (error = reason(failure)));
  }
</script>

<div class="row"><img src={logo} alt="" width="32" height="32" /><h1>Selenium Flow</h1></div>
<form id="loginForm" class="card stack" {onsubmit}>
  {#if provider}
    <button id="oidcSignIn" type="button" class="primary" onclick={() => goToProvider(provider)}><span class="clip">Sign in with {new URL(provider.issuer).host}</span></button>
  {/if}
  <label>
    <span>Admin token</span>
    <input id="token" type="password" autocomplete="current-password" required bind:value={typed} {@attach (field: HTMLElement) => { field.focus(); }} />
    <small>Whoever started or deployed this server was shown how to get it.</small>
  </label>
  {#if error}<p class="notice bad" role="alert">{error}</p>{/if}
  <button type="submit" class={{ primary: !provider }} aria-disabled={busy || undefined}>Sign in</button>
</form>
