<!-- A workspace's Assistant tab. -->
<script lang="ts">
  import { Load } from "../../lib/load.svelte.ts";
  import { route } from "../../lib/route.svelte.ts";
  import type { Assistant } from "../../lib/types.ts";
  import Drafts from "../../ui/Drafts.svelte";
  import Lazy from "../../ui/Lazy.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Chat from "./Chat.svelte";
  import NoModel from "./NoModel.svelte";
  import Threads from "./Threads.svelte";

  let { workspace }: { workspace: string } = $props();

  const load = new Load<Assistant>(() => "assistant");
  const chosen = $derived(route.parts[3] ?? "");
  /** Whether a phone shows the list, in place of the chat. */
  let listing = $state(false);
  let tasking = $state(false);

  /** The tab takes the rest of the window, however much is above it. A phone has too little left, so it scrolls there. */
  function fill(element: HTMLElement) {
    const observer = new ResizeObserver(() => {
      requestAnimationFrame(() => {
        element.style.setProperty("--above", `${Math.ceil(element.getBoundingClientRect().top + scrollY) + 1}px`);
      });
    });
    observer.observe(document.body);
    if (matchMedia("(max-width: 760px)").matches) element.scrollIntoView({ block: "end" });
    return () => {
      observer.disconnect();
    };
  }
</script>

<Loaded {load}>
  {#snippet children(assistant: Assistant)}
    {#if assistant.models.length === 0}
      <NoModel />
    {:else}
      <Drafts of="tasks/{workspace}/" onopen={() => (tasking = true)} />
      <div id="assistant" class={{ listing }} {@attach fill}>
        <Threads {workspace} {chosen} onpick={() => (listing = false)} ontask={() => (tasking = true)} />
        {#key chosen}<Chat {workspace} id={chosen} {assistant} onlist={() => (listing = true)} />{/key}
      </div>
    {/if}
  {/snippet}
</Loaded>

{#if tasking}<Lazy code={() => import("./NewTask.svelte")} props={{ workspace, onclose: () => (tasking = false) }} />{/if}

<style>
  #assistant { display: grid; grid-template: minmax(0, 1fr) / 210px minmax(0, 1fr); gap: 14px; height: max(420px, 100dvh - var(--above, 200px) - 16px); margin-bottom: -32px; }
  @media (max-width: 760px) {
    #assistant { grid-template-columns: minmax(0, 1fr); height: calc(100dvh - 76px); margin-bottom: -40px; scroll-margin-bottom: 8px; }
    #assistant.listing > :global(.desk), #assistant:not(.listing) > :global(nav) { display: none; }
  }
</style>
