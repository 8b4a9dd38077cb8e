// One folder's listing, over as many pages as have been asked for.
import { call, path } from "../../../lib/api.ts";
import { Load } from "../../../lib/load.svelte.ts";
import type { Counts, Entry, Listing } from "../../../lib/types.ts";

export function lapses(file: Entry): boolean {
  return Number(/[?&]exp=(\d+)/.exec(file.url)?.[1] ?? Infinity) * 1000 < Date.now() + 30_000;
}

/** Every listing signs its links anew. A file that has not changed keeps its link, and so its picture. */
export function keepLinks(files: Entry[], earlier: Entry[] = []): Entry[] {
  const known = Object.fromEntries(earlier.map((file) => [file.uri, file]));
  return files.map((file) => {
    const was = known[file.uri];
    return was?.created === file.created && was.size === file.size && !lapses(was) ? { ...file, url: was.url } : file;
  });
}

export class Folder {
  readonly load: Load<Listing>;
  #pages = 1;

  constructor(workspace: string, readonly name: keyof Counts) {
    this.load = new Load<Listing>(() => path`workspaces/${workspace}/folders/${name}`, {
      // Downloads are on the Grid, so only a call in the browser hints at one.
      on: (notice) => notice.workspace === workspace && (name === "downloads" ? notice.kind === "session" : notice.kind === "files" && notice.name === name),
      lags: (listing) => (listing?.files.length ?? 0) > 990,
      read: (route, signal, last) => this.#read(route, signal, last),
    });
  }

  get files(): Entry[] {
    return this.load.value?.files ?? [];
  }

  more(): Promise<void> {
    this.#pages++;
    return this.load.refresh();
  }

  async #read(route: string, signal: AbortSignal, last: Listing | undefined): Promise<Listing> {
    let all = await call<Listing>("GET", route, { signal });
    for (let page = 1; page < this.#pages && all.next; page++) {
      const older = await call<Listing>("GET", route + path`?before=${all.next}`, { signal });
      all = { ...older, files: [...all.files, ...older.files] };
    }
    // Two downloads can come to one name once a secret is taken out of theirs.
    const single = Object.values(Object.fromEntries(all.files.map((file) => [file.uri, file])));
    return { ...all, files: keepLinks(single, last?.files) };
  }
}
