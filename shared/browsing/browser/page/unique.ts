// Writes a selector that matches one element, and that is likely to outlast a redesign.
import { is, lightParentOf, lineage } from "./dom.ts";
import { intoShadow, select, type Selector } from "./select.ts";
import { unseen } from "./usable.ts";

const telling = ["data-testid", "data-test", "name", "aria-label", "placeholder", "href", "for", "title", "alt", "type", "contenteditable"];

/** A selector is left out if the driver could not carry it, or a model could not copy it. */
function fit(text: string | null, most: number): text is string {
  return text !== null && text !== "" && text.length <= most && !/[\p{Surrogate}\p{Cc}]/u.test(text);
}

function only(selector: Selector, element: Element): boolean {
  const matches = selector.css === undefined ? select(selector) : (element.getRootNode() as ParentNode).querySelectorAll(selector.css);
  return matches.length === 1 && matches[0] === element;
}

function attribute(element: Element, name: string): string | undefined {
  const value = element.getAttribute(name);
  return fit(value, 100) ? `[${name}="${value.replace(/["\\]/g, "\\$&")}"]` : undefined;
}

function byId(element: Element): string | undefined {
  const id = element.getAttribute("id");
  return fit(id, 100) && only({ css: `#${CSS.escape(id)}` }, element) ? `#${CSS.escape(id)}` : undefined;
}

function byAttribute(element: Element): string | undefined {
  const tests = telling.map((name) => attribute(element, name));
  if (is(element, "input[type=radio i][name], input[type=checkbox i][name]")) {
    tests.push((attribute(element, "name") ?? "") + (attribute(element, "value") ?? ""));
  }
  return tests.map((test) => test && CSS.escape(element.localName) + test).find((css) => css && only({ css }, element));
}

/** XPath's idea of white space is narrower than JavaScript's. */
const spaced = (element: Element) => element.textContent.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "");

/** The text is never cut, since half of a secret would not be scrubbed. */
function byText(element: Element): string | undefined {
  const text = spaced(element);
  if (!fit(text, 60) || !/^[a-z][a-z0-9-]*$/.test(element.localName) || is(element, "textarea, select, [contenteditable]")) {
    return undefined;
  }
  const quote = ["'", '"'].find((mark) => !text.includes(mark));
  return quote && `//${element.localName}[normalize-space()=${quote}${text}${quote}]`;
}

const allShown = (element: Element) =>
  element instanceof HTMLElement && !unseen(element) && element.innerText.replace(/\s/g, "").length === element.textContent.replace(/\s/g, "").length;

/** Tells one "Edit" from the rest by a cell or the whole of its row, which stays with it when the list is sorted or scrolled. */
function byRow(element: Element, own: string): string | undefined {
  const row = element.closest("tr, li, [role=row], [role=listitem]") ?? lineage(element).slice(1, 4).find((at) => spaced(at) !== spaced(element));
  const cells = [...(row?.querySelectorAll(":scope > *") ?? [])].filter((cell) => !cell.contains(element)).slice(0, 3);
  for (const anchor of row ? [...cells, row] : []) {
    const start = allShown(anchor) && byText(anchor);
    const xpath = start && start + (anchor === row ? "" : "/..") + own;
    if (xpath && only({ xpath }, element)) return xpath;
  }
  return undefined;
}

function byPlace(element: Element): string {
  const parent = lightParentOf(element);
  if (element === document.documentElement) return ":root";
  let nth = 1;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling) if (at.localName === element.localName) nth++;
  const last = CSS.escape(element.localName) + (is(element, ":only-of-type") ? "" : `:nth-of-type(${String(nth)})`);
  return element === document.body ? last : `${parent ? (byId(parent) ?? byPlace(parent)) : ":host"} > ${last}`;
}

export function cssFor(element: Element): string {
  const root = element.getRootNode();
  return (root instanceof ShadowRoot ? cssFor(root.host) + intoShadow : "") + (byId(element) ?? byAttribute(element) ?? byPlace(element));
}

/** Returns a writer that remembers the texts that are shared, since each row of a long table has the same "Edit". */
export function selectorWriter(): (element: Element) => Selector {
  const shared = new Set<string>();
  // Each try reads the text of every row.
  let rowTries = 100;
  return (element) => {
    const css = element.getRootNode() === document ? (byId(element) ?? byAttribute(element)) : cssFor(element);
    if (css !== undefined) return { css };
    const xpath = byText(element);
    if (xpath !== undefined && !shared.has(xpath)) {
      if (only({ xpath }, element)) return { xpath };
      shared.add(xpath);
    }
    const inRow = xpath !== undefined && rowTries-- > 0 ? byRow(element, xpath) : undefined;
    // The server keeps one of the two, since it alone knows whether the row's text is a secret.
    return { css: byPlace(element), xpath: inRow };
  };
}
