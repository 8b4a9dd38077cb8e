<script lang="ts">
  import { bytes, clock, duration } from "../../../lib/format.ts";
  import type { ConsoleEntry, Request } from "../../../lib/types.ts";

  let { entries, requests, linkTo }: { entries: ConsoleEntry[]; requests: Request[]; linkTo: (id: string) => string | undefined } = $props();
</script>

<ul id="captured" class="card flush lines">
  {#each entries as entry (entry.seq)}
    <li class="line">
      <code class="quiet figures">{clock(entry.at)}</code>
      <span class="pill {({ error: 'bad', warn: 'warn' })[entry.level] ?? 'quiet'}">{entry.level}</span>
      <code class="text grow">{entry.text}</code>
      <small class="clip source wide-only" title={entry.source.url}>{entry.source.url.split("/").at(-1)}{entry.source.line ? `:${entry.source.line}` : ""}</small>
    </li>
  {/each}
  {#each requests as request (request.id)}
    <li class="request">
      <a class="item line" href={linkTo(request.id)}>
        <code class="quiet figures wide-only">{clock(request.at)}</code>
        <span class="pill figures {request.failed ? 'bad' : 'quiet'}">{request.status ?? (request.failed ? "failed" : "…")}</span>
        <code class="clip grow">{request.method} {request.url}</code>
        <small class="figures wide-only">{request.type}{request.status === null || request.took_ms === null || request.error ? "" : ` · ${bytes(request.size)}`}{request.took_ms === null ? "" : ` · ${duration(request.took_ms)}`}</small>
      </a>
    </li>
  {/each}
</ul>

<style>
  li { content-visibility: auto; contain-intrinsic-size: auto 34px; }
  .line { display: flex; align-items: baseline; gap: 10px; padding: 6px 14px; outline-offset: -2px; }
  a.line { align-items: center; }
  .pill { justify-content: center; min-width: 3.6em; }
  .request { padding: 0; }
  .text { white-space: pre-wrap; }
  .source { max-width: 20%; }
</style>
