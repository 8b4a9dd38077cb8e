<!-- What would go with a workspace's browsers, if they were ended now. -->
<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { count } from "../../lib/format.ts";
  import { Load } from "../../lib/load.svelte.ts";
  import Loaded from "../../ui/Loaded.svelte";

  interface Loss {
    session: string;
    downloads: string[];
    unfinished: number;
    downloads_unknown: boolean;
    unsaved_sites: string[];
  }

  /** Without a session it is about all of them. */
  let { workspace, session }: { workspace: string; session?: string } = $props();

  const load = new Load<{ sessions: Loss[] }>(() => path`workspaces/${workspace}/losses`, { on: (notice) => notice.workspace === workspace });
  const losses = $derived(load.value?.sessions.filter((loss) => loss.session === (session ?? loss.session)) ?? []);

  function downloadsOf({ downloads, unfinished, downloads_unknown }: Loss): string {
    if (downloads_unknown) return "Any that it has. The Grid is not answering.";
    return [...downloads, ...(unfinished > 0 ? [count(unfinished, "download") + " under way"] : [])].join(", ");
  }
</script>

<div id="losses" class="stack tight">
  <Loaded {load}>
    {#each losses as loss (loss.session)}
      <h3 class="caption wraps">{losses.length > 1 ? `What is lost with ${loss.session}` : "What is lost"}</h3>
      <dl class="facts">
        <dt>Downloads</dt>
        <dd class={downloadsOf(loss) ? "warn" : "quiet"}>{downloadsOf(loss) || "None"}</dd>
        <dt>Sign-ins</dt>
        <dd class={loss.unsaved_sites.length > 0 ? "warn" : "quiet"}>{loss.unsaved_sites.length > 0 ? `Any on ${loss.unsaved_sites.join(", ")} that you have not saved` : "None"}</dd>
      </dl>
    {:else}
      <p class="quiet">No browser is open.</p>
    {/each}
  </Loaded>
</div>
