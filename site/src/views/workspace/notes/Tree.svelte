<script lang="ts">
  import Icon from "../../../ui/Icon.svelte";
  import { type Branch, keyOf } from "./tree.ts";

  let { root, chosen, linkTo }: { root: Branch; chosen: string; linkTo: (path: string) => string } = $props();
  const folded = $state<Record<string, boolean>>({});
</script>

{#snippet level(branches: Branch[])}
  <ul>
    {#each branches as { path, label, note, children } (keyOf(path))}
      {const shut = $derived(folded["/" + keyOf(path)] ?? false)}
      <li>
        <div class="row single">
          {#if children.length > 0}
            <button type="button" class="plain" aria-label="Notes in {label}" aria-expanded={!shut} onclick={() => (folded["/" + keyOf(path)] = !shut)}><Icon name={shut ? "next" : "below"} /></button>
          {:else}
            <span class="leaf quiet"><Icon name="file" /></span>
          {/if}
          <a class={["item grow", { folder: !note }]} href={linkTo(path)} title={label} aria-current={keyOf(path) === keyOf(chosen)}><span class="clip">{label}</span></a>
        </div>
        {#if children.length > 0 && !shut}{@render level(children)}{/if}
      </li>
    {/each}
  </ul>
{/snippet}

<nav id="noteTree" class="card" aria-label="Notes">{@render level(root.children)}</nav>

<style>
  nav { padding: 6px; }
  li ul { padding-left: 14px; }
  .row { gap: 0; }
  button { padding: 0; }
  .leaf { display: grid; flex: none; place-items: center; width: var(--control); }
  .item { display: flex; align-items: center; padding: 0 8px; border-radius: 4px; outline-offset: -2px; }
  .folder { font-weight: 600; }
</style>
