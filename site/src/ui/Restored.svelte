<!-- Says that a form starts from a draft. -->
<script lang="ts">
  import Action from "./Action.svelte";
  import Time from "./Time.svelte";

  let { from, discard }: { from: number | undefined; discard: () => unknown } = $props();
</script>

{#if from}
  <div id="restored" class="row">
    <p class="grow"><span class="pill warn">Draft restored</span> <small>last changed <Time at={from} /></small></p>
    <Action class="discard danger" run={discard}>Discard draft</Action>
  </div>
{/if}
