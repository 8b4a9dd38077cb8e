// A paged list that stays current. The pages come from an index, which lags, so an
// item that a notice names is read by itself, and that reading wins.
import { SvelteMap } from "svelte/reactivity";
import { call, Refusal } from "./api.ts";
import { listen, type Notice } from "./live.svelte.ts";
import { indexLag, Load } from "./load.svelte.ts";

export interface Source<T> {
  /** The route of the first page. It must end in a query. */
  route: () => string;
  /** The field of an answer that holds the items, and the variable that takes its next. */
  field: string;
  cursor: string;
  /** The route of one item, which is also its key. */
  routeOf: (item: T) => string;
  /** The items that a notice is about, or "all". */
  named: (notice: Notice, items: T[]) => string[] | "all";
  belongs: (item: T) => boolean;
  order: (a: T, b: T) => number;
  /** Whether to read on past a page with no items, as a search among many records gives. */
  skipsEmptyPages?: boolean;
}

interface Pages<T> {
  items: T[];
  next: string;
}

// However busy the server is, a page reads only so much: a few items at a time, each with a rest
// after it. Past that, it reads its pages again every few seconds.
const atOnce = 4;
const rest = 400;
const mostFresh = 48;

/** Several feeds may want one item at one moment. */
const reading: Record<string, Promise<unknown> | undefined> = {};

function readItem<T>(route: string): Promise<T | null> {
  queueMicrotask(() => Reflect.deleteProperty(reading, route));
  return (reading[route] ??= call<T>("GET", route).catch((error: unknown) => {
    if (error instanceof Refusal && error.status === 404) return null;
    throw error;
  })) as Promise<T | null>;
}

export class Feed<T> {
  readonly load: Load<Pages<T>>;
  #source: Source<T>;
  #pages = 1;
  #fresh = new SvelteMap<string, { item: T | null; at: number }>();
  /** The items being read or resting, and whether each must be read again after that. */
  #busy = new SvelteMap<string, boolean>();
  #later: number | undefined;
  #skippedAt = 0;

  constructor(source: Source<T>) {
    this.#source = source;
    this.load = new Load(source.route, {
      on: (notice) => source.named(notice, this.items) === "all",
      lags: () => true,
      read: (route, signal, last) => this.#readPages(route, signal, last),
    });
    $effect(() =>
      listen((notice) => {
        const named = source.named(notice, this.items);
        if (named !== "all") for (const route of named) void this.#hear(route);
      }),
    );
  }

  readonly items: T[] = $derived.by(() => {
    const { routeOf, belongs, order } = this.#source;
    const listed = (this.load.value?.items ?? []).filter((item) => !this.#fresh.has(routeOf(item)));
    const fresh = [...this.#fresh.values()].flatMap(({ item }) => (item ? [item] : []));
    return [...listed, ...fresh].filter(belongs).sort(order);
  });

  get hasMore(): boolean {
    return Boolean(this.load.value?.next);
  }

  more(): Promise<void> {
    this.#pages++;
    return this.load.refresh();
  }

  /** Reads one item now. */
  async update(route: string): Promise<void> {
    const at = Date.now();
    try {
      const item = await readItem<T>(route);
      if (at >= (this.#fresh.get(route)?.at ?? 0)) this.#fresh.set(route, { item, at });
    } catch {
      this.#catchUp();
    }
  }

  async #hear(route: string): Promise<void> {
    if (this.#busy.has(route)) {
      this.#busy.set(route, true);
    } else if (this.#busy.size >= atOnce || this.#fresh.size >= mostFresh) {
      this.#catchUp();
    } else {
      this.#busy.set(route, false);
      await this.update(route);
      await new Promise((resume) => setTimeout(resume, rest));
      const again = this.#busy.get(route);
      this.#busy.delete(route);
      if (again) await this.#hear(route);
    }
  }

  /** Reads the pages again, the last time when the index has what was skipped. */
  #catchUp(skippedAt = Date.now()): void {
    this.#skippedAt = skippedAt;
    if (this.#later !== undefined) return;
    this.#later = window.setTimeout(() => {
      this.#later = undefined;
      this.load.soon();
      if (Date.now() - this.#skippedAt <= indexLag) this.#catchUp(this.#skippedAt);
    }, 2 * indexLag);
  }

  async #readPages(route: string, signal: AbortSignal, last: Pages<T> | undefined): Promise<Pages<T>> {
    const { field, cursor, routeOf, skipsEmptyPages } = this.#source;
    const began = Date.now();
    if (!last) this.#pages = 1;
    let items: T[] = [];
    let next = "";
    let pages = 0;
    do {
      const answer = await call<Record<string, T[]> & { next?: string }>("GET", `${route}&${cursor}=${encodeURIComponent(next)}`, { signal });
      const routes = items.map(routeOf);
      items = [...items, ...(answer[field] ?? []).filter((item) => !routes.includes(routeOf(item)))];
      next = answer.next ?? "";
      if (!skipsEmptyPages || items.length > routes.length) pages++;
    } while (next && pages < this.#pages);
    for (const [key, { at }] of this.#fresh) if (at < began - indexLag) this.#fresh.delete(key);
    return { items, next };
  }
}
