// Notes as a tree of their names, in which letter case makes no difference.
import type { NoteSummary } from "../../../lib/types.ts";

/** A note, a folder, or both. */
export interface Branch {
  path: string;
  label: string;
  note?: NoteSummary;
  children: Branch[];
}

export const keyOf = (path: string): string => path.toUpperCase().toLowerCase();

/** A name as the server will store it. */
export const tidy = (typed: string): string =>
  typed.normalize().split("/").map((part) => part.trim().replace(/\s+/g, " ")).filter(Boolean).join("/");

const { compare } = new Intl.Collator(undefined, { numeric: true });

/** Gives each branch by its key. The root's is empty. */
export function branchesOf(notes: NoteSummary[]): Map<string, Branch> {
  const root: Branch = { path: "", label: "", children: [] };
  const all = new Map([["", root]]);
  for (const note of notes) {
    const labels = note.name.split("/");
    let parent = root;
    for (const [depth, label] of labels.entries()) {
      const path = labels.slice(0, depth + 1).join("/");
      let branch = all.get(keyOf(path));
      if (!branch) {
        all.set(keyOf(path), (branch = { path, label, children: [] }));
        parent.children.push(branch);
      }
      parent = branch;
    }
    parent.note = note;
  }
  for (const { children } of all.values()) children.sort((a, b) => compare(a.label, b.label));
  return all;
}

/** The branch's own note, and all under it. */
export function notesIn({ note, children }: Branch): NoteSummary[] {
  return [...(note ? [note] : []), ...children.flatMap(notesIn)];
}
