// An editor's form, which outlasts the editor until it is saved or discarded.
import { untrack } from "svelte";
import { beingEdited, draftKey, dropDraft, readDraft, type StoredDraft, writeDraft } from "./draftstore.svelte.ts";

export interface DraftOptions<Thing, Form> {
  /** Names the thing among all that can be edited. */
  id: string;
  /** What it is a draft of, such as "the flow greet". */
  title: string;
  /** The version to start from if there is no draft. A new thing has none. */
  thing: Thing | undefined;
  /** It must give plain JSON. */
  formOf: (thing: Thing | undefined) => Form;
  /** Leaves out what must never be in the browser's storage. */
  storable?: (form: Form) => Form;
  /** Leaves out of the draft what a save can read again from the server. */
  abridge?: (form: Form, base: Thing) => { form: Form; base: Thing };
  /** Replaces mergeFields. */
  merge?: (mine: Form, was: Form, theirs: Form) => Form;
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Gives their fields, but mine where I changed one. */
export function mergeFields<Form extends object>(mine: Form, was: Form, theirs: Form): Form {
  return { ...theirs, ...Object.fromEntries(Object.entries(mine).filter(([field, value]) => !same(value, was[field as keyof Form]))) };
}

/** Make it while a component starts. */
export class Draft<Thing, Form extends object> {
  form: Form;
  base: Thing | undefined;
  conflict: StoredDraft["conflict"];
  /** When it was last changed, if that was before this editor opened. */
  restoredFrom: number | undefined;
  /** Counts the times that the form was replaced, for a field that reads it only once. */
  replaced = $state(0);

  #key: string;
  #options: DraftOptions<Thing, Form>;

  constructor(options: DraftOptions<Thing, Form>) {
    const key = draftKey(options.id);
    const found = readDraft(key) as StoredDraft<Thing, Form> | undefined;
    const base = found ? found.base : options.thing;
    [this.#key, this.#options] = [key, options];
    this.base = $state.raw(base);
    this.form = $state({ ...options.formOf(base), ...found?.form });
    this.conflict = $state(found?.conflict);
    this.restoredFrom = $state(found?.at);

    $effect(() => {
      untrack(() => {
        dropDraft(key);
        beingEdited[key] = true;
      });
      return () => (beingEdited[key] = false);
    });
    $effect(() => {
      const form = JSON.parse(JSON.stringify(this.form)) as Form;
      const at = found && same(form, found.form) ? found.at : Date.now();
      const draft = { title: options.title, at, ...this.#abridged(form), conflict: this.conflict };
      writeDraft(key, this.dirty ? draft : undefined, options.storable?.(draft.form));
    });
  }

  #abridged(form: Form): { form: Form; base: Thing | undefined } {
    const { base } = this;
    const { abridge } = this.#options;
    return abridge && base !== undefined ? abridge(form, base) : { form, base };
  }

  get dirty(): boolean {
    return this.conflict === "deleted" || !same(this.form, this.#options.formOf(this.base));
  }

  /** The version that a save expects to replace. There is none if the save makes the thing. */
  get expected(): Thing | undefined {
    return this.conflict === "deleted" ? undefined : this.base;
  }

  /** Moves the changes on to the version that someone else has saved, or notes that they deleted it. */
  rebase(theirs: Thing | undefined): void {
    this.conflict = theirs ? "changed" : "deleted";
    if (!theirs) return;
    const { formOf, merge = mergeFields } = this.#options;
    this.form = merge(this.form, formOf(this.base), formOf(theirs));
    this.base = theirs;
    this.replaced++;
  }

  /** Drops the changes, and starts again from a version. */
  reset(thing: Thing | undefined): void {
    [this.base, this.form, this.conflict, this.restoredFrom] = [thing, this.#options.formOf(thing), undefined, undefined];
    this.replaced++;
  }

  /** Call it as the editor closes for good. A slow save spares what a later editor has made of the draft. */
  end(): void {
    if (same(readDraft(this.#key)?.form, this.#abridged(this.form).form)) writeDraft(this.#key);
  }
}
