<script lang="ts">
  import type { RequestDetail } from "../../../lib/types.ts";

  let { request }: { request: RequestDetail } = $props();
</script>

<p><span class="pill {request.failed ? 'bad' : 'good'}">{request.status ?? (request.error || "no answer yet")}</span> <code>{request.method} {request.url}</code></p>
{#each Object.entries({ Request: request.request_headers, Response: request.response_headers }) as [side, headers] (side)}
  <h3 class="caption">{side} headers</h3>
  <pre>{Object.entries(headers).map(([name, value]) => `${name}: ${value}`).join("\n") || "None were captured."}</pre>
{/each}
