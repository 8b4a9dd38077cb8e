// What the server gives only once.
import { mount, unmount } from "svelte";
import ShownOnce from "../ui/ShownOnce.svelte";
import { warnBeforeUnload } from "./unload.ts";

export interface Once {
  /** That of the element with the value. */
  id: string;
  title: string;
  value: string;
  advice: string;
}

/** Shows the part of an answer that pick finds. It is shown outside every view, so whatever became of the one that asked. */
export async function showOnce<T>(request: Promise<T>, pick: (answer: T) => Once | undefined): Promise<T> {
  const release = warnBeforeUnload();
  let once: Once | undefined;
  try {
    once = pick(await request);
  } finally {
    if (!once) release();
  }
  if (once) {
    const ondone = () => {
      release();
      void unmount(shown);
    };
    const shown = mount(ShownOnce, { target: document.body, props: { once, ondone } });
  }
  return request;
}
