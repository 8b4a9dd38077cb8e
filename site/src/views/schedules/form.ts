// A schedule as its editor holds it.
import { mergeFields } from "../../lib/draft.svelte.ts";
import { asText } from "../../lib/format.ts";
import { fromWhen, inWords } from "../../lib/recurrence.ts";
import type { Schedule } from "../../lib/types.ts";

export function formOf(schedule: Partial<Schedule> | undefined) {
  return {
    workspace: schedule?.workspace ?? "",
    name: schedule?.name ?? "",
    flow: schedule?.flow ?? "",
    recurrence: fromWhen(schedule?.when ?? "0 8 * * MON-FRI"),
    timezone: schedule?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    texts: Object.fromEntries(Object.entries(schedule?.params ?? {}).map(([name, value]) => [name, asText(value)])),
    browser: schedule?.browser ?? "",
    device: schedule?.device ?? "",
    profile: schedule?.profile ?? "",
    webhook: schedule?.webhook ?? "",
    siteData: schedule?.site_data ?? false,
    keepRows: schedule?.keep_rows ?? !schedule?.revision,
    keepFiles: schedule?.keep_files ?? !schedule?.revision,
    repair: schedule?.repair ?? false,
  };
}

export function taskFormOf(schedule: Schedule | undefined) {
  const { name, recurrence, timezone, webhook } = formOf(schedule);
  const { prompt = "", model = "", secrets = [], profiles = [] } = schedule?.task ?? {};
  return { prompt, model, secrets, profiles, scheduled: Boolean(schedule), name, recurrence, timezone, webhook };
}

type ScheduleForm = ReturnType<typeof formOf>;

export function merge(mine: ScheduleForm, was: ScheduleForm, theirs: ScheduleForm): ScheduleForm {
  return { ...mergeFields(mine, was, theirs), texts: mergeFields(mine.texts, was.texts, theirs.texts) };
}

export function describe({ flow, params = {}, when, timezone, browser, webhook, site_data, profile, keep_rows, keep_files, repair, task }: Schedule): string {
  if (task) {
    const rights = [...(task.secrets ?? []), ...(task.profiles ?? [])].join(", ") || "nothing";
    return `${task.prompt}\n\nModel: ${task.model ?? "the default"}\nIt may use: ${rights}\nWhen: ${inWords(when)}, ${timezone}\nWebhook: ${webhook ?? "none"}`;
  }
  return [
    `Flow: ${flow}`,
    ...Object.entries(params).map(([name, value]) => `  ${name}: ${asText(value)}`),
    `When: ${inWords(when)}, ${timezone}`,
    `Browser: ${browser ?? "the server's default"}`,
    `Webhook: ${webhook ?? "none"}`,
    `Rows: ${keep_rows ? "kept in Files" : "only with the run"}`,
    `Downloads: ${keep_files ? "kept in Files" : "only with the run"}`,
    `Repairs: ${repair ? "on" : "off"}`,
    `Starts signed ${profile ? `in, with the profile ${profile}` : site_data ? "in" : "out"}`,
  ].join("\n");
}
