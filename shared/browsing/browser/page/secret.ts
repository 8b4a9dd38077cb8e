import { carried, focused, is, kept } from "./dom.ts";
import { currentWatch, listen, type Watch } from "./watch.ts";

/** The fields that a secret went into. A page may have spaced it out, or spread it over several. */
export function secretFields(): WeakSet<EventTarget> {
  return (kept<{ fields: WeakSet<EventTarget> }>("secret").fields ??= new WeakSet());
}

const embedded = "iframe, frame, object, embed, fencedframe, portal";
/** The field that a secret is going into. */
let secretField: Element | undefined;

/** Whether keys would still go to this document, and it is the one that was admitted. A frame that loses the focus has none within. */
export function keysStay(): boolean {
  return secretField !== undefined && !is(focused(), embedded) && (window.top === window || focused() !== document.body || document.hasFocus());
}

/** Notes that this document is to get a secret. If that is `masked`, it marks the field, and any other that takes keys or input during this action. */
export function markSecret(field: Element, masked: boolean): void {
  secretField = field;
  if (!masked) return;
  secretFields().add(field);
  for (const type of ["keydown", "input"] as const) listen(currentWatch() as Watch, type, (event) => secretFields().add(event.composedPath()[0] ?? field));
}

/**
 * The origin of this document, or "embedded" if keys meant for the element could go on
 * to another.
 */
export function recipient(element: Element | null): string {
  const editing = element && focused() === element;
  const passesOn = is(element, embedded) || (!editing && element !== null && (secretField === element || element.contains(focused())) && is(focused(), embedded));
  return passesOn ? "embedded" : document.location.origin;
}

/** The text that is drawn, and what the fields hold, through shadow roots and the frames that may be read. */
export function shown(most: number): { text: string; partial: boolean; otherFrames: boolean; filled: boolean } {
  const texts: string[] = [];
  const seen = new Set<Document>();
  let otherFrames = false;
  let filled = false;
  const readTree = (root: Document | ShadowRoot) => {
    for (const child of root.children) {
      if (child.localName !== "style" && child.localName !== "script") texts.push((child as Partial<HTMLElement>).innerText ?? child.textContent);
    }
    for (const node of root.childNodes) if (node.nodeType === Node.TEXT_NODE) texts.push(node.textContent ?? "");
    for (const element of root.querySelectorAll("*")) {
      if (is(element, "textarea, input:not([type=password i], [type=hidden i])")) texts.push((element as HTMLInputElement).value);
      if (secretFields().has(element) && !is(element, "input[type=password i]") && element.checkVisibility()) filled ||= ((element as Partial<HTMLInputElement>).value ?? element.textContent) !== "";
      if (is(element, "iframe, frame")) readWindow((element as HTMLIFrameElement).contentWindow);
      if (element.shadowRoot) readTree(element.shadowRoot);
    }
  };
  const readWindow = (view: Window | null) => {
    let inner;
    try {
      inner = view?.document;
    } catch {
      otherFrames = true;
    }
    if (!inner || seen.has(inner)) return;
    seen.add(inner);
    readTree(inner);
  };
  readWindow(window.top);
  readWindow(window);
  const text = texts.join("\n");
  return { text: carried(text.slice(0, most)), partial: text.length > most, otherFrames, filled };
}
