// A secret as its editor holds it.
import { mergeFields } from "../../lib/draft.svelte.ts";
import type { Secret } from "../../lib/types.ts";

export interface SecretForm {
  name: string;
  description: string;
  origins: string;
  /** An empty value leaves a stored one as it is. */
  keys: { key: string; value: string; stored: boolean; hidden: boolean }[];
}

export function formOf(secret: Secret | undefined, name: string): SecretForm {
  return {
    name: secret?.name ?? name,
    description: secret?.description ?? "",
    origins: secret?.allowed_urls.join("\n") ?? "",
    keys: (secret?.keys ?? ["password"]).map((key) => ({ key, value: "", stored: Boolean(secret), hidden: !secret?.unmasked?.includes(key) })),
  };
}

export function withoutValues(form: SecretForm): SecretForm {
  return { ...form, keys: form.keys.map((row) => ({ ...row, value: "" })) };
}

export function addressesOf(form: SecretForm): string[] {
  return form.origins.split(/[\s,]+/).filter(Boolean);
}

/** What the server will cut an address to. */
export function originOf(address: string): string {
  try {
    return new URL(address).origin.replace(/\.(:\d+)?$/, "$1");
  } catch {
    return address;
  }
}

/** Merges origins and keys one by one, so that a save neither puts back what they removed nor removes what they added. */
export function merge(mine: SecretForm, was: SecretForm, theirs: SecretForm): SecretForm {
  const originsOf = (form: SecretForm) => addressesOf(form).map(originOf);
  const rowOf = (form: SecretForm, key: string) => form.keys.find((row) => row.key === key.trim());
  const stayed = originsOf(theirs).filter((origin) => originsOf(mine).includes(origin) || !originsOf(was).includes(origin));
  const added = originsOf(mine).filter((origin) => !originsOf(was).includes(origin) && !stayed.includes(origin));
  const myKeys = mine.keys.flatMap((row) => {
    const [before, now] = [rowOf(was, row.key), rowOf(theirs, row.key)];
    if (now) return [{ ...row, stored: true, hidden: row.hidden === before?.hidden ? now.hidden : row.hidden }];
    return before && !row.value ? [] : [{ ...row, stored: false }];
  });
  const theirKeys = theirs.keys.filter(({ key }) => !rowOf(was, key) && !myKeys.some((row) => row.key.trim() === key));
  return { ...mergeFields(mine, was, theirs), origins: [...stayed, ...added].join("\n"), keys: [...myKeys, ...theirKeys] };
}
