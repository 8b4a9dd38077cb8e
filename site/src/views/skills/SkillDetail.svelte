<script lang="ts">
  import { call, deleteAsShown, path } from "../../lib/api.ts";
  import { tell } from "../../lib/live.svelte.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import Markdown from "../../lib/Markdown.svelte";
  import { href } from "../../lib/route.svelte.ts";
  import type { Skill } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Dialog from "../../ui/Dialog.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Time from "../../ui/Time.svelte";

  let { name, onedit }: { name: string; onedit: (skill: Skill) => void } = $props();

  // svelte-ignore state_referenced_locally
  const route = path`skills/${name}`;
  /** The revision that was shown when the question was put. */
  let deleting = $state<string>();
  const load = new Load<Skill>(() => route, { on: ({ kind }) => kind === "skills" });

  async function remove(revision: string) {
    await deleteAsShown(route, "skill", { revision });
    tell({ kind: "skills" });
  }
</script>

<a class="narrow-only tap" href={href("skills")}><Icon name="back" />All skills</a>
<Loaded {load}>
  {#snippet children(skill: Skill)}
    <article id="skill" class="card stack">
      <header class="stack tight">
        <div class="row">
          <h2 class="grow wraps">{skill.name}</h2>
          <Action id="editSkill" run={async () => { onedit(await call<Skill>("GET", route)); }}>Edit</Action>
          <button id="deleteSkill" type="button" class="danger" onclick={() => (deleting = skill.revision)}>Delete</button>
        </div>
        <p class="wraps">{skill.description}</p>
        <small class="wraps">Written by {skill.saved_by}, <Time at={skill.saved} /></small>
      </header>
      <Markdown text={skill.text} level={3} />
    </article>
  {/snippet}
</Loaded>

{#if deleting}
  {const revision = $derived(deleting)}
  <Dialog title="Delete {name}?" verb="Delete" danger run={() => remove(revision)} onclose={() => (deleting = undefined)}>
    <p>Agents no longer get it. This cannot be undone.</p>
  </Dialog>
{/if}

<style>
  header { padding-bottom: 12px; border-bottom: 1px solid var(--line); }
  h2 { flex-basis: 160px; font-size: 1.15rem; }
</style>
