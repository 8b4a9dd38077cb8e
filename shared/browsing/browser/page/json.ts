// Turns a script's result into JSON. Left to the drivers, each would do it in its own
// way, fail on half a surrogate pair, and give its private id for an element.
import { carried, describe } from "./dom.ts";

/** As a list's item, what has no JSON form becomes null. */
export function toJSON(result: unknown): string {
  return JSON.stringify([result], plain).slice(1, -1);
}

function plain(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // Some libraries give arrays a toJSON that returns text.
  if (Array.isArray(this[key])) return this[key];
  if (typeof value === "string") return carried(value);
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Element) return describe(value);

  const kind = Object.prototype.toString.call(value);
  if (kind === "[object Object]") return value;
  if (kind === "[object Error]") return (value as Error).toString();
  if (kind === "[object Window]" || value instanceof Node) return kind;
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>);
  // The browser's own objects keep their fields on their prototypes.
  const fields: Record<string, unknown> = {};
  for (const name in value) fields[name] = Reflect.get(value, name);
  return fields;
}
