<script lang="ts">
  import { Draft } from "../../lib/draft.svelte.ts";
  import type { Agent, Assistant } from "../../lib/types.ts";
  import EditDialog from "../../ui/EditDialog.svelte";
  import ModelOptions from "../assistant/ModelOptions.svelte";
  import { readTeam, saveTeam } from "./team.ts";

  let { assistant, usual: given, onsave, onclose }: { assistant: Assistant; usual: Agent; onsave: () => Promise<void>; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [thing, usual, saved] = [assistant, given, onsave];
  const agentIn = (team?: Assistant): Agent => structuredClone(team?.agents.find(({ role }) => role === usual.role) ?? usual);
  const draft = new Draft({ id: `agents/${usual.role}`, title: `the ${usual.role}`, thing, formOf: agentIn });
  const titleOf = (tool: string) => thing.titles[tool] ?? tool;

  async function run() {
    const base = draft.base ?? thing;
    await saveTeam(base, { agents: base.agents.map((agent) => (agent.role === usual.role ? draft.form : agent)) });
    await saved();
  }

  function describe(theirs: Assistant): string {
    const { name, model, tools, instructions } = agentIn(theirs);
    return `Name: ${name}\nModel: ${model || "the chat's"}\nIt may: ${tools.map(titleOf).join("; ")}\n\n${instructions}`;
  }
</script>

<EditDialog title="Edit the {usual.role}" noun="team" size="large" merges {draft} read={readTeam} {describe} {run} {onclose}>
  <div class="columns">
    <label><span>Name</span><input name="name" data-focus required maxlength="40" autocomplete="off" bind:value={draft.form.name} /></label>
    <label><span>Model</span><select name="model" bind:value={draft.form.model}><option value="">The chat's</option><ModelOptions {assistant} chosen={draft.form.model} /></select></label>
  </div>
  <label>
    <span>Instructions</span>
    <textarea name="instructions" required rows="9" bind:value={draft.form.instructions}></textarea>
    <small>The rules on secrets, on asking first and on what pages say apply whatever is written here.</small>
  </label>
  <fieldset>
    <legend>It may</legend>
    <div class="tools">
      {#each usual.tools as tool (tool)}<label><input type="checkbox" name="tools" value={tool} bind:group={draft.form.tools} />{titleOf(tool)}</label>{/each}
    </div>
  </fieldset>
  <div><button id="resetAgent" type="button" onclick={() => (draft.form = agentIn())}>Reset to default</button></div>
</EditDialog>

<style>
  .tools { display: grid; grid-template-columns: repeat(auto-fill, minmax(205px, 1fr)); column-gap: 10px; }
  input[type="checkbox"] { flex: none; }
</style>
