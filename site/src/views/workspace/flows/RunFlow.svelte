<script lang="ts">
  import { call, isConflict, newKey, path } from "../../../lib/api.ts";
  import { Draft } from "../../../lib/draft.svelte.ts";
  import { fieldsOf, valuesOf } from "../../../lib/params.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Flow, Summary } from "../../../lib/types.ts";
  import BrowserField from "../../../ui/BrowserField.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import ParamFields from "../../../ui/ParamFields.svelte";
  import Restored from "../../../ui/Restored.svelte";
  import { findFlow } from "./find.ts";

  let { workspace: named, flow: given, onclose }: { workspace: string; flow: Flow; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, opened] = [named, given];
  /** The version that runs, which a push does not change. */
  let flow = $state.raw(opened);
  const fields = $derived(fieldsOf(flow.parameters));
  const draft = new Draft({
    id: `runs/${workspace}/${opened.name}`,
    title: `a run of ${opened.name}`,
    thing: undefined,
    formOf: (): { texts: Partial<Record<string, string>>; browser: string } => ({ texts: {}, browser: "" }),
  });
  const key = newKey();
  let here = true;

  $effect(() => () => {
    here = false;
  });

  async function run() {
    const body = { params: valuesOf(fields, draft.form.texts), browser: draft.form.browser || null, revision: flow.revision };
    try {
      const started = await call<Summary>("POST", path`workspaces/${workspace}/flows/${flow.name}/runs`, { body, key });
      draft.end();
      if (here) go(href("runs", workspace, started.run));
    } catch (error) {
      const now = isConflict(error) && (await findFlow(workspace, flow.name));
      if (now === undefined) throw new Error("Nothing ran: someone has deleted or moved this flow.", { cause: error });
      if (!now || now.revision === flow.revision) throw error;
      flow = now;
      throw new Error(`Nothing ran: ${now.saved_by ?? "someone"} has changed this flow since it was shown. Read their version before you run it.`, { cause: error });
    }
  }
</script>

<Dialog title="Run {flow.name}" verb={flow === opened ? "Run" : "Run their version"} dirty={draft.dirty} {run} oncancel={() => { draft.end(); }} {onclose}>
  <Restored from={draft.restoredFrom} discard={() => { draft.reset(undefined); }} />
  <p class="quiet">It runs in a clean browser of its own, and leaves the workspace's alone.</p>
  <ParamFields {fields} bind:texts={draft.form.texts} />
  <BrowserField bind:value={draft.form.browser} />
  {#if flow !== opened}
    <h3 class="caption">Their version</h3>
    <pre id="theirs">{flow.yaml}</pre>
  {/if}
</Dialog>
