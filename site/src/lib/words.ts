// The server words its refusals for agents. This is what a person is told of them.

const rewordings: [RegExp, string][] = [
  [/\ballowed_urls\b/g, "The list of origins"],
  [/\bexpires_at\b/g, "The expiry"],
  [/\bmax_browsers\b/g, "The number of browsers"],
  [/\breplace_profiles\b/g, "The profiles to replace"],
  [/\bThe url\b/g, "The address"],
  [/\bPass a\b/g, "Give a"],
  [/\bBad params: /g, "The parameters do not fit the flow: "],
  [/\bCall again\b/g, "Try again"],
  [/\bcall again\b/g, "try again"],
  [/,? or ask the operator\b/g, ""],
];

const tools = "open_session|end_browser|read_page|extract_rows|fill_form|press_key|execute_script|save_site_data|save_flow|run_flow|get_run|cancel_run|keep_file|await_control|upload_file|wait_for_download|list_resources";
const forAgents = new RegExp(
  [
    String.raw`\b(${tools}|wait_timeout|break_schedules|own_browser|from_journal|idempotency_key)\b`,
    String.raw`\b([Uu]se|from|[Cc]all|with|by|which) (outline|screenshot|extract|interact|dialog|frame)\b`,
    String.raw`\b(flow|workspace|run|secret|profile|session|schedule|file|skill|note)://`,
    String.raw`\b(GET|POST|PUT|DELETE),? (/|HEAD)`,
    String.raw`\b[a-z_]+(: |=)(true|false)\b`,
    String.raw`\bSf-[A-Z]`,
  ].join("|"),
);

/** Leaves out the advice that only an agent can follow. The first sentence says what happened, so it stays. */
export function forPeople(text: string): string {
  const [first = "", ...rest] = text.split(/(?<=[.?!]) (?=[A-Z]|[a-z]+(?:_|:\/\/))/);
  const kept = [first.replace(/[;,] [^;,]*$/, (clause) => (forAgents.test(clause) ? "." : clause)), ...rest.filter((sentence) => !forAgents.test(sentence))];
  return rewordings.reduce((all, [from, to]) => all.replace(from, to), kept.join(" "));
}

/** A failure that is about one field of a form, which has that name. */
export class FieldError extends Error {
  readonly field: string;

  constructor(field: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.field = field;
  }
}

const subjects: [RegExp, string][] = [
  [/\ballowed_urls\b/, "origins"],
  [/\bexpires_at\b/, "days"],
  [/\bmax_browsers\b/, "browsers"],
  [/\breplace_profiles\b/, "replaceProfiles"],
  [/\bwebhook/i, "webhook"],
  [/\btime ?zone\b/i, "timezone"],
  [/\bcron\b|^when\b/i, "expression"],
  [/\bThe url\b|keeps browsers off/, "url"],
  [/\bworkspaces\b/, "workspaces"],
  [/\bworkspace('s)? name\b/, "workspace"],
  [/\bsites\b/, "sites"],
  [/\bname\b/, "name"],
];

/** The names of the fields that a refusal may be about, likeliest first. */
export function fieldsNamedIn(text: string): string[] {
  const parameter = /^Bad params: \W?([\w-]+)/.exec(text)?.[1];
  return [...(parameter ? ["param-" + parameter] : []), ...subjects.filter(([sign]) => sign.test(text)).map(([, field]) => field)];
}

export const nameRule = "A name starts with a letter or a digit, and has only those, dots, dashes and underscores. It has no spaces.";

/** Gives a name without the spaces around it, if the server will take it. */
export function checkedName(name: string, field = "name"): string {
  if (!/^[a-z0-9][\w.-]{0,63}$/i.test(name.trim())) throw new FieldError(field, nameRule);
  return name.trim();
}
