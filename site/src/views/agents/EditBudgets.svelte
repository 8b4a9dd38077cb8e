<script lang="ts">
  import { Draft } from "../../lib/draft.svelte.ts";
  import type { Assistant } from "../../lib/types.ts";
  import EditDialog from "../../ui/EditDialog.svelte";
  import { readTeam, saveTeam } from "./team.ts";

  let { assistant, onsave, onclose }: { assistant: Assistant; onsave: () => Promise<void>; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [thing, saved] = [assistant, onsave];
  const budgetsIn = (team?: Assistant) => ({ ...(team ?? thing.default).budgets });
  const draft = new Draft({ id: "agents/budgets", title: "the budgets", thing, formOf: budgetsIn });

  async function run() {
    await saveTeam(draft.base ?? thing, { budgets: draft.form });
    await saved();
  }

  const describe = ({ budgets }: Assistant) => `Steps: ${budgets.steps}\nTokens: ${budgets.tokens}\nSeconds: ${budgets.seconds}`;
</script>

<EditDialog title="Edit the budgets" noun="team" merges {draft} read={readTeam} {describe} {run} {onclose}>
  <label><span>Steps <small>each reply of a model is one</small></span><input name="steps" data-focus type="number" required min="1" max="1000" bind:value={draft.form.steps} /></label>
  <label><span>Tokens <small>sent and received</small></span><input name="tokens" type="number" required min="1000" max="100000000" bind:value={draft.form.tokens} /></label>
  <label><span>Time <small>in seconds</small></span><input name="seconds" type="number" required min="1" max="21600" bind:value={draft.form.seconds} /></label>
  <div><button id="resetBudgets" type="button" onclick={() => (draft.form = budgetsIn())}>Reset to default</button></div>
</EditDialog>
