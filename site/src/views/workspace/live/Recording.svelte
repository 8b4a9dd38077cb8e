<!-- The steps of a recording as they appear, and the ways on from there. -->
<script lang="ts">
  import { path } from "../../../lib/api.ts";
  import { count } from "../../../lib/format.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import type { Journal } from "../../../lib/types.ts";
  import type { Watch } from "../../../lib/watch.svelte.ts";
  import { forPeople } from "../../../lib/words.ts";
  import Action from "../../../ui/Action.svelte";
  import Icon from "../../../ui/Icon.svelte";
  import { type RecordedStep, stepsOf } from "../journal/steps.ts";
  import { wordsFor } from "../journal/words.ts";

  interface Props {
    workspace: string;
    session: string;
    watch: Watch;
    /** The last entry that is not of this recording. */
    after: number;
    /** Shows only the last step. */
    brief: boolean;
    picking: boolean;
    onsave: (steps: RecordedStep[]) => void;
  }

  let { workspace, session, watch, after, brief, picking = $bindable(), onsave }: Props = $props();

  const load = new Load<Journal>(() => path`workspaces/${workspace}/journal?session=${session}`, { on: (notice) => notice.kind === "session" && notice.workspace === workspace });
  const steps = $derived(stepsOf((load.value?.entries ?? []).filter(({ n, by }) => n > after && by)));
  const recording = $derived(watch.held?.control.recording ?? false);

  async function save() {
    await watch.settled();
    await load.refresh();
    onsave(steps);
  }

  const keepLastInView = (list: HTMLElement) => {
    if (steps.length > 0) list.scrollTop = list.scrollHeight;
  };
</script>

<section id="recording" class={["stack tight", brief ? "brief" : "card"]} aria-label="Recorded steps">
  {#if !brief}<h2 class="row">Recorded<span class="quiet figures">{count(steps.length, "step")}</span></h2>{/if}
  {#if load.error}<p class="notice bad" role="alert">{load.error}</p>{/if}
  {#if steps.length === 0}
    <p class="quiet">Do the chore in the page. Each step appears here.</p>
  {:else}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <ol tabindex={brief ? undefined : 0} aria-label="Steps" {@attach keepLastInView}>
      {#each steps as { entry }, i (entry.n)}
        {const [verb, detail] = $derived(wordsFor(entry))}
        <li hidden={brief && i < steps.length - 1}>
          <span class="quiet figures">{i + 1}</span>
          <span class={brief ? "clip" : "wraps"}><strong class={{ bad: !entry.ok }}>{verb}</strong> {detail} {#if entry.error}<small class="bad">{forPeople(entry.error)}</small>{/if}</span>
        </li>
      {/each}
    </ol>
  {/if}
  <div class="row single ways">
    <button id="pickList" type="button" aria-pressed={picking && recording} disabled={!recording} onclick={() => (picking = !picking)}><Icon name="list" />Pick a list</button>
    <Action id="saveAsFlow" class="primary" disabled={steps.length === 0} run={save}>Save as flow</Action>
  </div>
</section>

<style>
  .brief { flex: none; padding: 8px 10px; border-top: 1px solid var(--line); }
  ol { max-height: max(200px, 100dvh - 380px); overflow-y: auto; }
  li { display: grid; grid-template-columns: 1.6em minmax(0, 1fr); gap: 6px; padding-block: 4px; }
  .ways > :global(*) { flex: 1; }
</style>
