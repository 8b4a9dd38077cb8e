// The server words its refusals for agents. This is what a person is told of them.

/** The server's names, and what a person calls each. */
const names: Record<string, string> = {
  allowed_urls: "the list of origins", expires_at: "the expiry", max_browsers: "the number of browsers", replace_profiles: "the profiles to replace", site_data: "the sign-ins",
  failed_step: "what to do about it", failed_items: "the list of failed items", files_omitted: "the note under its files", max_rows: "the step's limit",
  own_browser: "a browser of its own", page_load_timeout: "time for a page", script_timeout: "time for a script", wait_timeout: "wait",
  open_session: "opening a browser", end_browser: "ending the browser", read_page: "reading the page", extract_rows: "reading a list", fill_form: "filling in a form",
  press_key: "pressing a key", execute_script: "running a script", save_site_data: "saving the sign-ins", save_flow: "saving a flow", run_flow: "running a flow",
  get_run: "the run's page", cancel_run: "cancelling the run", keep_file: "keeping a file", await_control: "waiting for control", upload_file: "attaching a file",
  wait_for_download: "waiting for a download", request_upload: "the upload", delete_schedule: "Delete", list_resources: "the list",
};

const rewordings: [RegExp, string][] = [
  [/was ended, by end_browser .*? replaced it/, "was ended, or another took its place"],
  [/\bPOST \/schedules\S+ makes up/, "Run now makes up"],
  [/\bfiles_omitted says why/, "the reason is below"],
  [/\bfailed_items says why/, "The reasons are below"],
  [/\bDelete (one|them) with delete_schedule/, "Delete $1"],
  [/\bThere is more than max_rows, (\d+)\. Raise it/, "There are more than the $1 rows that the step reads. Raise its limit"],
  [/\bmatched next, /, "matched the link to the next page, "],
  [/, next brought /, ", the link to the next page brought "],
  [/^rows has only the first ones/, "Only the first rows are shown"],
  [/ within 0 s\b/g, ""],
  [/ at \{"css":"(?:\\.|[^"\\])*"\}/g, ""],
  [/\bBad argument site_data: you have none saved/, "The workspace has no saved sign-ins"],
  [/\bBad argument when: /g, "The timing does not work: "],
  [/\bBad argument timezone: /g, "The time zone does not work: "],
  [/\bBad argument (webhook|profile): /g, "The $1 does not work: "],
  [/\bThe url\b/g, "The address"],
  [/\bPass (a|shorter|one)\b/g, "Give $1"],
  [/\bBad params: /g, "The parameters do not fit the flow: "],
  [/\bCall(ing)? again( works)?\b/g, "Try again"],
  [/\bcall again\b/g, "try again"],
  [/,? or ask the operator\b/g, ""],
  [/\b(under|during) the call\b/g, "meanwhile"],
  [/\b([Tt])he call's time\b/g, "$1he time"],
  [/\bHave the operator\b/g, "You can"],
  [/\bAsk the operator to\b/g, "You can"],
  [/\bthe operator (should|must)\b/g, "you $1"],
  [/\bThe operator (should|must)\b/g, "You $1"],
];

/** A user's own name or a page's text may hold one of them, but hardly as a word of its own. */
const serverName = new RegExp(String.raw`(?<![\w#./"“=$\{\[-])(${Object.keys(names).join("|")})(?![\w"”/-]|\.\w)`, "g");

const forAgents = new RegExp(
  [
    serverName.source,
    String.raw`\b(break_schedules|from_journal|idempotency_key)\b`,
    String.raw`\b([Uu]se|from|[Cc]all|with|by|which) (outline|screenshot|extract|interact|dialog|frame)\b`,
    String.raw`\boutline (lists|says|shows)\b|\b(outline|tab|frame|dialog|interact|navigate|screenshot)\(\w+=`,
    String.raw`\b(flow|workspace|run|secret|profile|session|schedule|file|skill|note)://`,
    String.raw`\b(GET|POST|PUT|DELETE),? (/|HEAD)`,
    String.raw`\b[a-z_]+(: |=)(true|false)\b`,
    String.raw`\bSf-[A-Z]`,
  ].join("|"),
);

/** Leaves out the advice that only an agent can follow. The first sentence says what happened, so it stays, in other words. */
export function forPeople(text: string): string {
  const reworded = rewordings.reduce((all, [from, to]) => all.replace(from, to), text);
  const [first = "", ...rest] = reworded.split(/(?<=[.?!]) (?=[A-Z]|[a-z]+(?:_|:\/\/|\()|outline )/);
  const isAdvice = /^(Call|Use|Pick) /.test(first) && forAgents.test(first);
  const happened = (isAdvice ? "" : first)
    .replace(/ \([^()]*(\([^()]*\)[^()]*)?\)/g, (aside) => (forAgents.test(aside) ? "" : aside))
    .replace(/(; .*|, (or|and|so|which) [^;,]*)$/, (clause) => (forAgents.test(clause) ? "." : clause))
    .replace(serverName, (name, _, at: number) => (at === 0 ? capitalised(names[name] ?? name) : (names[name] ?? name)));
  return [happened, ...rest.filter((sentence) => !forAgents.test(sentence))].join(" ").trim();
}

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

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
  [/\bcron\b|^(Bad argument )?when\b/i, "expression"],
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

export const isName = (text: string): boolean => /^[a-z0-9][\w.-]{0,63}$/i.test(text);

/** Gives a name without the spaces around it, if the server will take it. */
export function checkedName(name: string, field = "name"): string {
  if (!isName(name.trim())) throw new FieldError(field, nameRule);
  return name.trim();
}
