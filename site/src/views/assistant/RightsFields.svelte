<!-- The secrets and the profiles that the assistant may use. One that is ticked is listed even if it has gone. -->
<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import type { Profile, Secret } from "../../lib/types.ts";
  import Loaded from "../../ui/Loaded.svelte";

  /** keySecrets hold the models' keys, and are never offered. */
  let { secrets = $bindable(), profiles = $bindable(), keySecrets }: { secrets: string[]; profiles: string[]; keySecrets: string[] } = $props();

  const stored = new Load<{ secrets: Secret[] }>(() => "secrets");
  const saved = new Load<{ profiles: Profile[] }>(() => "profiles");
  const atFirst = { secrets: [...secrets], profiles: [...profiles] };

  function choices(known: [string, string[]][], ticked: string[]): [string, string][] {
    const gone = ticked.filter((name) => !known.some(([other]) => other === name));
    return [...known.map(([name, sites]): [string, string] => [name, sites.join(", ")]), ...gone.map((name): [string, string] => [name, "no longer there"])];
  }

  const toggled = (names: string[], name: string) => (names.includes(name) ? names.filter((other) => other !== name) : [...names, name].sort());
</script>

{#snippet boxes(field: string, all: [string, string][], ticked: string[], toggle: (name: string) => void)}
  <div class="boxes">
    {#each all as [name, about] (name)}
      <label><input type="checkbox" name={field} value={name} checked={ticked.includes(name)} onchange={() => { toggle(name); }} /><span class="clip" title={about}>{name} <small>{about}</small></span></label>
    {:else}
      <small>There are none yet.</small>
    {/each}
  </div>
{/snippet}

<div class="columns">
  <fieldset>
    <legend>Secrets</legend>
    <Loaded load={stored}>
      {#snippet children(all: { secrets: Secret[] })}
        {const offered = $derived(all.secrets.filter(({ name }) => !keySecrets.includes(name)))}
        {@render boxes("secrets", choices(offered.map((one) => [one.name, one.allowed_urls]), atFirst.secrets), secrets, (name) => (secrets = toggled(secrets, name)))}
      {/snippet}
    </Loaded>
  </fieldset>
  <fieldset>
    <legend>Profiles</legend>
    <Loaded load={saved}>
      {#snippet children(all: { profiles: Profile[] })}
        {@render boxes("profiles", choices(all.profiles.map((one) => [one.name, one.sites]), atFirst.profiles), profiles, (name) => (profiles = toggled(profiles, name)))}
      {/snippet}
    </Loaded>
  </fieldset>
</div>

<style>
  .boxes { max-height: 180px; margin-left: -3px; padding-left: 3px; overflow-y: auto; }
  input { flex: none; }
</style>
