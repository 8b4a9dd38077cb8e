<script lang="ts">
  import { path } from "../../lib/api.ts";
  import { Feed } from "../../lib/feed.svelte.ts";
  import { matches, searched } from "../../lib/search.ts";
  import type { ListedSchedule, Schedule } from "../../lib/types.ts";
  import Action from "../../ui/Action.svelte";
  import Drafts from "../../ui/Drafts.svelte";
  import Empty from "../../ui/Empty.svelte";
  import Icon from "../../ui/Icon.svelte";
  import Loaded from "../../ui/Loaded.svelte";
  import Search from "../../ui/Search.svelte";
  import Waiting from "../repairs/Waiting.svelte";
  import EditSchedule from "./EditSchedule.svelte";
  import EditTask from "./EditTask.svelte";
  import ScheduleRow from "./ScheduleRow.svelte";

  const routeOf = ({ workspace, name }: { workspace: string; name: string }) => path`workspaces/${workspace}/schedules/${name}`;

  const feed = new Feed<ListedSchedule>({
    route: () => path`schedules?q=${searched()}`,
    field: "schedules",
    cursor: "after",
    skipsEmptyPages: true,
    routeOf,
    named({ kind, workspace, name }, shown) {
      if (kind === "schedule" && workspace && name) return [routeOf({ workspace, name })];
      return kind === "run" ? shown.filter((one) => one.last_run?.run === name).map(routeOf) : [];
    },
    belongs: (one) => matches(one.workspace, one.name, one.flow),
    order: (a, b) => a.workspace.localeCompare(b.workspace) || a.name.localeCompare(b.name),
  });
  /** Null for a new one. */
  let editing = $state.raw<Schedule | null>();
  const dialog = { onsave: (saved: Schedule) => feed.update(routeOf(saved)), onclose: () => (editing = undefined) };
</script>

<div class="row">
  <h1 class="grow">Schedules</h1>
  <Search name="q" label="Find a schedule" />
  <button id="newSchedule" type="button" class="primary" onclick={() => (editing = null)}><Icon name="plus" />New schedule</button>
</div>
<Waiting />
<Drafts of="schedules/" onopen={(schedule: Schedule | undefined) => (editing = schedule ?? null)} />
<Loaded load={feed.load}>
  {#if feed.items.length === 0}
    <Empty icon="clock" title={searched() ? "No schedule matches" : "No schedules yet"}>A schedule runs a saved flow at set times, with nobody connected.</Empty>
  {:else}
    <ul id="schedules" class="card flush lines">
      {#each feed.items as schedule (routeOf(schedule))}
        {const route = $derived(routeOf(schedule))}
        <ScheduleRow {schedule} {route} onedit={() => (editing = schedule)} onchange={() => feed.update(route)} />
      {/each}
    </ul>
  {/if}
  {#if feed.hasMore}<Action class="more" run={() => feed.more()}>Show more</Action>{/if}
</Loaded>

{#if editing?.task}
  <EditTask workspace={editing.workspace} schedule={editing} {...dialog} />
{:else if editing !== undefined}
  <EditSchedule schedule={editing} {...dialog} />
{/if}
