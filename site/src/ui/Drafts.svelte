<!-- A view's drafts whose editors are closed. It is the only way to one whose thing has been deleted. -->
<script lang="ts">
  import { beingEdited, draftKey, dropDraft, listDrafts } from "../lib/draftstore.svelte.ts";
  import Action from "./Action.svelte";
  import Time from "./Time.svelte";

  interface Props {
    /** How their ids start. */
    of: string;
    /** It is given the version that the draft started from, and the rest of its id. */
    onopen: (base: never, rest: string) => void;
  }

  let { of, onopen }: Props = $props();
  const drafts = $derived(listDrafts(of).filter(({ key }) => !beingEdited[key]));
</script>

{#each drafts as { key, title, at, base } (key)}
  <div class="card row draft">
    <p class="grow wraps">You have an unsaved draft of {title}. <small><Time {at} /></small></p>
    <button type="button" class="resume" aria-label="Continue the draft of {title}" onclick={() => { onopen(base as never, key.slice(draftKey(of).length)); }}>Continue</button>
    <Action class="discard danger" aria-label="Discard the draft of {title}" run={() => { dropDraft(key); }}>Discard</Action>
  </div>
{/each}

<style>
  .draft { padding: 8px 14px; border-left: 3px solid var(--warn); }
  p { flex-basis: 240px; }
</style>
