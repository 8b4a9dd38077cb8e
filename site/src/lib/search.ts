// How every search on the site matches. shared/text/search does the same on the server.
import { route } from "./route.svelte.ts";

/** What is typed in the search field of that name. */
export const searched = (name = "q"): string => route.query[name]?.trim() ?? "";

/** Whether each word of a query is somewhere in the texts, in any case. */
export function finds(query: string, ...texts: string[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}

/** Whether the view's own search finds them. */
export const matches = (...texts: string[]): boolean => finds(searched(), ...texts);
