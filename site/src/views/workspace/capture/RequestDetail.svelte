<script lang="ts">
  import { call, path } from "../../../lib/api.ts";
  import { bytes } from "../../../lib/format.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import type { RequestDetail } from "../../../lib/types.ts";
  import Action from "../../../ui/Action.svelte";
  import Loaded from "../../../ui/Loaded.svelte";
  import Sheet from "../../../ui/Sheet.svelte";
  import Headers from "./Headers.svelte";

  interface Body {
    text: string | null;
    size: number;
    truncated: boolean;
  }

  let { workspace, id, onclose }: { workspace: string; id: string; onclose: () => void } = $props();

  const route = $derived(path`workspaces/${workspace}/network/${id}`);
  const load = new Load<RequestDetail>(() => route);
  let body = $state.raw<Body>();
</script>

<Sheet title="Request {id}" {onclose}>
  <Loaded {load}>
    {#snippet children(request: RequestDetail)}
      <Headers {request} />
      <h3 class="caption">Response body</h3>
      {#if body}
        <pre id="body">{body.text ?? `${bytes(body.size)} that are not text.`}{body.truncated ? "…" : ""}</pre>
      {:else}
        <div><Action id="readBody" run={async () => (body = await call<Body>("POST", route + "/body"))}>Ask the browser for it</Action></div>
      {/if}
    {/snippet}
  </Loaded>
</Sheet>
