<script lang="ts">
  import { call, path } from "../../lib/api.ts";
  import { Draft } from "../../lib/draft.svelte.ts";
  import type { Setting, Settings } from "../../lib/types.ts";
  import EditDialog from "../../ui/EditDialog.svelte";

  let { setting, onsave, onclose }: { setting: Setting; onsave: () => Promise<void>; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [thing, saved] = [setting, onsave];
  const { key, doc } = thing;
  const draft = new Draft({ id: "settings/" + key, title: `the setting ${key}`, thing, formOf: (one) => ({ value: one?.value ?? "" }) });

  async function read() {
    return (await call<Settings>("GET", "settings")).sections.flatMap(({ settings }) => settings).find((one) => one.key === key);
  }

  async function run() {
    await call("PUT", path`settings/${key}`, { body: { value: draft.form.value, revision: draft.base?.revision } });
    await saved();
  }
</script>

<EditDialog title="Change {key}" noun="setting" {draft} {read} describe={({ value, source }: Setting) => (value ?? "unset") + (source === "site" ? "" : ", as deployed")} {run} {onclose}>
  <label>
    <span>{doc}</span>
    <input name="value" data-focus autocapitalize="off" bind:value={draft.form.value} />
    <small>{key.endsWith("_hosts") ? "Put commas between hosts. " : ""}Leave it empty to return to the deployed value.</small>
  </label>
</EditDialog>
