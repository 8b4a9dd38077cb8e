<!-- A value that is not shown again. Only its own button closes it. -->
<script lang="ts">
  import { toast } from "../lib/messages.svelte.ts";
  import type { Once } from "../lib/once.ts";
  import Action from "./Action.svelte";
  import Modal from "./Modal.svelte";

  let { once, ondone }: { once: Once; ondone: () => void } = $props();
  let nudged = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(once.value);
    toast("Copied.");
  }
</script>

<Modal label={once.title} size="medium" onclose={() => (nudged = true)}>
  <div class="stack body">
    <h2 class="wraps">{once.title}</h2>
    <pre id={once.id}>{once.value}</pre>
    <p><strong class={{ warn: nudged }}>Copy it now: it is not shown again.</strong> {once.advice}</p>
    <div class="row">
      {#if isSecureContext}<Action class="primary" run={copy}>Copy</Action>{/if}
      <Action class="done" run={ondone}>I have saved it</Action>
    </div>
  </div>
</Modal>

<style>
  .body { padding: 16px 18px; overflow-y: auto; }
  h2 { font-size: 1.1rem; }
  pre { user-select: all; }
</style>
