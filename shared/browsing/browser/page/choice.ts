// Checkboxes, radio buttons and switches, native or not.
import { descendants, is, line } from "./dom.ts";

const radios = "input[type=radio i], [role=radio]";
const toggles = `${radios}, input[type=checkbox i], [role=checkbox], [role=switch]`;

/** The toggle that an element is, labels or wraps in its shadow root. */
function toggleOf(element: Element): Element | undefined {
  const control = element.closest("label")?.control;
  const inner = element.shadowRoot?.querySelectorAll(toggles);
  return [element, control, inner?.length === 1 ? inner[0] : null].find((one) => is(one, toggles)) ?? undefined;
}

export function stateOf(element: Element): { checked?: boolean; radio?: boolean } {
  const toggle = toggleOf(element);
  if (!toggle) return {};
  return { checked: toggle instanceof HTMLInputElement ? toggle.checked : toggle.getAttribute("aria-checked") === "true", radio: is(toggle, radios) };
}

function groupOf(element: Element): Element[] {
  const toggle = toggleOf(element);
  if (toggle instanceof HTMLInputElement) {
    const named = [...(toggle.getRootNode() as ParentNode).querySelectorAll("input")];
    return named.filter((other) => other === toggle || (other.name !== "" && other.name === toggle.name && other.form === toggle.form));
  }
  const group = toggle ? toggle.closest("[role=radiogroup]") : is(element, "fieldset, [role=radiogroup], [role=group]") && element;
  return group ? descendants(group).filter((one) => is(one, toggles)) : toggle ? [toggle] : [];
}

function captionOf(toggle: Element): string {
  return line(toggle.getAttribute("aria-label") ?? (toggle instanceof HTMLInputElement ? toggle.labels?.[0] : toggle)?.textContent ?? "", 100);
}

/**
 * The member of an element's group that a text names, by its label or else its value.
 * Any other element, and a toggle that is given true or false, stands for itself. So does one that is given yes, no or their like,
 * unless its group has a member of that name. `named` turns it on. `choices` says what there is, if the text names none.
 */
export function chosen(element: Element, text: string): { element: Element; named: boolean; choices?: string } {
  const group = groupOf(element);
  const wanted = text.trim().toLowerCase();
  const on = ["yes", "on"].includes(wanted);
  const word = toggleOf(element) !== undefined && (on || ["no", "off"].includes(wanted));
  const truth = wanted === "true" || wanted === "false";
  if (word && group.length === 1) return { element, named: on };
  if (group.length === 0 || (truth && toggleOf(element))) return { element, named: false };
  const match = group.find((one) => wanted !== "" && captionOf(one).toLowerCase() === wanted) ?? group.find((one) => one.getAttribute("value")?.toLowerCase() === wanted);
  if (match) return { element: match, named: true };
  if (word) return { element, named: on };
  return { element, named: false, choices: group.length === 1 ? "true, false" : line(group.map((one) => captionOf(one) || one.getAttribute("value")).join(", "), 400) };
}
