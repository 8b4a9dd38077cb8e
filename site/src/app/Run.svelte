<script lang="ts">
  import { localTime, took } from "../lib/format.ts";
  import type { Report } from "../lib/types.ts";
  import RunState from "../ui/RunState.svelte";
  import Outcome from "../views/runs/Outcome.svelte";
  import { linkTo } from "./host.svelte.ts";

  let { report }: { report: Report } = $props();
</script>

<article class="card stack">
  <div class="row">
    <h1><a class="ink" href={linkTo("flow://flows/" + report.flow)}>{report.flow}</a></h1>
    <RunState run={report} />
    <span class="quiet">{[localTime(report.created_at), took(report)].filter(Boolean).join(" · ")}</span>
  </div>
  <Outcome {report} />
</article>
