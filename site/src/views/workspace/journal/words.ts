// Says what a journal's entry did, as a person would.
import { asText, count } from "../../../lib/format.ts";
import type { Journal } from "../../../lib/types.ts";
import { elementInWords, selectorInWords } from "../../runs/summary.ts";

type Entry = Journal["entries"][number];

const verbs: Partial<Record<string, string>> = {
  click: "Clicked", double_click: "Double-clicked", triple_click: "Triple-clicked", right_click: "Right-clicked", hover: "Hovered over", scroll: "Scrolled", scroll_to: "Scrolled to",
  back: "Went back", forward: "Went forward", reload: "Reloaded", navigate: "Went to", drag: "Dragged", drop: "Dropped it on", upload_file: "Attached a file to",
  read_page: "Read the page", outline: "Looked at the page", extract: "Read", screenshot: "Took a screenshot", print: "Printed the page", extract_rows: "Read a list",
  execute_script: "Ran a script", assert: "Checked the page", wait_for_download: "Waited for a download", save_site_data: "Saved the sign-ins", run_flow: "Ran the flow",
  frame: "Changed frame", dialog: "Answered a dialog", resize: "Resized the window", tab: "Used the tabs",
};

export const isLook = ({ tool }: Entry) => ["read_page", "outline", "extract", "screenshot"].includes(tool);

function targetOf({ elements = [], args = {} }: Entry): string {
  const named = elements.map(({ role, name, row }) => [elementInWords(role, name), row?.[0] && `by “${row[0]}”`].filter(Boolean).join(" "));
  return named.filter(Boolean).join(", ") || (args.selector instanceof Object ? selectorInWords(args.selector) : "");
}

/** A verb, and the rest of its sentence. */
export function wordsFor(entry: Entry): [string, string] {
  const { tool, args = {}, withheld } = entry;
  const target = targetOf(entry);
  const hidden = withheld?.[0] && (withheld[0].kind === "text" ? "text" : `a ${withheld[0].kind}`) + " (not kept)";
  switch (tool) {
    case "write":
      if (entry.elements?.[0]?.role === "combobox" && typeof args.text === "string") return ["Chose", `“${args.text}” in ${target}`];
      return ["Typed", `${hidden ?? (args.secret ? "a secret" : `“${asText(args.text)}”`)} into ${target}`];
    case "press_key":
      return ["Pressed", (hidden ? "a key (not kept)" : asText(args.key)) + (args.selector ? ` in ${target}` : "")];
    case "extract_rows":
      return ["Read a list", (args.fields instanceof Object ? `with the columns ${Object.keys(args.fields).join(", ")}` : "") + (args.next ? " over all its pages" : "")];
    case "fill_form":
      return ["Filled", `${count(Array.isArray(args.fields) ? args.fields.length : 0, "field")}${args.submit ? " and sent the form" : ""}${target && `: ${target}`}`];
  }
  const verb = verbs[asText(tool === "interact" ? args.action : (args.go ?? tool))] ?? tool;
  return [verb, tool === "navigate" ? asText(args.url) : target || asText(args.name ?? args.filename)];
}
