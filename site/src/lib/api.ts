// Calls to the admin API.
import { untrack } from "svelte";
import { parse } from "./json.ts";
import { route as view } from "./route.svelte.ts";
import { session } from "./session.svelte.ts";
import { FieldError, fieldsNamedIn, forPeople, nameRule } from "./words.ts";

export class Refusal extends Error {
  readonly status: number;
  /** The schedules that the change would break, each as workspace/name, if that is why. */
  readonly schedules: string[];
  /** The fields of a form that it may be about. */
  readonly fields: string[];

  constructor(status: number, message: string, schedules: string[] = []) {
    super(forPeople(message));
    this.fields = fieldsNamedIn(message);
    this.status = status;
    this.schedules = schedules;
  }
}

/** Whether the thing may have changed since it was read. */
export function isConflict(error: unknown): boolean {
  return error instanceof Refusal && error.status === 409 && error.schedules.length === 0;
}

/** Writes a path in which each value is one segment, or one value of the query, whatever it holds. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map((value) => encodeURIComponent(value)));
}

export interface Options {
  body?: unknown;
  signal?: AbortSignal;
  /** Makes a repeat do nothing twice. */
  key?: string;
  /** A token to try, in place of the session's. */
  token?: string;
  /** Lets the request outlive the page. */
  keepalive?: boolean;
}

const ofSession = /^workspaces\/([^/]+)\/(session|journal|files|folders|history|site-data|console|network|note)\b/;

/** Makes a route about the workspace on view one about the session that the address names. */
function inSession(route: string): string {
  const [workspace, chosen] = untrack(() => [view.parts[1], view.query.session]);
  if (!chosen || ofSession.exec(route)?.[1] !== workspace || /[?&]session=/.test(route)) return route;
  return route + (route.includes("?") ? "&" : "?") + path`session=${chosen}`;
}

/** Gives an answer that is a success, with its body unread. */
export async function send(method: string, route: string, options: Options = {}): Promise<Response> {
  // An address with such a segment would lead to another route.
  if (method !== "GET" && /\/\.{0,2}(\/|$)/.test(route.split("?")[0] ?? "")) throw new FieldError("name", nameRule);
  const address = "admin/" + inSession(route);
  const body = options.body === undefined ? null : JSON.stringify(options.body);
  const attempt = (token: string) => {
    const headers = new Headers({ Authorization: "Bearer " + token, "Content-Type": "application/json" });
    if (options.key) headers.set("Idempotency-Key", options.key);
    return fetch(address, { method, headers, body, signal: options.signal ?? null, keepalive: options.keepalive ?? false, cache: "no-store" }).catch(() => {
      throw new Refusal(0, "The server did not answer. Check your connection.");
    });
  };
  let token = options.token ?? untrack(() => session.token);
  let answer = await attempt(token);
  if (answer.status === 401 && options.token === undefined) {
    if (token === session.token) await session.renew?.();
    if (session.token && token !== session.token) answer = await attempt((token = session.token));
    if (answer.status === 401 && token === session.token) session.leave(true);
  }
  if (answer.ok) return answer;
  const failure = (await answer.json().catch(() => ({}))) as { error?: string; schedules?: string[] };
  throw new Refusal(answer.status, failure.error ?? `The server answered ${answer.status}. Try again shortly.`, failure.schedules);
}

export async function call<T>(method: string, route: string, options: Options = {}): Promise<T> {
  return parse(await (await send(method, route, options)).text()) as T;
}

/** Reads a thing that may not be there. */
export async function find<T>(route: string, absent = [404]): Promise<T | undefined> {
  try {
    return await call<T>("GET", route);
  } catch (error) {
    if (error instanceof Refusal && absent.includes(error.status)) return undefined;
    throw error;
  }
}

/** Deletes a thing only at the revision that the operator was shown. */
export async function deleteAsShown(route: string, noun: string, body: { revision: string; shared?: boolean; break_schedules?: boolean }): Promise<void> {
  try {
    await call("DELETE", route, { body });
  } catch (error) {
    if (!isConflict(error)) throw error;
    throw new Error(`Nothing was done: someone has changed this ${noun} since it was shown. Press Cancel, and look at it again.`, { cause: error });
  }
}

export { reason } from "./format.ts";

/** A key for Options. crypto.randomUUID is missing on a page over plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
