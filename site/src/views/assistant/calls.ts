// Says what one of the assistant's calls does, as a person would. A model wrote its arguments, so they may be anything.
import { asText, count } from "../../lib/format.ts";
import type { Assistant, ChatEntry } from "../../lib/types.ts";
import { selectorInWords, verbs } from "../runs/summary.ts";

type Fields = Partial<Record<string, unknown>>;

/** A model may send an object as a string of JSON. */
function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function fieldsIn(value: unknown): Fields {
  const object = decoded(value);
  return object instanceof Object ? (object as Fields) : {};
}

const lookUp = (words: Partial<Record<string, string>>, key: string) => (Object.hasOwn(words, key) ? words[key] : undefined);

const elementOf = (selector: unknown) => selectorInWords(Object.fromEntries(Object.entries(fieldsIn(selector)).map(([name, value]) => [name, asText(value)])));

/** Where a chat's call differs from a flow's step of that name. */
const ownVerbs = { save_flow: "Draft the flow", run_flow: "Run the flow", save_schedule: "Save the schedule", delete_schedule: "Delete the schedule", delete_flow: "Delete the flow", save_note: "Save the note", give_up: "Give up" };

/** The argument that says what a call is about. One that its tool does not take must not get into the sentence. */
const subjects = {
  save_flow: "name", run_flow: "name", delete_flow: "name", save_schedule: "name", delete_schedule: "name", save_note: "name", wait_for_download: "name",
  upload_file: "filename", screenshot: "filename", print: "filename", give_up: "reason",
};

const readings: [RegExp, string][] = [
  [/^draft:\/\/([^?]+)/, "the draft"], [/^flow:\/\/flows\/([^?]+)/, "the flow"], [/^flow:/, "the flows"], [/^note:\/\/notes\/([^?]+)/, "the note"], [/^note:/, "the notes"],
  [/^skill:/, "a guide"], [/^run:/, "the runs"], [/^schedule:/, "the schedules"], [/\/journal/, "what was done in the browser"], [/\/files|^file:/, "the files"],
];

function readingOf(uri: string): string {
  const [sign, what] = readings.find(([sign]) => sign.test(uri)) ?? [/^/, "about the workspace"];
  return [what, sign.exec(uri)?.[1]].filter(Boolean).join(" ");
}

/** A verb, and the rest of its sentence. */
export function callInWords({ tool = "", arguments: given }: ChatEntry, { titles, agents }: Assistant): [string, string] {
  const args = fieldsIn(given);
  if (tool === "delegate") return [`Hand over to ${agents.find(({ role }) => role === args.agent)?.name ?? "another agent"}`, asText(args.task)];
  if (tool === "read_resource") return ["Read", readingOf(asText(args.uri))];
  const verb = lookUp(ownVerbs, tool) ?? lookUp(verbs, asText(tool === "interact" ? args.action : tool === "navigate" ? (args.go ?? tool) : tool)) ?? lookUp(titles, tool);
  if (!verb) return ["Try something that it cannot do", ""];
  const [fields, secret, element] = [decoded(args.fields), asText(fieldsIn(args.secret).name), elementOf(args.selector)];
  const parts = [
    asText(args[lookUp(subjects, tool) ?? ""]),
    tool === "press_key" && args.key && asText(args.key) + (element && " in"),
    tool !== "extract_rows" && element,
    tool === "fill_form" && Array.isArray(fields) && `of ${count(fields.length, "field")}`,
    tool === "write" && (secret ? `with the secret ${secret}` : `with “${asText(args.text)}”`),
    args.url && (lookUp({ navigate: "", open_session: "at " }, tool) ?? "on ") + asText(args.url),
    args.profile && `with the profile ${asText(args.profile)}`,
  ];
  return [verb, parts.filter(Boolean).join(" ")];
}
