<script lang="ts">
  import { call, isConflict, newKey, path } from "../../../lib/api.ts";
  import { Draft } from "../../../lib/draft.svelte.ts";
  import { asText } from "../../../lib/format.ts";
  import { fieldsOf, valuesOf } from "../../../lib/params.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Flow, Summary } from "../../../lib/types.ts";
  import { checkedName } from "../../../lib/words.ts";
  import BrowserField from "../../../ui/BrowserField.svelte";
  import DeviceField from "../../../ui/DeviceField.svelte";
  import Dialog from "../../../ui/Dialog.svelte";
  import ParamFields from "../../../ui/ParamFields.svelte";
  import ProfileField from "../../../ui/ProfileField.svelte";
  import Restored from "../../../ui/Restored.svelte";
  import WorkspaceNames from "../../../ui/WorkspaceNames.svelte";
  import { findFlow } from "./find.ts";

  interface Props {
    /** For global, it asks where. */
    workspace: string;
    flow: Flow;
    /** What the form starts with, and why it is shown. */
    earlier?: { params: Record<string, unknown>; profile: string; why: string };
    onclose: () => void;
  }

  let { workspace: named, flow: given, earlier: from, onclose }: Props = $props();

  // svelte-ignore state_referenced_locally
  const [library, opened, earlier] = [named, given, from];
  /** The version that runs, which a push does not change. */
  let flow = $state.raw(opened);
  const fields = $derived(fieldsOf(flow.parameters));
  const draft = new Draft({
    id: `runs/${library}/${opened.name}`,
    title: `a run of ${opened.name}`,
    thing: undefined,
    formOf: (): { texts: Partial<Record<string, string>>; browser: string; device: string; profile: string; workspace: string } => ({
      texts: Object.fromEntries(Object.entries(earlier?.params ?? {}).map(([name, value]) => [name, asText(value)])),
      browser: "",
      device: "",
      profile: earlier?.profile ?? "",
      workspace: "",
    }),
  });
  const key = newKey();
  let here = true;

  $effect(() => () => {
    here = false;
  });

  async function run() {
    const workspace = library === "global" ? checkedName(draft.form.workspace, "workspace") : library;
    const body = { params: valuesOf(fields, draft.form.texts), browser: draft.form.browser || null, device: draft.form.device || null, profile: draft.form.profile, revision: flow.revision };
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
  {#if earlier}<p class="notice warn">{earlier.why}</p>{/if}
  <p class="quiet">It runs in a clean browser of its own, and leaves the workspace's alone.</p>
  {#if library === "global"}
    <label><span>In the workspace</span><input name="workspace" data-focus required list="runIn" autocapitalize="off" bind:value={draft.form.workspace} /></label>
    <WorkspaceNames id="runIn" typed={draft.form.workspace} />
  {/if}
  <ParamFields {fields} bind:texts={draft.form.texts} />
  <div class="columns">
    <BrowserField bind:value={draft.form.browser} />
    <DeviceField bind:value={draft.form.device} />
  </div>
  <ProfileField bind:value={draft.form.profile} />
  {#if flow !== opened}
    <h3 class="caption">Their version</h3>
    <pre id="theirs">{flow.yaml}</pre>
  {/if}
</Dialog>
