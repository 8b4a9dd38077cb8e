<script lang="ts">
  import { call, find, path } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import { tell } from "../../lib/live.svelte.ts";
  import { toast } from "../../lib/messages.svelte.ts";
  import { go, href } from "../../lib/route.svelte.ts";
  import type { Skill } from "../../lib/types.ts";
  import { FieldError } from "../../lib/words.ts";
  import EditDialog from "../../ui/EditDialog.svelte";
  import MarkdownField from "../../ui/MarkdownField.svelte";

  /** With no skill it makes a new one. */
  let { skill, onclose }: { skill: Skill | undefined; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const thing = skill;
  const draft = new Draft({
    id: `skills/${thing?.name ?? ""}`,
    title: thing ? `the skill ${thing.name}` : "a new skill",
    thing,
    formOf: (one) => ({ name: one?.name ?? "", description: one?.description ?? "", text: one?.text ?? "" }),
  });
  const route = () => path`skills/${draft.form.name.trim()}`;

  async function run() {
    const [{ name, description, text }, shownAt] = [draft.form, location.hash];
    // With a dot or a slash, the address could lead to another route.
    if (!/^[\w -]+$/.test(name.trim())) throw new FieldError("name", "A name has only letters from a to z, digits, spaces and hyphens.");
    const saved = await call<Skill>("PUT", route(), { body: { description, text, revision: draft.expected?.revision } });
    toast(`Saved ${saved.name}.`);
    tell({ kind: "skills" });
    if (location.hash === shownAt) go(href("skills", saved.name));
  }
</script>

<EditDialog title={thing ? `Edit ${thing.name}` : "New skill"} noun="skill" size="large" merges {draft} read={() => find<Skill>(route())} describe={(theirs: Skill) => `${theirs.description}\n\n${theirs.text}`} {run} {onclose}>
  {#if !thing}
    <label><span>Name</span><input name="name" data-focus required maxlength="64" placeholder="refund-policy" autocapitalize="off" autocomplete="off" bind:value={draft.form.name} /></label>
  {/if}
  <label>
    <span>Description</span>
    <input name="description" required placeholder="How we refund an order. Read it before any refund." autocomplete="off" bind:value={draft.form.description} />
    <small>An agent decides by this whether to read the rest. Agents of every workspace can read both.</small>
  </label>
  <MarkdownField bind:text={draft.form.text} focus={Boolean(thing)} placeholder="1. Find the order by its number." />
</EditDialog>
