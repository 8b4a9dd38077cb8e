import { descendants, describe, is, lightParentOf, line, lineage } from "./dom.ts";
import { isInteractive, nameOf, roleOf } from "./naming.ts";
import { furniture, regionOf } from "./regions.ts";
import { triggerFinder } from "./reveal.ts";
import type { Selector } from "./select.ts";
import { cssFor, selectorWriter } from "./unique.ts";
import { aim, boxesOf, disabled, drawnAs, unseen, type Obstacle } from "./usable.ts";

interface Entry extends Pick<Selector, "css" | "xpath"> {
  role: string;
  name: string;
  visible: boolean;
  region?: string;
  reason?: string;
  blocked_by?: string;
  revealed_by?: string;
  open_with?: string;
  expanded?: boolean;
}

interface Frame {
  name: string;
  src: string;
  css: string;
}

const structure = "h1, h2, h3, h4, h5, h6, img[alt], table, form, dialog, nav, main, [role]:not([role=none], [role=presentation])";
const neverListed = "html, head, head *, body, script, style, noscript, template, select *, svg :not(a, [role], [onclick], [tabindex], foreignObject *)";

/** Lists what is in `scope`, content before furniture. Only the entries that are returned cost a selector. */
export function outline(scope: Element | null, text: string, limit: number, interactive: boolean): { elements: Entry[]; total: number; frames: Frame[] } {
  const everything = scope ? [scope, ...descendants(scope)] : descendants(document);
  const wanted = line(text, 1000).toLowerCase();
  const listed = everything.filter(
    (element) =>
      (isInteractive(element) || (!interactive && isContent(element))) &&
      !is(element, neverListed) &&
      (wanted === "" || mentions(element, wanted)),
  );
  // What a person would turn to first: an open dialog or list, which is often last in the markup.
  const places = new Map(listed.map((element) => [element, placeOf(element)]));
  const ordered = listed.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
  const triggerOf = triggerFinder();
  const selectorFor = selectorWriter();
  return {
    total: ordered.length,
    frames: everything.filter((element) => is(element, "iframe, frame") && !unseen(element)).slice(0, 10).map((frame) => ({
      name: line(nameOf(frame), 100),
      src: line(frame.getAttribute("src")?.split(/[?#]/)[0] ?? "", 100),
      css: cssFor(frame),
    })),
    elements: ordered.slice(0, limit).map((element) => {
      const obstacle = obstacleTo(element);
      const trigger = obstacle?.reason === "hidden" ? triggerOf(element) : undefined;
      const expanded = element.localName === "summary" ? String(lightParentOf(element)?.hasAttribute("open")) : element.getAttribute("aria-expanded");
      return {
        role: roleOf(element),
        name: line(nameOf(element), 100),
        ...selectorFor(element),
        visible: !obstacle,
        region: regionOf(element),
        reason: obstacle?.reason,
        blocked_by: obstacle?.by && describe(obstacle.by),
        revealed_by: trigger && cssFor(trigger.element),
        open_with: trigger?.how,
        expanded: expanded === null ? undefined : expanded === "true",
      };
    }),
  };
}

function placeOf(element: Element): number {
  if (element.closest("dialog, [role=dialog], [role=alertdialog], [role=listbox], [role=menu], :popover-open") && element.checkVisibility({ visibilityProperty: true })) return 0;
  return element.closest(furniture) ? 2 : 1;
}

function isContent(element: Element): boolean {
  if (is(element, structure)) return true;
  const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
  return hasText && !lightParentOf(element)?.closest("a[href], button, h1, h2, h3, h4, h5, h6");
}

function mentions(element: Element, wanted: string): boolean {
  const texts = [nameOf(element), element.getAttribute("placeholder") ?? ""];
  if (is(element, "a, button")) texts.push(element.textContent);
  return texts.some((text) => text.replace(/\s+/g, " ").toLowerCase().includes(wanted));
}

/** Why an element cannot be used now. Being below the fold is no reason: actions scroll. */
function obstacleTo(element: Element): Obstacle | undefined {
  const drawn = drawnAs(element);
  const obstacle = unseen(drawn) ?? disabled(element);
  if (obstacle) return obstacle;
  const aimed = aim(drawn).obstacle;
  return aimed?.reason === "offscreen" && canScrollTo(drawn) ? undefined : aimed;
}

function canScrollTo(element: Element): boolean {
  const ancestors = lineage(element).slice(1);
  const fixedAt = lineage(element).findIndex((at) => getComputedStyle(at).position === "fixed");
  // The page's own scrolling does not move what is fixed.
  const scrollers = fixedAt < 0 ? ancestors : ancestors.slice(0, fixedAt);
  const box = boxesOf(element)[0] ?? element.getBoundingClientRect();
  const left = scrollers.reduce((sum, at) => sum + at.scrollLeft, box.right);
  const top = scrollers.reduce((sum, at) => sum + at.scrollTop, box.bottom);
  const scrolls = fixedAt < 0 || scrollers.some((at) => at.scrollHeight > at.clientHeight || at.scrollWidth > at.clientWidth);
  return scrolls && top > 0 && (left > 0 || getComputedStyle(element).direction === "rtl");
}
