<script lang="ts">
  import type { Secret } from "../../lib/types.ts";
  import { forPeople } from "../../lib/words.ts";
  import Uses from "./Uses.svelte";

  /** Without its actions it is an agent's view, which has no uses either. */
  let { secret, onedit, ondelete }: { secret: Secret; onedit?: () => void; ondelete?: () => void } = $props();

  const sources: Partial<Record<string, string>> = { secrets_manager: "Secrets Manager", filesystem: "Directory", config: "Settings" };
</script>

<li class="card secret stack">
  <div class="row">
    <h2 class="wraps">{secret.name}</h2>
    {#if !secret.restricted}
      <span class="pill warn">{secret.refused ? "no site" : "any site"}</span>
    {:else if secret.refused}
      <span class="pill bad">broken</span>
    {/if}
    <span class="grow"></span>
    {#if onedit && secret.source === "secrets_manager"}
      <button type="button" class="edit" aria-label="Edit {secret.name}" onclick={onedit}>Edit</button>
      <button type="button" class="delete danger" aria-label="Delete {secret.name}" onclick={ondelete}>Delete</button>
    {/if}
  </div>
  {#if secret.description}<p class="wraps">{secret.description}</p>{/if}
  {#if secret.refused}<p class="notice warn">{forPeople(secret.refused)}</p>{/if}
  {#each secret.keys_unresolved ?? [] as { key, reason } (key)}<p class="notice warn">{key}: {reason}</p>{/each}
  <dl class="facts">
    <dt>Keys</dt>
    <dd class="row">{#each secret.keys as key (key)}<span class="pill">{key}{secret.unmasked?.includes(key) ? " (not hidden)" : ""}</span>{/each}</dd>
    {#if secret.allowed_urls.length > 0}
      <dt>Typed on</dt>
      <dd>{#each secret.allowed_urls as origin, i (i)}<div>{origin}</div>{/each}</dd>
    {/if}
    <dt>Source</dt>
    <dd>{#each secret.origins as { source, location }, i (i)}<div>{sources[source] ?? source} <small>{location}</small></div>{/each}</dd>
    {#if onedit}
      <dt>Used by</dt>
      <dd>{#if secret.uses.length > 0}<Uses uses={secret.uses} />{:else}<span class="quiet">no flow</span>{/if}</dd>
    {/if}
  </dl>
</li>
