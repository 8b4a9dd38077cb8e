// Says what a run's step does, as a person would. The report has it as a tool and its arguments.
import { asText } from "../../lib/format.ts";
import type { StepEntry } from "../../lib/types.ts";

export const verbs: Partial<Record<string, string>> = {
  click: "Click", double_click: "Double-click", triple_click: "Triple-click", right_click: "Right-click", hover: "Hover over", scroll: "Scroll", scroll_to: "Scroll to",
  back: "Go back", forward: "Go forward", reload: "Reload", navigate: "Go to", write: "Fill in", fill_form: "Fill in a form", press_key: "Press", drag: "Drag", upload_file: "Attach a file to",
  read_page: "Read the page", outline: "Look at the page", extract: "Read", extract_rows: "Read a list", screenshot: "Take a screenshot", print: "Print the page",
  execute_script: "Run a script", assert: "Check the page", wait_for_download: "Wait for a download", save_site_data: "Save the sign-ins", keep_file: "Keep a file",
  frame: "Change frame", dialog: "Answer a dialog", resize: "Resize the window", tab: "Use the tabs", flow: "Run the flow", for_each: "For each", repeat: "Repeat",
};

/** The roles that a person has another word for, or none. */
const roles: Partial<Record<string, string>> = { text: "", generic: "", textbox: "field", searchbox: "field", spinbutton: "field", combobox: "", listbox: "list", radio: "option", menuitem: "menu item", img: "picture" };

/** Such as: the button “Save”. */
export function elementInWords(role = "", name = ""): string {
  const noun = roles[role] ?? role;
  return [noun && `the ${noun}`, name && `“${name}”`].filter(Boolean).join(" ") || (role === "combobox" ? "the list" : "");
}

export function selectorInWords(selector: object): string {
  const { css, xpath, role, name, text, label } = selector as Partial<Record<string, string>>;
  return css ?? xpath ?? elementInWords(role, name ?? text ?? label);
}

function elementOf(selector: string): string {
  try {
    return selectorInWords(JSON.parse(selector) as object);
  } catch {
    // A long one has been cut.
    return selector;
  }
}

/** A verb, and the rest of its sentence. */
export function stepInWords(summary: string, element?: { role: string; name: string }): [string, string] {
  const [head = "", ...pairs] = summary.split(/ (?=(?:action|url|go|auth|selector|at|to|to_at|key|filename|index|text|fields)=)/);
  const [tool = "", subject] = head.split(" ");
  const args: Partial<Record<string, string>> = Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]));
  const verb = verbs[(tool === "interact" ? args.action : args.go) ?? tool];
  if (!verb) return ["", summary];
  const secret = /^\[secret:(.*)\]$/.exec(args.text ?? "")?.[1];
  const parts = [
    subject,
    tool !== "interact" && args.action && `(${args.action})`,
    args.key && args.key + (args.selector ? " in" : ""),
    args.selector && tool !== "extract_rows" && (element ? elementInWords(element.role, element.name) : elementOf(args.selector)),
    args.to && `to ${elementOf(args.to)}`,
    secret && `with the secret ${secret}`,
    args.filename && `as ${args.filename}`,
    args.url && (tool === "navigate" ? args.url : `on ${args.url}`),
  ];
  return [verb, parts.filter(Boolean).join(" ")];
}

/** What any step's result may say of its page, which the run shows in other places. */
const aboutThePage = ["url", "title", "status", "page", "hint", "warning", "flows", "file"];

/** What a step gave: a text as it is, and anything else as JSON. */
export function resultInWords({ tool, result }: StepEntry): string {
  if (!(result instanceof Object)) return asText(result);
  const own = Object.fromEntries(Object.entries(result).filter(([name]) => !aboutThePage.includes(name)));
  if (tool === "extract" && own.text) return asText(own.text);
  return asText(Object.keys(own).length > 0 ? own : result, 2);
}
