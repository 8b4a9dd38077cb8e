<!-- Where a flow gets a value that the journal did not keep: a secret that is there, or a new one. -->
<script lang="ts">
  import type { Needs, Secret } from "../../../lib/types.ts";
  import type { Choice } from "./steps.ts";

  /** A value is known if the operator marked it, and the journal has it. */
  let { need, known, secrets, choice = $bindable() }: { need: Needs["secrets"][number]; known: boolean; secrets: Secret[]; choice: Choice } = $props();

  const usable = $derived(secrets.filter(({ restricted, allowed_urls }) => !restricted || (allowed_urls.includes(need.origin) && allowed_urls.includes(need.top))).flatMap(({ name, keys }) => keys.map((key) => ({ name, key }))));
</script>

<div class="columns">
  {#if usable.length > 0}
    <label>
      <span>Take it from</span>
      <select name="stored-{need.label}" bind:value={choice.stored}>
        <option value="">A new secret</option>
        {#each usable as one, i (i)}<option value={JSON.stringify(one)}>{one.name}: {one.key}</option>{/each}
      </select>
    </label>
  {/if}
  {#if !choice.stored}
    <label>
      <span>{need.kind === "code" ? "The authenticator's setup key" : known ? "Its value" : `Type the ${need.kind} again`}</span>
      <input name="value-{need.label}" type="password" required autocomplete="new-password" bind:value={choice.value} />
    </label>
    <label><span>The secret's name</span><input name="secret-{need.label}" required maxlength="64" autocapitalize="off" autocomplete="off" bind:value={choice.name} /></label>
  {/if}
</div>
{#if !choice.stored}<small class="wraps">It is never shown again, and is typed only on {need.origin}{need.top === need.origin ? "" : ` and ${need.top}`}.</small>{/if}
