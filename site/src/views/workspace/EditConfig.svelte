<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import type { Config } from "../../lib/types.ts";
  import EditDialog from "../../ui/EditDialog.svelte";
  import Editor from "../../ui/Editor.svelte";

  let { workspace, config, onsave, onclose }: { workspace: string; config: Config; onsave: () => Promise<void>; onclose: () => void } = $props();

  const starter = `flows:
  # A shared flow is offered if it has every tag of any row. [] offers none.
  global:
    - billing, stable
`;
  // svelte-ignore state_referenced_locally
  const [route, saved] = [path`workspaces/${workspace}/config`, onsave];
  // svelte-ignore state_referenced_locally
  const draft = new Draft({ id: `configs/${workspace}/`, title: `the config of ${workspace}`, thing: config, formOf: (one) => ({ text: one?.kept ? one.text : starter }) });

  async function run(breakSchedules: boolean) {
    await call("PUT", route, { body: { text: draft.form.text, revision: draft.base?.revision, break_schedules: breakSchedules } });
    await saved();
  }
</script>

<EditDialog title="Edit the config of {workspace}" noun="config" size="medium" {draft} read={() => call<Config>("GET", route)} describe={(theirs: Config) => theirs.text || "They removed the config."} {run} {onclose}>
  <Editor label="The config's YAML" initial={draft.form.text} onchange={(text: string) => (draft.form.text = text)} />
</EditDialog>
