<!-- Suggestions for a field that names a workspace. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { path } from "../lib/api.ts";
  import { Load } from "../lib/load.svelte.ts";

  let { id, typed }: { id: string; typed: string } = $props();
  /** What was typed at the last pause. */
  let sought = $state(untrack(() => typed));
  const found = new Load<{ names: string[] }>(() => path`workspace-names?q=${sought}`);

  $effect(() => {
    const text = typed;
    const pause = setTimeout(() => (sought = text), 200);
    return () => {
      clearTimeout(pause);
    };
  });
</script>

<datalist {id}>
  {#each found.value?.names ?? [] as name (name)}<option value={name}></option>{/each}
</datalist>
