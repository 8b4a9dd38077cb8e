import { is } from "./dom.ts";

const regions = Object.entries({
  search: "search, [role=search]",
  navigation: "nav, [role=navigation]",
  banner: "[role=banner], header:not(main *, article *, section *, aside *)",
  contentinfo: "[role=contentinfo], footer:not(main *, article *, section *, aside *)",
  complementary: "aside, [role=complementary]",
  main: "main, [role=main]",
});

/** What surrounds a page's content. */
export const furniture = regions.flatMap(([name, css]) => (name === "main" || name === "search" ? [] : [css])).join(",");

export function regionOf(element: Element): string | undefined {
  const landmark = element.closest(regions.map(([, css]) => css).join(","));
  return regions.find(([, css]) => is(landmark, css))?.[0];
}
