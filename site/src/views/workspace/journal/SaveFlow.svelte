<!-- Makes a flow of recorded steps: which of them, what varies, and where each secret comes from. -->
<script lang="ts">
  import { call, isConflict, path, reason } from "../../../lib/api.ts";
  import { asText } from "../../../lib/format.ts";
  import { tell } from "../../../lib/live.svelte.ts";
  import { Load } from "../../../lib/load.svelte.ts";
  import { toast } from "../../../lib/messages.svelte.ts";
  import { go, href } from "../../../lib/route.svelte.ts";
  import type { Needs, Secret } from "../../../lib/types.ts";
  import { checkedName, FieldError, forPeople } from "../../../lib/words.ts";
  import Dialog from "../../../ui/Dialog.svelte";
  import { findFlow } from "../flows/find.ts";
  import SecretChoice from "./SecretChoice.svelte";
  import { type Choice, parameterNameFor, type RecordedStep, typedIn } from "./steps.ts";
  import { wordsFor } from "./words.ts";

  let { workspace: named, session: shown, steps: given, onclose }: { workspace: string; session: string; steps: RecordedStep[]; onclose: () => void } = $props();

  // svelte-ignore state_referenced_locally
  const [workspace, session, steps] = [named, shown, given];
  const routeTo = (end: string) => path`workspaces/${workspace}/journal/${end}?session=${session}`;
  const rows = $state(steps.map((step) => ({ ...step, kept: step.entry.ok, varies: false, hidden: false, parameter: parameterNameFor(step.entry) })));
  const entries = $derived(rows.filter((row) => row.kept).flatMap((row) => row.entries));
  const hidden = $derived(rows.filter((row) => row.kept && row.hidden).flatMap((row) => row.entries));
  const stored = new Load<{ secrets: Secret[] }>(() => (hidden.length > 0 || steps.some(({ entry }) => entry.withheld) ? "secrets" : ""));
  let name = $state("");
  let description = $state("");
  let needs = $state.raw<Needs["secrets"]>([]);
  /** By the entry in which each was typed, which outlasts a change to the steps. */
  const choices = $state<Record<string, Choice>>({});
  const keyOf = ({ entry, field }: Needs["secrets"][number]) => `${entry} ${field}`;

  async function readNeeds(signal?: AbortSignal) {
    const { secrets } = await call<Needs>("POST", routeTo("needs"), { body: { entries, hidden }, ...(signal && { signal }) });
    for (const need of secrets) {
      const host = URL.parse(need.origin)?.hostname.replace(/^www\./, "") ?? "site";
      const marked = rows.find((row) => row.hidden && row.entries.includes(need.entry));
      const suffix = marked ? "-" + parameterNameFor(marked.entry) : need.label === "password" ? "" : "-" + need.label;
      choices[keyOf(need)] ??= { stored: "", name: host + suffix, value: asText(marked?.entry.args?.text) };
    }
    needs = secrets;
  }

  $effect(() => {
    const changed = new AbortController();
    // The save asks again, and says what is wrong.
    readNeeds(changed.signal).catch(() => undefined);
    return () => {
      changed.abort();
    };
  });

  /** A secret that has been made becomes the choice, so that another try does not make it twice. */
  async function secretFor(need: Needs["secrets"][number]): Promise<unknown> {
    const choice = choices[keyOf(need)];
    if (!choice || !(choice.stored || choice.value)) throw new FieldError(`value-${need.label}`, `The flow needs this ${need.kind}.`);
    if (!choice.stored) {
      const [secret, key] = [checkedName(choice.name, `secret-${need.label}`), need.kind === "code" ? "totp" : need.kind];
      try {
        await call("PUT", path`secrets/${secret}`, { body: { create: true, allowed_urls: [...new Set([need.origin, need.top])], keys: { [key]: choice.value } } });
      } catch (error) {
        throw isConflict(error) ? new FieldError(`secret-${need.label}`, "There is already a secret of that name.", { cause: error }) : new FieldError(`value-${need.label}`, reason(error), { cause: error });
      }
      await stored.refresh();
      Object.assign(choice, { stored: JSON.stringify({ name: secret, key }), value: "" });
    }
    return JSON.parse(choice.stored);
  }

  function tickAll(kept: boolean) {
    for (const row of rows) row.kept = kept && row.entry.ok;
  }

  function parametersOf(): Record<string, number> {
    const varying = rows.filter((row) => row.kept && row.varies);
    for (const [i, { parameter, entry }] of varying.entries()) {
      if (!/^[A-Za-z_][\w-]*$/.test(parameter)) throw new FieldError(`parameter-${entry.n}`, "Use one word, of letters, digits and underscores.");
      if (varying.slice(0, i).some((other) => other.parameter === parameter)) throw new FieldError(`parameter-${entry.n}`, "Another parameter has that name.");
    }
    return Object.fromEntries(varying.map(({ parameter, entry }) => [parameter, entry.n]));
  }

  async function run() {
    const [flow, parameters, from] = [checkedName(name), parametersOf(), location.hash];
    if (await findFlow(workspace, flow)) throw new FieldError("name", "There is already a flow of that name.");
    await readNeeds();
    const secrets: Record<string, unknown> = {};
    for (const need of needs) secrets[need.label] = await secretFor(need);
    const { check } = await call<{ check: string[] }>("POST", routeTo("flow"), { body: { name: flow, description, entries, hidden, parameters, secrets } });
    toast([`Saved ${flow}. Press Run to try it.`, ...check.map(forPeople)].join(" "), false, check.length > 0);
    tell({ kind: "flows", workspace });
    if (location.hash === from) go(href("workspaces", workspace, "flows", flow));
  }
</script>

<Dialog title="Save as flow" verb="Save" size="large" dirty={name !== "" || rows.some((row) => row.varies || row.hidden)} {run} {onclose}>
  <div class="columns">
    <label><span>Name</span><input name="name" data-focus required maxlength="64" placeholder="daily-orders" autocapitalize="off" autocomplete="off" bind:value={name} /></label>
    <label><span>What it does <small>optional</small></span><input name="description" maxlength="200" autocomplete="off" bind:value={description} /></label>
  </div>
  <div class="row">
    <p class="quiet grow step">Untick a step that was a slip. A parameter can have another value at each run, and a secret is left out of the flow's text.</p>
    {#if rows.length > 8}<button type="button" onclick={() => { tickAll(entries.length === 0); }}>{entries.length > 0 ? "Untick all" : "Tick all"}</button>{/if}
  </div>
  <ol id="chosenSteps" class="card flush lines">
    {#each rows as row (row.entry.n)}
      {const [verb, detail] = $derived(wordsFor(row.entry))}
      <li class="stack tight">
        <div class="row">
          <label class="grow step"><input type="checkbox" disabled={!row.entry.ok} bind:checked={row.kept} /><span class={["wraps", { quiet: !row.kept }]}><strong>{verb}</strong> {detail}</span></label>
          {#if row.kept && typedIn(row.entry)}
            <div class="row marks">
              <label><input name="varies" type="checkbox" bind:checked={() => row.varies, (on: boolean) => ([row.varies, row.hidden] = [on, false])} />Parameter</label>
              {#if row.entry.elements?.[0]?.role !== "combobox"}
                <label><input name="hidden" type="checkbox" bind:checked={() => row.hidden, (on: boolean) => ([row.hidden, row.varies] = [on, false])} />Secret</label>
              {/if}
            </div>
          {/if}
        </div>
        {#if row.entry.error}<small class="bad more">{forPeople(row.entry.error)}</small>{/if}
        {#if row.kept && row.varies}
          <label class="more parameter"><span>The parameter's name</span><input name="parameter-{row.entry.n}" required maxlength="64" autocapitalize="off" autocomplete="off" bind:value={row.parameter} /></label>
        {/if}
        {#each needs.filter((need) => row.kept && row.entries.includes(need.entry)) as need (need.label)}
          {const choice = $derived(choices[keyOf(need)])}
          {#if choice}<div class="more stack tight"><SecretChoice {need} known={row.hidden} secrets={stored.value?.secrets ?? []} bind:choice={() => choice, (next: Choice) => (choices[keyOf(need)] = next)} /></div>{/if}
        {/each}
      </li>
    {/each}
  </ol>
</Dialog>

<style>
  li { padding-block: 4px; }
  .step { flex-basis: 240px; }
  .step input { flex: none; }
  .marks { column-gap: 16px; margin-left: 24px; }
  .more { margin: 0 0 8px 24px; }
  .parameter { max-width: 260px; }
</style>
