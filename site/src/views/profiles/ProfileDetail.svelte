<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Profile, ProfileSites } from "../../lib/types.ts";
  import Dialog from "../../ui/Dialog.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Time from "../../ui/Time.svelte";

  let { profile, ondelete }: { profile: Profile; ondelete: () => Promise<void> } = $props();

  // svelte-ignore state_referenced_locally
  const [route, deleted] = [path`profiles/${profile.name}`, ondelete];
  const load = new Load<ProfileSites>(() => route, { on: ({ kind }) => kind === "audit" && !deleting });
  let deleting = $state(false);

  const day = (seconds: number) => new Date(1000 * seconds).toLocaleDateString(undefined, { dateStyle: "medium" });

  function expiryOf({ cookies, expiries }: ProfileSites["sites"][number]): [string, string] {
    const coming = expiries.filter((at) => 1000 * at > Date.now());
    const [first, last, gone] = [coming[0], coming.at(-1), expiries.length - coming.length];
    if (cookies > 0 && gone === cookies) return ["All have expired", "bad"];
    const rest = first && last ? [...new Set([day(first), day(last)])].join(" to ") : "No date is set";
    return gone > 0 ? [`${gone} expired. The rest: ${rest}`, "warn"] : [rest, first ? "ink" : "quiet"];
  }

  async function remove() {
    await call("DELETE", route);
    await deleted();
  }
</script>

<a class="narrow-only tap" href={href("profiles")}><Icon name="back" />All profiles</a>
<article id="profile" class="card stack">
  <div class="row">
    <h2 class="grow wraps">{profile.name}</h2>
    <button id="deleteProfile" type="button" class="danger" onclick={() => (deleting = true)}>Delete</button>
  </div>
  <p class="quiet wraps">Saved {profile.saved_by === "admin" ? "" : `by ${profile.saved_by}, `}<Time at={1000 * profile.saved_at} />.{#if profile.needs} It also holds the sign-ins of {profile.needs.join(", ")}.{/if}</p>
  <Loaded {load}>
    {#snippet children({ sites }: ProfileSites)}
      <div class="card flush">
        <table>
          <thead><tr><th scope="col">Site</th><th scope="col">Cookies</th><th scope="col">Expire</th></tr></thead>
          <tbody>
            {#each sites as site (site.site)}
              {const [text, tone] = $derived(expiryOf(site))}
              <tr><td>{site.site}</td><td class="figures">{site.cookies}</td><td class={tone}>{site.cookies > 0 ? text : "It has only storage"}</td></tr>
            {/each}
          </tbody>
        </table>
      </div>
    {/snippet}
  </Loaded>
  <small>A site may end a sign-in before its cookies expire.</small>
</article>

{#if deleting}
  <Dialog title="Delete the profile {profile.name}?" verb="Delete" danger run={remove} onclose={() => (deleting = false)}>
    <p>Its sign-ins are deleted for good, and a schedule that starts with it fails. Browsers that have it now stay signed in.</p>
  </Dialog>
{/if}
