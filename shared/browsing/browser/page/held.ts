// Runs one of our scripts for the fast path, where no driver stands between to carry elements.
import { kept } from "./dom.ts";

const key = "element-6066-11e4-a52e-4f735466cecf";
const mostHeld = 64;

interface Held {
  elements: Map<string, Element>;
  count: number;
}

type Outcome = { value: unknown } | { loading: true } | { stale: true };

/** Unless it is `impatient`, it runs nothing in a page that is still loading. */
export function held(script: (...args: unknown[]) => unknown, args: unknown[], impatient: boolean): Outcome | Promise<Outcome> {
  if (!impatient && document.readyState !== "complete") return { loading: true };
  const store = kept<Held>("held");
  const elements = (store.elements ??= new Map<string, Element>());
  const given = args.map((arg) => {
    const id = (arg as Partial<Record<string, string>> | null)?.[key];
    return id === undefined ? arg : elements.get(id);
  });
  if (given.some((arg) => arg === undefined || (arg instanceof Element && !arg.isConnected))) return { stale: true };

  const pack = (value: unknown): unknown => {
    if (value instanceof Element) {
      const id = `held ${String(performance.timeOrigin)} ${String((store.count = (store.count ?? 0) + 1))}`;
      elements.set(id, value);
      if (elements.size > mostHeld) elements.delete(elements.keys().next().value ?? "");
      return { [key]: id };
    }
    return value;
  };
  // Our scripts give elements only as members of their answer. This awaits no Promise of the page's making.
  return (async () => {
    const answer = await script(...given);
    const members = answer && typeof answer === "object" && !Array.isArray(answer) ? Object.entries(answer) : undefined;
    return { value: members ? Object.fromEntries(members.map(([name, member]) => [name, pack(member)])) : answer };
  })();
}
