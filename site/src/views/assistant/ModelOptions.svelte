<!-- The options of a list of models. The chosen one is listed even if the settings no longer have it. -->
<script lang="ts">
  import type { Assistant } from "../../lib/types.ts";

  let { assistant, chosen }: { assistant: Assistant; chosen: string } = $props();
</script>

{#each assistant.models as { name } (name)}<option value={name}>{name}</option>{/each}
{#if chosen && !assistant.models.some(({ name }) => name === chosen)}<option value={chosen}>{chosen} (no longer there)</option>{/if}
