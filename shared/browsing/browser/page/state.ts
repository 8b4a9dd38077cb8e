import { carried, describe, kept, line, pause } from "./dom.ts";
import { currentWatch, type Requests } from "./watch.ts";
import { type Busy, madeRequest, workLeft } from "./work.ts";

interface State {
  /** The top page's; null from a frame that may not read it. */
  url: string | null;
  title: string;
  framed: boolean;
  /** When this document began, which tells it from the next one at the same address. */
  timeOrigin: number;
  readyState: string;
  /** This is the empty document that a tab shows until its first page arrives. */
  blank: boolean;
  /** The browser's code for why it shows an error page. */
  failure?: string;
  /** This is the document that the action started in, and what its watch saw. */
  watched: boolean;
  leaving: boolean;
  pressed?: string;
  reached: boolean;
  /** Since the last read, the document has asked for another one or for a download. */
  asked: boolean;
  /** The frame's own origin. */
  origin: string;
  /** The HTTP status of this document, or 0. */
  status: number;
  /** What the action set off and has not ended, and the rest of what it led to. */
  busy: Busy;
  requested: boolean;
  moved: boolean;
  submitted: boolean;
  invalid?: string | null;
}

/** Reads the page. After an action it first waits a little for what the action set off. */
export async function readState(afterAction: boolean): Promise<State> {
  const seen = currentWatch();
  if (afterAction && seen.stop) await pause(0);
  const busy = afterAction && seen.stop ? await workLeft(() => seen.leaving) : undefined;
  if (afterAction && !seen.leaving && !busy) seen.stop?.abort();
  const failure = failureOf();
  const top = topDocument();
  const requests = kept<Requests>("requests");
  const asked = requests.elsewhere ?? false;
  requests.elsewhere = false;
  return {
    // An error page has an address of its own, which only the driver sees past.
    url: top && failure === undefined ? carried(top.location.href) : null,
    // Read past an element that is named "title".
    title: top ? line(Reflect.get(Document.prototype, "title", top), 1000) : "",
    framed: window.top !== window,
    timeOrigin: performance.timeOrigin,
    readyState: document.readyState,
    blank: location.href === "about:blank" && !document.querySelector("body > *"),
    failure,
    watched: seen.stop !== undefined,
    leaving: seen.leaving ?? false,
    pressed: seen.pressed && !seen.reached ? describe(seen.pressed) : undefined,
    reached: seen.reached ?? false,
    asked,
    origin: location.origin,
    status: statusOf(failure),
    busy,
    requested: madeRequest(),
    moved: seen.from !== location.href,
    submitted: seen.submitted ?? false,
    invalid: seen.invalid,
  };
}

/** Both browsers put a page of their own in place of an empty 404 or 500. */
function statusOf(failure: string | undefined): number {
  const own = (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined)?.responseStatus ?? 0;
  return failure === undefined ? own : Number(/^HTTP ERROR (\d+)/.exec(failure)?.[1] ?? firefoxStatus() ?? own);
}

const firefoxStatus = () => (document as { getNetErrorInfo?: () => { responseStatus?: number } }).getNetErrorInfo?.().responseStatus;

export function topDocument(): Document | undefined {
  try {
    return window.top?.document;
  } catch {
    return undefined;
  }
}

function failureOf(): string | undefined {
  const address = Reflect.get(Document.prototype, "documentURI", document);
  if (address.startsWith("chrome-error:")) return document.querySelector(".error-code")?.textContent ?? "";
  if (/^about:(neterror|certerror|blocked|httpsonlyerror)/.test(address)) return firefoxFailure(address);
  // Over plain HTTP, the egress proxy's error page arrives as if it were the site's.
  const root = Reflect.get(Document.prototype, "documentElement", document) as Element | null;
  return /ERR_[A-Z_]+/.exec(root?.getAttribute("data-sf-egress") ?? "")?.[0];
}

/** Firefox has one code for a proxy that is down and one that says no, so the proxy's status is added. */
function firefoxFailure(address: string): string {
  const code = /[?&]e=(\w+)/.exec(address)?.[1] ?? "";
  if (code !== "proxyConnectFailure") return code;
  const status = firefoxStatus();
  return status ? `${code} ${String(status)}` : code;
}
