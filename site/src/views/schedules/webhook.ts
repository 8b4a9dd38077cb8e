// A schedule's webhook, in the forms that edit one.
import { find } from "../../lib/api.ts";
import { showOnce } from "../../lib/once.ts";
import type { Schedule } from "../../lib/types.ts";

/** Stands for the rest of a webhook's address, which many receivers take as their password. */
const ellipsis = "…";

/** Keeps all but the host of the saved webhook's address out of the browser's storage. */
export function abridge<Form extends { webhook: string }>(form: Form, base: Schedule): { form: Form; base: Schedule } {
  if (!base.webhook) return { form, base };
  const webhook = base.webhook.replace(/^(\w+:\/\/)(?:[^/?#]*@)?([^/?#]*).*/, "$1$2/" + ellipsis);
  return { form: form.webhook === base.webhook ? { ...form, webhook } : form, base: { ...base, webhook } };
}

/** A restored draft has only the start of the saved address. If the schedule has changed or gone since, the save is a conflict. */
export async function wholeWebhook(webhook: string, expected: Schedule | undefined, route: string): Promise<string> {
  if (!webhook.includes(ellipsis)) return webhook;
  if (webhook !== expected?.webhook) throw new Error("Nothing was saved: the draft has only the start of the webhook's address. Type all of it.");
  return (await find<Schedule>(route))?.webhook ?? "";
}

/** Shows the key of a webhook that a save has added. */
export function showNewKey(saving: Promise<Schedule & { webhook_secret?: string }>, expected: Schedule | undefined): Promise<Schedule> {
  return showOnce(saving, ({ name, webhook_secret }) =>
    webhook_secret && !expected?.webhook
      ? { id: "webhookSecret", title: `Saved ${name}. This is its webhook's key`, value: webhook_secret, advice: "The receiver checks each delivery's signature with it, as Standard Webhooks describes." }
      : undefined,
  );
}
