<!-- The manual of a flow's file, from the server's own schema of one. -->
<script lang="ts">
  import { choicesOf, membersAt, type Schema } from "../../../lib/flowschema.ts";
  import Sheet from "../../../ui/Sheet.svelte";
  import { verbs } from "../../runs/summary.ts";

  let { schema = {}, onclose }: { schema: Schema | undefined; onclose: () => void } = $props();

  const at = (keys: string[], tool = "") => membersAt(schema, { keys, tool, parameters: [] });
  const topics = $derived([
    { title: "The file", tool: "", about: "", members: at([]) },
    { title: "Any step", tool: "", about: "", members: at(["steps"]) },
    ...choicesOf(schema, at(["steps"]).tool).map((tool) => ({ title: tool === "interact" ? "Click, hover or scroll" : (verbs[tool] ?? ""), tool, about: schema.$defs?.[tool]?.description, members: at(["steps", "args"], tool) })),
  ]);
</script>

<Sheet title="Writing a flow" {onclose}>
  <p>A flow is a list of steps, each with a tool and its args. A selector says which element is meant: by its <code>text</code>, its <code>label</code>, its <code>role</code> and <code>name</code>, or <code>css</code>. <code>$&#123;day}</code> stands for the parameter day.</p>
  <div id="manual" class="card flush lines">
    {#each topics as { title, tool, about, members } (title + tool)}
      <details>
        <summary>{title} {#if tool}<code class="quiet">tool: {tool}</code>{/if}</summary>
        <div class="stack tight">
          {#if about}<p>{about}</p>{/if}
          <dl class="facts">
            {#each Object.entries(members) as [name, member] (name)}<dt><code>{name}</code></dt><dd>{member.description} <span class="quiet">{choicesOf(schema, member).join(", ")}</span></dd>{/each}
          </dl>
        </div>
      </details>
    {/each}
  </div>
</Sheet>

<style>
  summary { font-weight: 500; cursor: pointer; }
  summary code { margin-left: 8px; }
  details > div { padding-top: 8px; }
</style>
