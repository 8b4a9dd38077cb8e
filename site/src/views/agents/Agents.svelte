<script lang="ts">
  import { duration } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import { href } from "../../lib/route.svelte.ts";
  import type { Assistant } from "../../lib/types.ts";
  import Drafts from "../../ui/Drafts.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import NoModel from "../assistant/NoModel.svelte";
  import EditAgent from "./EditAgent.svelte";
  import EditBudgets from "./EditBudgets.svelte";
  import { duties } from "./team.ts";

  // A save is audited, and has no notice of its own.
  const load = new Load<Assistant>(() => "assistant", { on: ({ kind }) => kind === "audit" });
  /** A role, or "budgets". */
  let editing = $state<string>();
  const dialog = { onsave: () => load.refresh(), onclose: () => (editing = undefined) };
</script>

<div class="row single">
  <div class="grow">
    <h1>Agents</h1>
    <p class="quiet">The assistant's team, in every workspace. To teach them a kind of task, write a skill.</p>
  </div>
  <a class="button" href={href("skills")}>Skills</a>
</div>
<Drafts of="agents/" onopen={(_: unknown, what: string) => (editing = what)} />
<Loaded {load}>
  {#snippet children(assistant: Assistant)}
    {const edited = $derived(assistant.default.agents.find(({ role }) => role === editing))}
    <ul id="agents" class="card flush lines">
      {#each assistant.agents as { role, name, model, tools, instructions } (role)}
        {const usual = $derived(assistant.default.agents.find((agent) => agent.role === role))}
        <li id={role} class="row">
          <div class="grow about">
            <div class="row"><h2 class="wraps">{name}</h2><span class="pill quiet">{role}</span></div>
            <p class="quiet">{duties[role]}</p>
          </div>
          <dl class="row single grow">
            <div><dt class="caption">Model</dt><dd class="clip">{model || "The chat's"}</dd></div>
            <div><dt class="caption">Tools</dt><dd class="figures">{tools.length} of {usual?.tools.length}</dd></div>
            <div><dt class="caption">Instructions</dt><dd>{instructions === usual?.instructions ? "Default" : "Your own"}</dd></div>
          </dl>
          <button type="button" class="edit" aria-label="Edit {name}" onclick={() => (editing = role)}>Edit</button>
        </li>
      {/each}
    </ul>
    <section id="budgets" class="card row">
      <div class="grow about">
        <h2>Budgets</h2>
        <p class="quiet">For one answer, task or repair, with all of its agents. Past any of them, it stops and says so.</p>
      </div>
      <dl class="row single grow">
        <div><dt class="caption">Steps</dt><dd class="figures">{assistant.budgets.steps.toLocaleString()}</dd></div>
        <div><dt class="caption">Tokens</dt><dd class="figures">{assistant.budgets.tokens.toLocaleString()}</dd></div>
        <div><dt class="caption">Time</dt><dd class="figures">{duration(assistant.budgets.seconds * 1000)}</dd></div>
      </dl>
      <button type="button" class="edit" aria-label="Edit the budgets" onclick={() => (editing = "budgets")}>Edit</button>
    </section>
    {#if assistant.models.length === 0}<NoModel />{/if}
    {#if edited}<EditAgent {assistant} usual={edited} {...dialog} />{:else if editing}<EditBudgets {assistant} {...dialog} />{/if}
  {/snippet}
</Loaded>

<style>
  section { padding-block: 10px; }
  .about { flex: 3 1 420px; }
  dl { flex: 2 1 240px; }
  dl > div { flex: 1; min-width: min-content; }
  dl > div:first-child { min-width: 0; }
  @media (max-width: 760px) {
    .about { flex-basis: 60%; }
    dl { flex-basis: 100%; order: 1; }
    button { align-self: start; }
  }
</style>
