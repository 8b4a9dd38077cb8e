// What a person can see of a page, as plain HTML with the main content first.
import { carried, descendants, is, line } from "./dom.ts";
import { furniture } from "./regions.ts";
import { drawsFewRows, placeIn, scrollerOf } from "./scroll.ts";
import { secretFields } from "./secret.ts";

const skipped = new Set(["script", "style", "noscript", "template", "head", "datalist", "svg", "canvas", "video", "audio"]);
const kept = new Set(["h1", "h2", "h3", "h4", "h5", "h6", "p", "ul", "ol", "li", "pre", "code", "blockquote", "table", "tr", "th", "td", "del"]);
const byRole: Partial<Record<string, string>> = {
  table: "table", grid: "table", treegrid: "table", row: "tr", columnheader: "th", rowheader: "td", cell: "td", gridcell: "td",
  list: "ul", listbox: "ul", menu: "ul", listitem: "li", option: "li", menuitem: "li", heading: "h2",
};
const mostDepth = 200;
/** In characters, tags and links included. */
const mostHTML = 6_000_000;

const escaped = (text: string) => text.replace(/[&<>"]/g, (mark) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[mark] ?? "&quot;");

/** Where in a table the walk is. In a cell, everything goes on one line. */
type Place = "flow" | "table" | "row" | "cell";

const inside: Partial<Record<string, Place>> = { table: "table", tr: "row", td: "cell", th: "cell" };

function drawn(element: Element, style: CSSStyleDeclaration, display: string, clips: boolean): boolean {
  if (display === "contents") return true;
  if (!element.checkVisibility() || (style.opacity === "0" && !is(element, "input, select"))) return false;
  // A collapsed panel, or text for screen readers alone.
  return !clips || display === "inline" || is(element, "html, body, input") || (element.clientHeight > 1 && element.clientWidth > 1);
}

function childrenOf(element: Element, name: string): Iterable<Node> {
  if (name === "slot") return (element as HTMLSlotElement).assignedNodes({ flatten: true });
  if (name === "details" && !element.hasAttribute("open")) return element.querySelectorAll(":scope > summary");
  // Several times as quick as childNodes, which makes a live list for each element.
  const children = [];
  for (let child = Reflect.get(Node.prototype, "firstChild", element.shadowRoot ?? element); child; child = Reflect.get(Node.prototype, "nextSibling", child)) children.push(child);
  return children;
}

/** What a control holds, in brackets. A password's value, or a secret's, is never read. */
function fieldText(element: Element): string | undefined {
  if (element.localName === "select") return `[${[...(element as HTMLSelectElement).selectedOptions].map((option) => option.label).join(", ")}]`;
  if (element.localName !== "input" && element.localName !== "textarea") return undefined;
  const { type, value, checked } = element as HTMLInputElement;
  if (type === "checkbox" || type === "radio") return checked ? "[x]" : "[ ]";
  if (type === "password" || secretFields().has(element)) return value ? "[filled]" : "[]";
  return ["submit", "button", "reset"].includes(type) ? value : `[${value.replace(/^C:\\fakepath\\/, "")}]`;
}

function tagOf(element: Element, place: Place): string | undefined {
  const tag = byRole[element.getAttribute("role") ?? ""] ?? (kept.has(element.localName) ? element.localName : undefined);
  if (place === "table") return tag === "tr" ? tag : undefined;
  if (place === "row") return tag === "td" || tag === "th" ? tag : undefined;
  if (place === "cell") return tag === "del" ? tag : undefined;
  if (tag !== "table") return tag === "tr" || tag === "td" || tag === "th" ? undefined : tag;
  // A table that lays a page out is no table to its reader.
  return is(element, "[role=presentation], [role=none]") || element.querySelector("table, h1, h2") ? undefined : tag;
}

function linkOf(element: Element): string | undefined {
  const { href, origin, pathname, search, hash } = element as HTMLAnchorElement;
  if (!/^(https?|mailto):/.test(href) || href.length > 200 || /^#(?![/!])/.test(element.getAttribute("href") ?? "")) return undefined;
  return origin === location.origin ? pathname + search + hash : href;
}

/** It stops once it has `enough` characters of text, and then says that there is more. */
export function content(scope: Element | null, enough: number): { html: string; more: boolean; list?: ReturnType<typeof placeIn> } {
  const out: string[] = [];
  const done = new Set<Element>();
  const later: Element[] = [];
  let list: Element | undefined;
  let [size, length] = [0, 0];
  const full = () => size > enough || length > mostHTML;
  const emit = (...parts: string[]) => {
    const html = parts.join("");
    length += html.length;
    out.push(html);
  };
  const say = (text: string) => {
    size += text.replace(/\s+/g, "").length;
    emit(escaped(text));
  };

  // A cell that spans rows is repeated in each, so that a row makes sense alone.
  let spanning: ({ html: string; columns: number; rows: number } | undefined)[] = [];
  let column = 0;
  const repeatSpanning = () => {
    for (let cell; (cell = spanning[column]) && cell.rows-- > 0; column += cell.columns) emit(cell.html);
  };

  function walk(element: Element, place: Place, depth: number): void {
    const name = element.localName;
    if (full() || done.has(element) || skipped.has(name) || (name === "input" && is(element, "[type=hidden i]"))) return;
    const style = getComputedStyle(element);
    // Each property that is read costs as much as the rest of an element's work.
    const { display } = style;
    const clips = style.overflowY !== "visible";
    if (!drawn(element, style, display, clips)) return;
    if (!scope && depth > 0 && place === "flow" && is(element, furniture)) {
      later.push(element);
      return;
    }
    const shown = style.visibility === "visible";
    const frame = (name === "iframe" || name === "frame") && (element as HTMLIFrameElement);
    const inner = frame && frame.contentDocument?.body;
    const own = name === "img" ? element.getAttribute("alt") : frame && !inner ? `[frame ${line(frame.title || frame.name, 100)}]` : fieldText(element);
    if (typeof own === "string" || depth > mostDepth) {
      if (shown) say(` ${own ?? (element as HTMLElement).innerText} `);
      return;
    }

    if (!list && drawsFewRows(element, style, clips)) list = scrollerOf(element);
    const tag = tagOf(element, place);
    const href = name === "a" ? linkOf(element) : undefined;
    const inline = display === "inline" || display === "contents";
    const beside = place !== "flow" || display.startsWith("inline") || element.parentElement?.localName === "a";
    const wrapper = tag ?? (inline || beside ? undefined : "div");
    const gap = !tag && !inline && beside ? " " : "";
    const cell = tag === "td" || tag === "th" ? (element as Partial<HTMLTableCellElement>) : undefined;
    const span = Math.min(cell?.colSpan ?? 1, 20);
    if (tag === "table") spanning = [];
    if (tag === "tr") column = 0;
    if (cell) repeatSpanning();
    const start = out.length;
    if (name === "br") out.push(place === "flow" ? "<br>" : " ");
    if (tag === "table") for (const caption of element.querySelectorAll(":scope > caption")) walk(caption, place, depth + 1);
    emit(gap, wrapper ? `<${wrapper}>` : "", href ? `<a href="${escaped(href)}">` : "");
    const within = inside[tag ?? ""] ?? place;
    for (const child of inner ? [inner] : childrenOf(element, name)) {
      if (child.nodeType === Node.TEXT_NODE && shown) say(child.nodeValue ?? "");
      if (child.nodeType === Node.ELEMENT_NODE && (child as Element).localName !== "caption") walk(child as Element, within, depth + 1);
    }
    if (tag === "tr") repeatSpanning();
    emit(href ? "</a>" : "", wrapper ? `</${wrapper}>` : "", "<td></td>".repeat(span - 1), gap);
    if (!cell) return;
    const rows = (cell.rowSpan ?? 1) - 1;
    spanning[column] = rows > 0 ? { html: out.slice(start).join(""), columns: span, rows } : undefined;
    column += span;
  }

  const first = scope ? [scope] : [...descendants(document).filter((element) => is(element, "dialog:modal, [aria-modal=true]")), ...document.querySelectorAll("main, [role=main]")];
  const read = (part: Element) => {
    // A row or a body of rows that is read by itself is still a table.
    const rows = is(part, "tr, tbody, thead, [role=row]");
    const shown = part.checkVisibility() || getComputedStyle(part).display === "contents";
    out.push(rows ? "<table>" : "<div>");
    if (shown) walk(part, rows ? "table" : "flow", 0);
    out.push(rows ? "</table>" : "</div>");
    done.add(part);
  };
  for (const part of scope ? first : [...first, document.documentElement]) read(part);
  for (const part of later) read(part);
  return { html: carried(out.join("")), more: full(), list: list && placeIn(list) };
}
