// What an element is and what it is called, as a person would say it.
import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { is, parentOf } from "./dom.ts";

const widgetRoles = [
  "button", "checkbox", "combobox", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio", "option",
  "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
];
const widgets = [
  "a[href], button, input:not([type=hidden i]), select, textarea, summary, iframe, frame, [onclick], [draggable=true]",
  "[contenteditable]:not([contenteditable=false]), [tabindex]:not([tabindex^='-'])",
  ...widgetRoles.map((role) => `[role=${role}]`),
].join(",");

/** A control, or a plain element that the page has made clickable. */
export function isInteractive(element: Element): boolean {
  if (is(element, widgets) || (element as Partial<HTMLElement>).onclick) return true;
  if (getComputedStyle(element).cursor !== "pointer" || element.localName === "label") return false;
  // The cursor is inherited, so only where it starts is there something to click.
  const parent = parentOf(element);
  return !parent || (getComputedStyle(parent).cursor !== "pointer" && !parent.closest("a[href], button"));
}

export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role) return role;
  if (element instanceof HTMLInputElement) return element.type === "password" ? "textbox" : element.type;
  if (is(element, "iframe, frame")) return "iframe";
  if (element.localName === "summary") return "button";
  if (element instanceof HTMLElement && element.isContentEditable) return "textbox";
  return isInteractive(element) ? "clickable" : "text";
}

export function nameOf(element: Element): string {
  const name = computeAccessibleName(element, { hidden: !element.checkVisibility({ visibilityProperty: true }) });
  if (name) return name;
  if (is(element, "input, textarea, select, iframe, frame")) {
    return element.getAttribute("placeholder") ?? element.getAttribute("name") ?? "";
  }
  // A container's text is that of the entries inside it.
  if (is(element, "table, form, nav, main")) return "";
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}
