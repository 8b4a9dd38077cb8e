// The view that the address names.

interface Route {
  parts: string[];
  query: Partial<Record<string, string>>;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function parse(hash: string): Route {
  const [path = "", query] = hash.replace(/^#\/?/, "").split("?");
  const parts = path.split("/").filter(Boolean).map(decode);
  if (parts[0] === "console") parts[0] = "grid";
  return { parts, query: Object.fromEntries(new URLSearchParams(query)) };
}

let current = $state.raw(parse(location.hash));
addEventListener("hashchange", () => (current = parse(location.hash)));

export const route = {
  get parts(): string[] {
    return current.parts;
  },
  get query(): Route["query"] {
    return current.query;
  },
};

/** An address within the workspace on view stays in its session. */
export function href(...parts: string[]): string {
  const { session } = current.query;
  const within = session && parts[0] === "workspaces" && parts[1] === current.parts[1];
  return "#/" + parts.map(encodeURIComponent).join("/") + (within ? "?session=" + encodeURIComponent(session) : "");
}

/** An address with the present one's query, after the changes. An empty value is left out. */
export function withQuery(address: string, changes: Record<string, string> = {}): string {
  const pairs = Object.entries({ ...current.query, ...changes }).filter((pair): pair is [string, string] => Boolean(pair[1]));
  const [bare = ""] = address.split("?");
  return pairs.length > 0 ? `${bare}?${pairs.map((pair) => pair.map(encodeURIComponent).join("=")).join("&")}` : bare;
}

export function go(address: string): void {
  location.hash = address;
}

/** Changes the query, and adds nothing to the browser's history. */
export function setQuery(changes: Record<string, string>): void {
  history.replaceState(null, "", withQuery(href(...current.parts), changes));
  current = parse(location.hash);
}
