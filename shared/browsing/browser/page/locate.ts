import { chosen, groupOf, stateOf } from "./choice.ts";
import { type Description, nameFor, roleFor } from "./description.ts";
import { describe, is, kept, line, lineage, within } from "./dom.ts";
import type { Form } from "./form.ts";
import { strandedBy } from "./owner.ts";
import { findRecorded, used, type Used } from "./recorded.ts";
import { offer, seen } from "./seen.ts";
import { select, type Selector } from "./select.ts";
import { standIn } from "./standin.ts";
import { animationsEnd, scrollToShow } from "./still.ts";
import { notePasswordFieldsNear } from "./typing.ts";
import {
  boxesOf, bringUnderPointer, disabled, drawnAs, elementAt, inViewport, problemOf, reaches, unseen,
  type Obstacle, type Point, type Problem,
} from "./usable.ts";
import { listen, watch } from "./watch.ts";

/** What an action needs of its element. */
type Need = "present" | "enabled" | "scroll" | "shown" | "hover" | "keys" | "press" | "drag";

interface Located {
  /** Why the selector is not valid. */
  invalid?: string;
  matched: number;
  index?: number;
  element?: Element;
  called?: Description;
  problem?: Problem;
  tag?: string;
  /** Where to point. */
  point?: Point;
  viewport?: Point;
  /** A frame is drawn there, and takes the pointer. */
  onFrame?: boolean;
  /** What lies over the point of a hover. */
  under?: string;
  /** For a pointer that is in the element already, a point just outside it. */
  outside?: Point;
  /** Whether the page may shift as the pointer moves, because a hover has opened something. */
  shifts?: boolean;
  /** Whether a press or Enter is likely to load a page here, or in a new tab. */
  navigates?: boolean;
  opensTab?: boolean;
  /** Some of the matches, when several fit equally. */
  rivals?: string[];
  /** The match, when its name holds more than was asked for. */
  partly?: string;
  /** For a toggle: its state, and whether the form's value picked it out of its group. */
  checked?: boolean;
  radio?: boolean;
  named?: boolean;
  used?: Used;
}

interface LookingFor {
  /** For the journal. */
  describe?: boolean;
  /** For a run's report. */
  name?: boolean;
  was?: Description;
}

/** A field of a form that is being filled. */
interface Slot {
  index: number;
  value: string | null;
  /** In place of a field, it is the button that is to send this many. */
  sends?: number;
}

/** The match that suits the need. */
export function match(selector: Selector, need: Need): Located {
  if (selector.css === undefined && selector.xpath === undefined) {
    const { best, partly } = seen(selector, need !== "present" && need !== "shown");
    const [element] = best;
    if (!element || best.length > 1) return { matched: best.length, rivals: best.slice(0, 6).map(offer) };
    return { matched: 1, element, partly: partly ? describe(element) : undefined };
  }
  let matches;
  try {
    matches = select(selector);
  } catch (error) {
    return { matched: 0, invalid: line((error as Error).message, 300) };
  }
  const index = choose(matches, need);
  return { matched: matches.length, index, element: matches[index] };
}

/** Finds the match, and starts to watch the page if the action can go ahead. */
export async function locate(selector: Selector, need: Need, slot: Slot | null, looking: LookingFor = {}): Promise<Located> {
  const again = looking.was && findRecorded(selector, looking.was);
  const found: Located = again ? { ...again, matched: again.element ? 1 : 0 } : match(selector, need);
  const matched = found.element;
  if (!matched) return found;
  const result = { ...found, ...(await ready(matched, need, slot)) };
  // What is only read would be named by its content.
  if (looking.name && need !== "present" && need !== "shown") result.called = { role: roleFor(matched), name: nameFor(matched) };
  if (looking.describe && !result.problem) {
    notePasswordFieldsNear(matched);
    const looks = need === "present" && !is(matched, "iframe, frame, input, button, label");
    const presses = need === "press" || need === "hover" || need === "drag";
    result.used = used(matched, looks ? "looks" : presses ? "presses" : "uses", need === "keys" ? result.element : undefined);
    const group = result.named && result.element ? groupOf(result.element) : [];
    if (group.length > 1 && (result.radio === true || result.element !== matched)) {
      const name = result.element?.getAttribute("name") ?? "";
      // Each row of a table may have a form with a group of that name.
      Object.assign(result.used, { picked: true, field: [...document.querySelectorAll("input")].filter((input) => input.name === name).length === group.length ? name : undefined });
    }
  }
  return result;
}

async function ready(matched: Element, need: Need, slot: Slot | null): Promise<Partial<Located>> {
  if (slot?.sends) {
    const by = strandedBy(matched, kept<Form>("form").fields?.slice(0, slot.sends) ?? []);
    return by === undefined ? ready(matched, need, null) : { problem: { reason: "other_form", by } };
  }
  const field = need === "keys" || slot ? standIn(matched) : matched;
  const { element, named, doubt } = typeof slot?.value === "string" ? chosen(field, slot.value) : { element: field, named: false, doubt: undefined };
  if (doubt) return { problem: { reason: doubt.refused, by: doubt.detail } };
  const found: Partial<Located> = { element, tag: element.localName, named, ...((slot ?? need === "press") && stateOf(element)) };
  if (slot) (kept<Form>("form").fields ??= [])[slot.index] = element;
  const obstacle = obstacleTo(element, need) ?? (await approach(element, need, found));
  if (obstacle) return { ...found, problem: problemOf(obstacle) };
  if (need !== "present" && need !== "shown" && need !== "enabled") watchPress(element);
  return { ...found, ...leadsTo(element, need) };
}

/** The first match that is fit for the need, and for input, not shut out by a modal dialog. */
function choose(matches: Element[], need: Need): number {
  const modals = need === "present" || need === "shown" || matches.length < 2 ? [] : [...document.querySelectorAll("dialog:modal")];
  const inFront = modals.length > 0 ? matches.findIndex((one) => modals.some((modal) => within(one, modal)) && !obstacleTo(one, need)) : -1;
  return inFront >= 0 ? inFront : Math.max(0, matches.findIndex((one) => !obstacleTo(one, need)));
}

function obstacleTo(element: Element, need: Need): Obstacle | undefined {
  if (need === "present") return undefined;
  const obstacle = unseen(drawnAs(element));
  if (need === "scroll" && obstacle?.reason === "zero_size") return undefined;
  if (need !== "enabled" && need !== "keys" && need !== "press" && need !== "drag") return obstacle;
  return obstacle ?? disabled(element) ?? disabled(drawnAs(element));
}

async function approach(element: Element, need: Need, found: Partial<Located>): Promise<Obstacle | undefined> {
  if (need === "scroll") element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (need === "present" || need === "enabled" || need === "scroll" || need === "keys") return undefined;

  const target = drawnAs(element);
  await animationsEnd(target);
  // The least scrolling keeps both ends of a drag in view. A hit test cannot tell whether its frame is.
  if (need === "shown" || need === "drag") await scrollToShow(target, "nearest");
  else if (window.top !== window) await scrollToShow(target, "center");
  if (need === "shown") return undefined;
  const { point, obstacle } = bringUnderPointer(target);
  // A hover may land on a cover: pages lay one over whatever is hovered.
  if (!point || (obstacle && need !== "hover")) return obstacle;
  const pointer = kept<{ hovered: boolean }>("pointer");
  Object.assign(found, {
    point,
    viewport: { x: innerWidth, y: innerHeight },
    onFrame: !obstacle && is(elementAt(point), "iframe, frame"),
    under: obstacle?.by && describe(obstacle.by),
    shifts: pointer.hovered,
    outside: need === "hover" && is(target, ":is(:hover)") ? justOutside(target, point) : undefined,
  });
  pointer.hovered ||= need === "hover";
  return undefined;
}

/** The point beside an element that shares most ancestors with it, so that a menu around it stays open. */
function justOutside(element: Element, inside: Point): Point | undefined {
  const box = boxesOf(element)[0] ?? element.getBoundingClientRect();
  const ancestors = lineage(element);
  const sides = [
    { x: Math.floor(box.left) - 2, y: inside.y },
    { x: Math.ceil(box.right) + 2, y: inside.y },
    { x: inside.x, y: Math.floor(box.top) - 2 },
    { x: inside.x, y: Math.ceil(box.bottom) + 2 },
  ].filter(inViewport);
  const distances = sides.map((side) => {
    const hit = elementAt(side);
    const shared = hit ? ancestors.findIndex((ancestor) => within(hit, ancestor)) : 0;
    return shared > 0 ? shared : Infinity;
  });
  const nearest = Math.min(...distances);
  return nearest === Infinity ? undefined : sides[distances.indexOf(nearest)];
}

export function watchPress(target: Element): void {
  const saw = watch();
  listen(saw, "pointerdown", (event) => {
    if (saw.pressed || !event.isTrusted) return;
    saw.pressed = event.composedPath()[0] as Element;
    // A page that draws the element anew leaves its like in the same place.
    saw.reached = reaches(saw.pressed, target) || (!target.isConnected && event.composedPath().some((at) => at instanceof Element && at.isEqualNode(target)));
  });
  // A control that acts on the press and goes is no loss, but one that is back in its place waits for a click.
  const likePressed = (other: Element | null | undefined) =>
    other?.localName === saw.pressed?.localName && ["id", "class"].every((name) => other?.getAttribute(name) === saw.pressed?.getAttribute(name));
  listen(saw, "pointerup", ({ clientX: x, clientY: y }) => {
    saw.unclicked = () => saw.reached && saw.pressed?.isConnected === false && likePressed(elementAt({ x, y }));
  });
  listen(saw, "click", (event) => {
    const clicked = event.composedPath()[0] as Element;
    if (likePressed(clicked) || reaches(clicked, target)) saw.unclicked = undefined;
  });
}

export function leadsTo(element: Element, need: Need): Pick<Located, "navigates" | "opensTab"> {
  const link = element.closest("a[href]");
  const control = element.closest<HTMLButtonElement | HTMLInputElement>("button, input");
  const submits = control && (need === "keys" || control.type === "submit" || control.type === "image");
  const source = link ?? (submits ? control.form : null);
  if (!source || link?.getAttribute("href")?.startsWith("#")) return {};
  const opensTab = source.getAttribute("target")?.toLowerCase() === "_blank" && !source.hasAttribute("download");
  return { navigates: !opensTab, opensTab };
}
