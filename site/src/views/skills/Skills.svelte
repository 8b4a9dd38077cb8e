<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import { href, route, withQuery } from "../../lib/route.svelte.ts";
  import { matches } from "../../lib/search.ts";
  import type { Skill, SkillList } from "../../lib/types.ts";
  import Drafts from "../../ui/Drafts.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import EditSkill from "./EditSkill.svelte";
  import SkillDetail from "./SkillDetail.svelte";

  const load = new Load<SkillList>(() => "skills", { on: ({ kind }) => kind === "skills" });
  const all = $derived(load.value?.skills ?? []);
  const chosen = $derived(all.find(({ name }) => name === route.parts[1])?.name);
  /** With no skill it is a new one. */
  let editing = $state.raw<{ skill?: Skill | undefined }>();
</script>

<div class="row">
  <h1 class="grow">Skills</h1>
  <Search name="q" label="Find a skill" />
  <button id="newSkill" type="button" class="primary" onclick={() => (editing = {})}><Icon name="plus" />New skill</button>
</div>
<Drafts of="skills/" onopen={(skill: Skill | undefined) => (editing = { skill })} />
<Loaded {load}>
  {#if all.length === 0}
    <Empty icon="list" title="No skills of your own yet">A skill tells agents how you want a kind of task done. Every agent that connects gets yours beside the built-in ones, and none can change them.</Empty>
  {:else}
    <div class={["split", { chosen }]}>
      <div id="skills" class="card flush lines">
        {#each all.filter(({ name, description }) => matches(name, description)) as { name, description } (name)}
          <a class="item" href={withQuery(href("skills", name))} aria-current={name === chosen}><strong class="clip">{name}</strong><small class="clip">{description}</small></a>
        {:else}
          <p class="quiet">No skill matches.</p>
        {/each}
      </div>
      <div class="stack">
        {#if chosen}
          {#key chosen}<SkillDetail name={chosen} onedit={(skill: Skill) => (editing = { skill })} />{/key}
        {:else}
          <Empty icon="list" title="Pick a skill">Every agent that connects gets these beside the built-in ones.</Empty>
        {/if}
      </div>
    </div>
  {/if}
</Loaded>

{#if editing}<EditSkill skill={editing.skill} onclose={() => (editing = undefined)} />{/if}

<style>
  #skills { overflow: hidden; }
  .item { outline-offset: -2px; }
</style>
