<!-- Suggestions for a field that names a workspace. -->
<script lang="ts">
  import { path } from "../lib/api.ts";
  import { Load } from "../lib/load.svelte.ts";

  let { id, typed }: { id: string; typed: string } = $props();
  const found = new Load<{ names: string[] }>(() => path`workspace-names?q=${typed}`);
</script>

<datalist {id}>
  {#each found.value?.names ?? [] as name (name)}<option value={name}></option>{/each}
</datalist>
