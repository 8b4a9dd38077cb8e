// Reads back the fields that locate has noted for a form.
import { stateOf } from "./choice.ts";
import { focused, is, kept, line, pause } from "./dom.ts";
import { fieldOf, valueOf } from "./field.ts";
import { watch } from "./watch.ts";

export interface Form {
  fields: (Element | undefined)[];
}

interface Holding {
  checked?: boolean;
  /** What it holds: for a select, its option's value and label. */
  values: string[];
  password: boolean;
  combobox: boolean;
  /** Enter in it submits a form. */
  enters: boolean;
  inForm: boolean;
}

/** Leaves the last field, as a person would, since many pages judge or reformat a field only then. */
export function leaveField(): void {
  watch();
  (focused() as HTMLElement | null)?.blur();
}

/** A field that has gone is null. One that is not `readable`, because it holds a secret, has no values. */
export async function readForm(readable: boolean[]): Promise<(Holding | null)[]> {
  await pause(0);
  return readable.map((read, i) => {
    const element = kept<Form>("form").fields?.[i];
    if (!element?.isConnected) return null;
    const field = fieldOf(element);
    const label = field instanceof HTMLSelectElement ? [line(field.selectedOptions[0]?.label ?? "", 10_000)] : [];
    return {
      checked: stateOf(element).checked,
      values: read ? [...label, valueOf(field) ?? ""] : [],
      password: is(field, "input[type=password i]"),
      combobox: is(field, "[role=combobox], [aria-autocomplete]"),
      enters: is(field, "input:not([type=color i], [type=file i])"),
      inForm: field.closest("form") !== null,
    };
  });
}
