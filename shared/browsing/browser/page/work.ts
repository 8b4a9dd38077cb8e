// Follows the requests and short timers that an action sets off, and those that these set off in turn.
import { kept, pause } from "./dom.ts";

interface Job {
  request: boolean;
  /** When to stop waiting for a timer that has not fired. */
  until: number;
}

interface Work {
  hooked: boolean;
  /** Set while one of our own scripts makes a timer. */
  ours: boolean;
  jobs: Map<unknown, Job>;
  /** What starts before this aborts is taken for an effect of the action. */
  window: AbortSignal;
  /** How many jobs lie between the action and the window. */
  depth: number;
  lastInput: number;
  requested: boolean;
}

// These keep a page that polls or animates for ever from being waited for.
const mostDepth = 6;
const longestTimer = 500;
const timersWithin = 1000;
const windowMs = 20;

const work = () => kept<Work>("work");

function open(depth: number): void {
  if (depth < mostDepth) Object.assign(work(), { depth, window: AbortSignal.timeout(windowMs) });
}

export function noteInput(): void {
  work().lastInput = performance.now();
  open(0);
}

/** An XMLHttpRequest's handlers run before its job has ended. */
// eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else names the event that is being handled.
const caused = () => work().window?.aborted === false || work().jobs?.has(window.event?.target) === true;

/** Returns what marks the job's end, or nothing if the action did not cause it. */
function begin(key: unknown, job: Job): (() => void) | undefined {
  const { ours, jobs, depth = 0 } = work();
  if (!jobs || ours || !caused()) return undefined;
  work().requested ||= job.request;
  jobs.set(key, job);
  return () => {
    if (jobs.delete(key) && jobs === work().jobs) open(depth + 1);
  };
}

const beginRequest = (key: object) => begin(key, { request: true, until: Infinity });

/** A proxy leaves the function looking as it did. */
function hook(owner: object, name: string, around: (call: () => unknown, args: unknown[], self: unknown) => unknown): void {
  const real: unknown = Reflect.get(owner, name);
  if (typeof real !== "function") return;
  Reflect.set(owner, name, new Proxy(real, { apply: (target, self: unknown, args: unknown[]) => around(() => Reflect.apply(target, self, args), args, self) }));
}

function hookPage(): void {
  const promised = (call: () => unknown) => {
    const answer = call() as Partial<Promise<unknown>> | undefined;
    const end = answer?.finally && beginRequest(answer);
    // The page gets the derived promise, so a rejection that it ignores is still reported.
    return end ? answer.finally?.(end) : answer;
  };
  hook(window, "fetch", promised);
  for (const name of ["json", "text", "blob", "arrayBuffer"]) hook(window.Response.prototype, name, promised);
  hook(window.XMLHttpRequest.prototype, "send", (call, _, self) => {
    const request = self as XMLHttpRequest;
    const answer = call();
    const end = request.readyState < 4 && beginRequest(request);
    if (end) request.addEventListener("loadend", end, { once: true });
    return answer;
  });
  hook(window, "setTimeout", (call, args) => {
    const [callback] = args;
    const delay = Number(args[1]) || 0;
    const due = performance.now() + delay;
    if (typeof callback !== "function" || !caused() || delay > longestTimer || due > (work().lastInput ?? 0) + timersWithin) return call();
    args[0] = function (this: unknown, ...given: unknown[]) {
      end?.();
      return Reflect.apply(callback, this, given) as unknown;
    };
    const id = call();
    const end = begin(id, { request: false, until: due + 250 });
    return id;
  });
  hook(window, "clearTimeout", (call, [id]) => {
    work().jobs?.delete(id);
    return call();
  });
}

/** Forgets the last action's work. */
export function followWork(): void {
  const now = Object.assign(work(), { jobs: new Map(), window: undefined, requested: false });
  if (!now.hooked) hookPage();
  now.hooked = true;
}

export type Busy = "request" | "timer" | undefined;

function busy(): Busy {
  const jobs = [...(work().jobs?.values() ?? [])].filter(({ until }) => until > performance.now());
  if (jobs.length > 0) return jobs.some(({ request }) => request) ? "request" : "timer";
  // What a job's end leads to may start a moment later.
  return work().depth && work().window?.aborted === false && work().requested ? "timer" : undefined;
}

/** Waits a little for the work to end, and says what is left of it. */
export async function workLeft(stop: () => unknown): Promise<Busy> {
  for (let looks = 0; looks < 30 && busy() && !stop(); looks++) await pause(5);
  return busy();
}

export const madeRequest = () => work().requested === true;
