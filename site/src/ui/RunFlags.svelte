<!-- What a run's status alone would hide. -->
<script lang="ts">
  import { count, failuresOf } from "../lib/format.ts";
  import type { Summary } from "../lib/types.ts";

  let { run }: { run: Summary } = $props();
</script>

{#if failuresOf(run)}<span class="pill warn failures">{failuresOf(run)}</span>{/if}
{#if run.warnings}<span class="pill warn warnings">{count(run.warnings, "warning")}</span>{/if}
