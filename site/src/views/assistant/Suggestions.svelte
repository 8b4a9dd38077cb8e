<script lang="ts">
  import Icon from "../../ui/Icon.svelte";

  let { onpick }: { onpick: (text: string) => void } = $props();

  const suggestions = [
    "Download last month's invoices from shop.example.com, and do that on the 1st of each month",
    "Read the prices on example.com/products into a table every morning",
    "Which flows and schedules does this workspace have?",
    "Find out why the last run failed",
  ];
</script>

<div id="suggestions" class="stack tight">
  <h3>What should be done?</h3>
  <p class="quiet">The assistant works in a browser that you can watch and take over. What worked can become a flow and a schedule, which need no model.</p>
  {#each suggestions as text (text)}<button type="button" onclick={() => { onpick(text); }}><span class="grow">{text}</span><Icon name="next" size={12} /></button>{/each}
</div>

<style>
  div { max-width: 520px; margin: 3vh auto 0; }
  h3 { font-size: 1.2rem; }
  p { margin-bottom: 8px; }
  button { padding-block: 6px; font-weight: 400; text-align: left; white-space: normal; }
</style>
