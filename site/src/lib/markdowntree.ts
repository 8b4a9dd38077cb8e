// Markdown as a tree of the few elements that the site draws. Its authors include models and the pages that they read.
import MarkdownIt, { type Token } from "markdown-it";

export interface Branch {
  tag: string;
  children: Part[];
  href?: string;
  start?: number;
  align?: string;
}

export type Part = string | Branch;

/** Elements below this depth are left out, and their text is kept. The parser reads no deeper than 100. */
const maxDepth = 40;

const parser = new MarkdownIt({ html: false, linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Every address is parsed, so that one which may not be a link is still shown.
parser.validateLink = () => true;

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

/** The text's top headings get the level given, and none skips a level. */
export function markdownTree(text: string, level: number): Part[] {
  const headings: string[] = [];

  function opened(token: Token, inLink: boolean): Branch {
    const branch: Branch = { tag: token.hidden ? "" : token.tag, children: [] };
    if (token.type === "heading_open") {
      while ((headings.at(-1) ?? "") >= token.tag) headings.pop();
      branch.tag = `h${Math.min(6, level + headings.push(token.tag) - 1)}`;
    } else if (token.type === "link_open") {
      branch.href = attribute(token, "href");
      if (inLink || !/^(https?:\/\/|mailto:)/i.test(branch.href)) branch.tag = "";
    } else if (token.type === "ordered_list_open") {
      branch.start = Number(attribute(token, "start") || 1);
    } else {
      branch.align = /center|right/.exec(attribute(token, "style"))?.[0];
    }
    return branch;
  }

  function build(tokens: Token[]): Part[] {
    const root: Branch = { tag: "", children: [] };
    const outer: Branch[] = [];
    let current = root;
    let tooDeep = 0;
    for (const token of tokens) {
      if (token.nesting !== 0 && (tooDeep > 0 || (token.nesting > 0 && outer.length === maxDepth))) {
        tooDeep += token.nesting;
      } else if (token.nesting > 0) {
        outer.push(current);
        const branch = opened(token, outer.some((above) => above.tag === "a"));
        current.children.push(branch);
        current = branch;
      } else if (token.nesting < 0) {
        if (!current.tag && current.href && token.info !== "auto") current.children.push(` (${parser.normalizeLinkText(current.href)})`);
        current = outer.pop() ?? root;
      } else {
        current.children.push(leaf(token));
      }
    }
    return root.children;
  }

  function leaf(token: Token): Part {
    switch (token.type) {
      case "inline":
        return { tag: "", children: build(token.children ?? []) };
      case "image":
        return `[Image: ${[token.content, parser.normalizeLinkText(attribute(token, "src"))].filter(Boolean).join(", ")}]`;
      case "code_inline":
        return { tag: "code", children: [token.content] };
      case "code_block":
      case "fence":
        return { tag: "pre", children: [token.content] };
      case "softbreak":
      case "hardbreak":
      case "hr":
        return { tag: token.tag, children: [] };
      default:
        return token.content;
    }
  }

  return build(parser.parse(text, {}));
}
