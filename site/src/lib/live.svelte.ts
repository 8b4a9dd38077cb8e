// The WebSocket over which the server says what has changed.
import { call } from "./api.ts";

/** A gap is the page's own: anything may have changed. */
export interface Notice {
  kind: "gap" | "session" | "files" | "flows" | "notes" | "skills" | "run" | "schedule" | "secrets" | "settings" | "keys" | "audit" | "grid" | "activity" | "chat" | "repairs";
  workspace?: string;
  name?: string;
}

const pingEvery = 30_000;
const pongWithin = 10_000;
const longestPause = 15_000;

export const live = $state<{ state: "connecting" | "open" | "dropped" }>({ state: "connecting" });

const notices = new EventTarget();
let toldAt = -Infinity;

/** The milliseconds since the last notice. */
export const quietFor = (): number => performance.now() - toldAt;

export function tell(notice: Notice): void {
  toldAt = performance.now();
  notices.dispatchEvent(new CustomEvent("notice", { detail: notice }));
}

/** Returns what stops the listening. */
export function listen(hear: (notice: Notice) => void): () => void {
  const listener = (event: Event) => {
    hear((event as CustomEvent<Notice>).detail);
  };
  notices.addEventListener("notice", listener);
  return () => {
    notices.removeEventListener("notice", listener);
  };
}

/** Keeps a socket open until the signal. */
export async function stayConnected(signal: AbortSignal): Promise<void> {
  for (let pause = 250; !signal.aborted; pause = Math.min(2 * pause, longestPause)) {
    const began = Date.now();
    try {
      await converse((await call<{ url: string }>("POST", "tickets", { signal })).url, signal);
    } catch {
      // The page says that it is not live, and tries again.
    }
    if (Date.now() - began > longestPause) pause = 250;
    live.state = "dropped";
    await new Promise((resume) => setTimeout(resume, pause * (1 + Math.random())));
  }
}

/** Resolves when the socket has ended or has fallen silent. */
function converse(address: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const socket = new WebSocket(address.startsWith("/") ? location.origin.replace("http", "ws") + address : address);
    const end = () => {
      clearInterval(pings);
      clearTimeout(silence);
      signal.removeEventListener("abort", end);
      socket.onclose = socket.onmessage = null;
      socket.close();
      resolve();
    };
    let silence = setTimeout(end, pongWithin);
    const pings = setInterval(() => {
      socket.send("ping");
      silence = setTimeout(end, pongWithin);
    }, pingEvery);
    signal.addEventListener("abort", end);
    socket.onclose = end;
    socket.onopen = () => {
      clearTimeout(silence);
      live.state = "open";
      tell({ kind: "gap" });
    };
    socket.onmessage = ({ data }) => {
      clearTimeout(silence);
      const message = JSON.parse(data as string) as { type?: string; changes?: Notice[] };
      if (message.type === "unlisted") end();
      message.changes?.forEach(tell);
    };
  });
}
