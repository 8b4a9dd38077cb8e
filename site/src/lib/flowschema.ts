// Which part of a flow's schema applies at a place in its text. That text is being typed, so it need not be valid.

export interface Schema {
  $defs?: Partial<Record<string, Schema>>;
  $ref?: string;
  anyOf?: Schema[];
  description?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  type?: unknown;
}

interface Place {
  /** The keys that lead there. */
  keys: string[];
  /** That of the step that it is in. */
  tool: string;
  /** Those declared before it. */
  parameters: string[];
}

const tokens = /"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|\$\{[^}\n]*\}?|(?<=^|\s)#.*|([\w-]+):(?=\s|$)(?: +(\w+)(?![\w:]))?|[{}[\],]/gm;

export function placeAt(text: string, at: number): Place {
  /** A key in brackets has the depth of those, and any other its column. */
  let open: { key: string; column: number; depth: number }[] = [];
  let [depth, tool] = [0, ""];
  const parameters: string[] = [];
  const columnOf = (offset: number) => offset - (offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0);
  const around = (offset: number) => open.filter((one) => (depth > 0 ? one.depth < depth : one.depth === 0 && one.column < columnOf(offset)));
  for (const { 0: token, 1: key, 2: value, index } of text.slice(0, at).matchAll(tokens)) {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth = Math.max(depth - 1, 0);
    if (!key) continue;
    open = around(index);
    if (open.map((one) => one.key).join() === "parameters,properties") parameters.push(key);
    open.push({ key, column: columnOf(index), depth });
    if (key === "tool") tool = value ?? "";
  }
  return { keys: around(at).map(({ key }) => key), tool, parameters };
}

/** A schema, and all that it refers to or holds a list of. */
function formsOf(root: Schema, schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  const [, , name = "", , member] = schema.$ref?.split("/") ?? [];
  const target = member ? root.$defs?.[name]?.properties?.[member] : root.$defs?.[name];
  return [schema, ...[target, schema.items, ...(schema.anyOf ?? [])].flatMap((other) => formsOf(root, other))];
}

/** The schema leaves these to speak for themselves, since an agent pays for each of its words. */
const plainArguments: Partial<Record<string, string>> = {
  url: "The address to go to first.", selector: "Which element.", wait_timeout: "Seconds to wait for it.", filename: "The name of the file that it saves.", max_rows: "The most rows to read.",
  max_bytes: "The most text to read.", full_page: "Take the whole page, and not only what is in view.", width: "In pixels.", height: "In pixels.", fields: "Each field's selector, and its value.",
  script: "JavaScript that runs in the page.", landscape: "Turn the paper on its side.", background: "Print backgrounds too.", at: "A point.", modifiers: "Keys to hold down.",
  glide: "Move the pointer there in steps.", uri: "The file to keep.", tool: "What the step does.", steps: "What to do, in order.", description: "What the flow is for.",
};

export function membersAt(root: Schema, { keys, tool }: Place): Record<string, Schema> {
  const membersOf = (schema: Schema | undefined) => Object.fromEntries(formsOf(root, schema).flatMap((form) => Object.entries(form.properties ?? {})));
  const members = keys.reduce((outer, key) => membersOf(key === "args" && "tool" in outer ? root.$defs?.[tool] : outer[key]), membersOf(root));
  // Any argument may be a ${reference}, which says nothing of this one.
  const aboutOf = (one: Schema) => formsOf(root, one).find((form) => form.description && form !== root.$defs?.reference && form !== root.$defs?.template)?.description;
  return Object.fromEntries(Object.entries(members).map(([name, one]) => [name, { ...one, description: aboutOf(one) ?? plainArguments[name] ?? "" }]));
}

export function choicesOf(root: Schema, schema: Schema | undefined): string[] {
  return formsOf(root, schema).flatMap((form) => form.enum ?? (form.type === "boolean" ? [true, false] : [])).map(String);
}
