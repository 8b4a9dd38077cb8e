<!-- A run's or a schedule's parameters, on one line. -->
<script lang="ts">
  import { asText, count } from "../lib/format.ts";

  let { values = {} }: { values: Record<string, unknown> | undefined } = $props();

  function briefly(value: unknown): string {
    if (Array.isArray(value)) return count(value.length, "item");
    const lines = asText(value).trim().split("\n");
    return lines.length > 1 ? count(lines.length, "line") : lines.join().slice(0, 60);
  }

  const text = $derived(Object.entries(values).map(([name, value]) => `${name}: ${briefly(value)}`).join(" · "));
</script>

{#if text}<small class="params clip" title={text}>{text}</small>{/if}
