// Values as people read them.
import type { Row, SiteData, Status, Summary } from "./types.ts";

export function count(n: number, noun: string, plural = noun + "s"): string {
  return `${n.toLocaleString()} ${n === 1 ? noun : plural}`;
}

export function bytes(n: number): string {
  if (n < 1000) return `${n} B`;
  return n < 999_500 ? `${Math.round(n / 1000)} KB` : `${Number((n / 1e6).toFixed(1))} MB`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min` + (seconds % 60 ? ` ${seconds % 60} s` : "");
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function took(run: Summary): string {
  return run.ended_at && run.started_at ? duration(Date.parse(run.ended_at) - Date.parse(run.created_at)) : "";
}

/** A run of the assistant's has no flow. */
export const titleOf = (run: Summary): string => run.assistant?.title ?? run.flow;

/** What a run is, if it is the assistant's doing. */
export function kindOf({ assistant, draft, trigger }: Summary): string | undefined {
  if (draft) return "trial of a draft";
  return assistant && (trigger === "schedule" ? "scheduled task" : trigger);
}

/** Such as "2 steps failed". The one step that failed a run goes without saying. */
export function failuresOf({ status, steps_failed, items_failed }: Pick<Summary, "status" | "steps_failed" | "items_failed">): string {
  if (items_failed) return `${count(items_failed, "item")} failed`;
  return steps_failed > (status === "failed" ? 1 : 0) ? `${count(steps_failed, "step")} failed` : "";
}

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto", style: "short" });

export function since(time: number, now: number): string {
  const minutes = (time - now) / 60_000;
  if (Math.abs(minutes) < 1) return minutes > 0.3 ? "in a moment" : "just now";
  if (Math.abs(minutes) < 59.5) return relative.format(Math.round(minutes), "minute");
  return Math.abs(minutes) < 36 * 60 ? relative.format(Math.round(minutes / 60), "hour") : relative.format(Math.round(minutes / 1440), "day");
}

export function localTime(time: number | string): string {
  return new Date(time).toLocaleString(undefined, { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
}

export function clock(time: number): string {
  return new Date(time).toLocaleTimeString(undefined, { hour12: false });
}

export function asText(value: unknown, indent?: number): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : JSON.stringify(value, null, indent);
}

export function browserName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function stateOf(row: Row): "open" | "unknown" | "idle" {
  if (row.live) return "open";
  return row.attached && !row.grid_listed ? "unknown" : "idle";
}

export function isFinal(status: Status): boolean {
  return status !== "queued" && status !== "running";
}

const tones: Partial<Record<string, string>> = {
  open: "good", ok: "good", running: "info", unknown: "warn", interrupted: "warn", failed: "bad",
  env: "info", client: "info", args: "ink", caller: "ink", file: "good", config: "good", site: "accent",
};

/** The colour of a state, a status or a source. */
export function toneOf(word: string): string {
  return tones[word] ?? "quiet";
}

/** Each thing in a site's storage. */
export function itemsOf({ storage }: SiteData) {
  return storage.flatMap((one) =>
    Object.entries({ local: one.local_storage, session: one.session_storage }).flatMap(([kind, items]) =>
      Object.entries(items).map(([key, value]) => ({ origin: one.origin, kind, key, value })),
    ),
  );
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** All who sign in with the admin token have one name, so it may be the reader or a colleague. */
export const operatorName = (name: string): string => (name === "admin" ? "an operator" : name);

/** Spells out each character that has no shape, or that breaks or reorders a line, in a text that a person is to approve. */
export const visible = (text: string): string =>
  text.replace(/\r(?!\n)|[^\P{Cc}\t\r\n]|[\p{Cf}\p{Zl}\p{Zp}]/gu, (unseen) => `⟨U+${(unseen.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`);
