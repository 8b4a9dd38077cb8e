// The browser's own question before the page goes, for what only the page's memory holds.

/** Returns what lets the page go again. */
export function warnBeforeUnload(): () => void {
  const warn = (event: Event) => {
    event.preventDefault();
  };
  addEventListener("beforeunload", warn);
  return () => {
    removeEventListener("beforeunload", warn);
  };
}
