// Where things are on the top page, for screenshots.
import { topDocument } from "./state.ts";
import type { Point } from "./usable.ts";

interface Size {
  width: number;
  height: number;
}

export function pageSize(): Size {
  const root = (topDocument() ?? document).documentElement;
  return { width: root.scrollWidth, height: root.scrollHeight };
}

/** The top page is measured from its own corner, and a frame from its viewport's. */
function measured(x: number, y: number): Point {
  return window.top === window ? { x: x + scrollX, y: y + scrollY } : { x, y };
}

/** The index of each frame on the way down to this one. That of a frame in a shadow root is -1. */
export function wayDown(): number[] {
  const frames = [];
  for (let at: Window = window; at !== at.parent; at = at.parent) {
    let index = at.parent.length - 1;
    while (index >= 0 && at.parent[index] !== at) index--;
    frames.unshift(index);
  }
  return frames;
}

/** An element's box, and the way down to it. */
export function placeOf(element: Element): { box: Point & Size; fits: boolean; frames: number[] } {
  const frames = wayDown();
  let { left, top, right, bottom } = element.getBoundingClientRect();
  const fits = left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
  // A frame draws nothing beyond its viewport.
  if (frames.length > 0) [left, top, right, bottom] = [Math.max(0, left), Math.max(0, top), Math.min(innerWidth, right), Math.min(innerHeight, bottom)];
  return { box: { ...measured(left, top), width: right - left, height: bottom - top }, fits, frames };
}

/** A frame's element, and the corner of its viewport: on the page, or else in this window. */
export function frameAt(index: number, onPage: boolean): Point & { element: Element } {
  const element = [...document.querySelectorAll<HTMLIFrameElement>("iframe, frame")].find((frame) => frame.contentWindow === window[index]);
  if (!element) throw new Error("The frame has gone");
  const box = element.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(element);
  const [x, y] = [box.left + element.clientLeft + parseFloat(paddingLeft), box.top + element.clientTop + parseFloat(paddingTop)];
  return { element, ...(onPage ? measured(x, y) : { x, y }) };
}
