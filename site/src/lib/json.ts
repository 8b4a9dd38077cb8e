// JSON whose numbers keep the digits that they were written with.

const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

/** Whether this browser can keep a number that JavaScript cannot hold. */
export const keepsDigits = rawJSON !== undefined;

/** A number that would be written back differently becomes a value that only JSON.stringify can read. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source }: { source?: string } = {}) =>
    rawJSON && source && typeof value === "number" && String(value) !== source ? rawJSON(source) : value,
  );
}

/** Takes that care only with a text that holds a user's own values, since it is several times slower. */
export function parse(text: string): unknown {
  return /"(params|parameters|result)":/.test(text) ? parseExactly(text) : JSON.parse(text);
}
