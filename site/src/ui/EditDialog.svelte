<!-- The dialog of a draft. If someone else changed the thing first, it shows their version and lets the operator choose. -->
<script lang="ts" generics="Thing extends { revision?: string; shared?: boolean; saved_by?: string }, Form extends object">
  import { type Snippet, tick } from "svelte";
  import { isConflict } from "../lib/api.ts";
  import type { Draft } from "../lib/draft.svelte.ts";
  import Action from "./Action.svelte";
  import Dialog from "./Dialog.svelte";
  import Restored from "./Restored.svelte";

  interface Props {
    title: string;
    verb?: string;
    size?: "small" | "medium" | "large";
    height?: number;
    /** Saves the draft. Its argument is the operator's word that schedules may break. */
    run: (breakSchedules: boolean) => Promise<void>;
    onclose: () => void;
    draft: Draft<Thing, Form>;
    /** Such as "flow". */
    noun: string;
    /** Reads what now has the draft's name, if anything has. */
    read: () => Promise<Thing | undefined>;
    describe: (thing: Thing) => string;
    /** Set if the form has several fields, of which a conflict keeps those that were changed. */
    merges?: boolean;
    children: Snippet;
  }

  let { draft: given, noun, read, describe, merges = false, verb = "Save", run, children, ...rest }: Props = $props();

  // A save may end after the dialog has gone.
  // svelte-ignore state_referenced_locally
  const draft = given;
  let panel = $state<HTMLElement>();

  async function save(breakSchedules: boolean) {
    const { base, expected } = draft;
    try {
      await run(breakSchedules);
    } catch (error) {
      if (!isConflict(error)) throw error;
      const theirs = await read();
      if (theirs && !base) throw new Error(`Nothing was saved: there is already a ${noun} of that name. Choose another name, or edit that one.`, { cause: error });
      if (theirs?.revision === expected?.revision && theirs?.shared === expected?.shared) throw error;
      draft.rebase(theirs);
      await tick();
      if (!panel) throw new Error(`Nothing was saved: someone changed this ${noun} first. Your draft is kept.`, { cause: error });
      // Out of the fields, a second Enter cannot make the choice unseen.
      setTimeout(() => {
        panel?.focus({ preventScroll: true });
        panel?.scrollIntoView({ block: "nearest" });
      });
      return false;
    }
    draft.end();
    return true;
  }

  async function startAgain() {
    draft.reset(draft.base && ((await read()) ?? draft.base));
  }
</script>

<Dialog {...rest} verb={{ changed: "Save mine", deleted: "Bring it back", none: verb }[draft.conflict ?? "none"]} dirty={draft.dirty} run={save} oncancel={() => { draft.end(); }}>
  <Restored from={draft.restoredFrom} discard={startAgain} />
  {#key draft.replaced}{@render children()}{/key}
  {#if draft.conflict}
    <section bind:this={panel} id="conflict" class="stack tight" tabindex="-1" aria-label="Conflict">
      {#if draft.conflict === "changed" && draft.base}
        <p class="notice warn" role="alert">
          Nothing was saved: {draft.base.saved_by ?? "someone"} changed this {noun} while you edited it. {merges ? "The form now has their version with your changes over it." : "Saving yours replaces theirs."}
        </p>
        <div class="row">
          <h3 class="caption grow">Their version</h3>
          <Action id="useTheirs" run={startAgain}>Discard mine and use theirs</Action>
        </div>
        <pre id="theirs">{describe(draft.base)}</pre>
      {:else}
        <p class="notice warn" role="alert">Nothing was saved: someone deleted or moved this {noun} while you edited it. Bring it back as you have it here, or press Cancel to let it go.</p>
      {/if}
    </section>
  {/if}
</Dialog>

<style>
  section { scroll-margin: 16px; }
</style>
