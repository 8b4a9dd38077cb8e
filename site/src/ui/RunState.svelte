<script lang="ts">
  import type { Summary } from "../lib/types.ts";
  import RunFlags from "./RunFlags.svelte";
  import State from "./State.svelte";

  let { run }: { run: Summary } = $props();
</script>

<State word={run.status} />
<RunFlags {run} />
