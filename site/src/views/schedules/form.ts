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
  };
}

type ScheduleForm = ReturnType<typeof formOf>;

/** Stands for the rest of a webhook's address, which many receivers take as their password. */
export const ellipsis = "…";

/** Keeps all but the host of the saved webhook's address out of the browser's storage. */
export function abridge(form: ScheduleForm, base: Schedule): { form: ScheduleForm; base: Schedule } {
  if (!base.webhook) return { form, base };
  const webhook = base.webhook.replace(/^(\w+:\/\/)(?:[^/?#]*@)?([^/?#]*).*/, "$1$2/" + ellipsis);
  return { form: form.webhook === base.webhook ? { ...form, webhook } : form, base: { ...base, webhook } };
}

export function merge(mine: ScheduleForm, was: ScheduleForm, theirs: ScheduleForm): ScheduleForm {
  return { ...mergeFields(mine, was, theirs), texts: mergeFields(mine.texts, was.texts, theirs.texts) };
}

export function describe({ flow, params = {}, when, timezone, browser, webhook, site_data, profile, keep_rows }: Schedule): string {
  return [
    `Flow: ${flow}`,
    ...Object.entries(params).map(([name, value]) => `  ${name}: ${asText(value)}`),
    `When: ${inWords(when)}, ${timezone}`,
    `Browser: ${browser ?? "the server's default"}`,
    `Webhook: ${webhook ?? "none"}`,
    `Rows: ${keep_rows ? "kept in Files" : "only with the run"}`,
    `Starts signed ${profile ? `in, with the profile ${profile}` : site_data ? "in" : "out"}`,
  ].join("\n");
}
