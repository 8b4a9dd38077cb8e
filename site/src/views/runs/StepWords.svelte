<script lang="ts">
  import type { StepEntry } from "../../lib/types.ts";
  import { stepInWords } from "./summary.ts";

  let { summary, element }: { summary: string; element?: StepEntry["element"] } = $props();
  const [verb, detail] = $derived(stepInWords(summary, element));
</script>

<span class="wraps" title={summary}><strong>{verb}</strong> {detail}</span>
