<!-- A new task, which then shows where it will be found. -->
<script lang="ts">
  import { toast } from "../../lib/messages.svelte.ts";
  import { go, href } from "../../lib/route.svelte.ts";
  import type { Schedule, Summary } from "../../lib/types.ts";
  import EditTask from "../schedules/EditTask.svelte";

  let { workspace, onclose }: { workspace: string; onclose: () => void } = $props();

  const from = location.hash;

  function onsave({ name }: Schedule) {
    toast(`Scheduled ${name}.`);
    if (location.hash === from) go(href("schedules"));
    return Promise.resolve();
  }

  function onstart(started: Summary) {
    if (location.hash === from) go(href("runs", started.workspace, started.run));
    else toast("The task has started.");
  }
</script>

<EditTask {workspace} {onsave} {onstart} {onclose} />
