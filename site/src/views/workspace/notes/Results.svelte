<script lang="ts">
  import { path } from "../../../lib/api.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { searched } from "../../../lib/search.ts";
  import type { NoteListing } from "../../../lib/types.ts";
  import Loaded from "../../../ui/Loaded.svelte";
  import { keyOf } from "./tree.ts";

  let { workspace, chosen, linkTo }: { workspace: string; chosen: string; linkTo: (path: string) => string } = $props();

  const load = new Load<NoteListing>(() => path`workspaces/${workspace}/notes?limit=50&q=${searched()}`, {
    on: (notice) => notice.kind === "notes" && notice.workspace === workspace,
  });
</script>

<div class="stack">
  <Loaded {load}>
    {#snippet children({ count, notes }: NoteListing)}
      <div id="noteResults" class="card flush lines">
        {#each notes as { name, excerpt } (name)}
          <a class="item wraps" href={linkTo(name)} aria-current={keyOf(name) === keyOf(chosen)}><strong>{name}</strong><br /><small>{excerpt}</small></a>
        {:else}
          <p class="quiet">No note matches.</p>
        {/each}
        {#if count > notes.length}<p class="quiet">These are the best {notes.length} of {count}.</p>{/if}
      </div>
    {/snippet}
  </Loaded>
</div>

<style>
  #noteResults { overflow: hidden; }
  .item { outline-offset: -2px; }
</style>
