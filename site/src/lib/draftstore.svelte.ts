// Where drafts are kept. A tab has its own, in sessionStorage, so that two tabs never share one.
// A tab that goes leaves them in localStorage, from which the next to open one takes it.
// There a key has a second line, so that one tab's draft never replaces another's.
import { parse } from "./json.ts";
import { session } from "./session.svelte.ts";
import { warnBeforeUnload } from "./unload.ts";

export interface StoredDraft<Thing = unknown, Form = object> {
  /** What it is a draft of, such as "the flow greet". */
  title: string;
  at: number;
  form: Form;
  /** The version that it started from. A new thing has none. */
  base?: Thing | undefined;
  /** What someone else did to the thing, once a save has met that. */
  conflict?: "changed" | "deleted" | undefined;
}

const prefix = "sf-draft ";
const leftFor = 30 * 86_400_000;

/** The drafts of which storage has only a part, or nothing. */
const inMemory: Record<string, { text: string; release: () => void } | undefined> = {};
/** Storage is not reactive, so every reader reads this too. */
let lastChange = $state.raw({});

/** The keys of the drafts whose editors are open. */
export const beingEdited = $state<Record<string, boolean>>({});

const keysIn = (storage: object, start = prefix) => Object.keys(storage).filter((key) => key.startsWith(start));

/** The keys in localStorage of the drafts of one thing, oldest first. */
const leftOf = (key: string) => keysIn(localStorage, key + "\n").sort();
const firstLine = (key: string) => key.replace(/\n.*/, "");

/** A draft belongs to one server and one person. */
export function draftKey(id: string): string {
  return prefix + JSON.stringify([session.site?.api_url, session.site?.who]) + id;
}

export function readDraft(key: string): StoredDraft | undefined {
  try {
    return (parse(inMemory[key]?.text ?? sessionStorage.getItem(key) ?? localStorage.getItem(leftOf(key).at(-1) ?? key) ?? "null") ?? undefined) as StoredDraft | undefined;
  } catch {
    return undefined;
  }
}

/** The drafts whose ids start with a text, oldest first. */
export function listDrafts(start = ""): (StoredDraft & { key: string })[] {
  const keys = [inMemory, sessionStorage, localStorage, lastChange].flatMap((storage) => keysIn(storage, draftKey(start)).map(firstLine));
  const drafts = keys.flatMap((key, i) => {
    const draft = keys.indexOf(key) === i && readDraft(key);
    return draft ? [{ ...draft, key }] : [];
  });
  return drafts.sort((a, b) => a.at - b.at);
}

/** Removes the one that readDraft gives. */
export function dropDraft(key: string): void {
  if (!inMemory[key] && sessionStorage.getItem(key) === null) localStorage.removeItem(leftOf(key).at(-1) ?? key);
  forget(key);
}

function forget(key: string): void {
  inMemory[key]?.release();
  Reflect.deleteProperty(inMemory, key);
  sessionStorage.removeItem(key);
  lastChange = {};
}

/** Sets this tab's draft, or removes it. Only its storable form leaves the page's memory. */
export function writeDraft(key: string, draft?: StoredDraft, storable = draft?.form): void {
  forget(key);
  if (!draft) return;
  const [text, stored] = [JSON.stringify(draft), JSON.stringify({ ...draft, form: storable })];
  try {
    sessionStorage.setItem(key, stored);
    if (text === stored) return;
  } catch {
    // Storage is full.
  }
  inMemory[key] = { text, release: warnBeforeUnload() };
}

export function dropAllDrafts(): void {
  for (const { key } of listDrafts()) {
    forget(key);
    for (const left of leftOf(key)) localStorage.removeItem(left);
  }
}

/** After a reload, the tab's drafts are its own again. */
function takeBack(): void {
  for (const key of keysIn(localStorage)) {
    const mine = localStorage.getItem(key) === sessionStorage.getItem(firstLine(key));
    if (mine || Date.now() - (readDraft(key)?.at ?? 0) > leftFor) localStorage.removeItem(key);
  }
}

takeBack();
addEventListener("pageshow", takeBack);
addEventListener("storage", () => (lastChange = {}));
addEventListener("pagehide", () => {
  for (const key of keysIn(sessionStorage)) {
    const text = sessionStorage.getItem(key) ?? "";
    if (!leftOf(key).some((left) => localStorage.getItem(left) === text)) localStorage.setItem(`${key}\n${Date.now()} ${Math.random()}`, text);
  }
});
