import { describe, pause, within } from "./dom.ts";
import { aim, boxesOf, elementAt, inViewport, reaches, type Point } from "./usable.ts";
import { currentWatch, listen, type Watch } from "./watch.ts";

/**
 * Says where a drag must end to be over `target`, without
 * scrolling, and starts to follow the drag. The point may lie beyond the viewport.
 */
export function dragPath(source: Element, target: Element | null): { to?: Point; under?: string } {
  const seen = currentWatch() as Watch;
  const remember = (event: DragEvent) => {
    const transfer = event.dataTransfer;
    const data = transfer ? transfer.types.map((type): [string, string] => [type, transfer.getData(type)]) : [];
    seen.drag = event.defaultPrevented ? null : { source: event.composedPath()[0] as Element, data };
  };
  // The page sets the data in its own listener, which may stop the event there.
  listen(seen, "dragstart", (event) => {
    for (const node of event.composedPath()) {
      node.addEventListener("dragstart", remember as EventListener, { once: true, signal: seen.stop.signal });
    }
  });
  listen(seen, "dragend", () => (seen.drag = null));

  const box = target && boxesOf(target)[0];
  if (!box) return {};
  const middle = { x: Math.floor(box.left + box.width / 2), y: Math.floor(box.top + box.height / 2) };
  const { point, obstacle } = aim(target);
  // What is dragged may lie over its target, as a slider's knob does over its track.
  const hit = inViewport(middle) ? elementAt(middle) : null;
  if (hit && (reaches(hit, target) || within(hit, source))) return { to: middle };
  return { to: point ?? middle, under: obstacle?.by && describe(obstacle.by) };
}

/** Firefox's driver starts a native drag and moves it, but never drops it. This does. */
export async function dragEnd(at: Point): Promise<object> {
  await pause(50);
  const { drag } = currentWatch();
  if (!drag) return {};
  const dataTransfer = new DataTransfer();
  for (const [type, value] of drag.data) dataTransfer.setData(type, value);
  const send = (to: Element, type: string) =>
    to.dispatchEvent(
      new DragEvent(type, { bubbles: true, cancelable: true, composed: true, clientX: at.x, clientY: at.y, dataTransfer }),
    );
  const under = elementAt(at);
  // A page accepts a drop by cancelling dragover.
  if (under) send(under, send(under, "dragover") ? "dragleave" : "drop");
  send(drag.source, "dragend");
  return {};
}
