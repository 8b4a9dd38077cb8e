// A chat that stays current: by long polls while the assistant works, and by notices otherwise.
import { call, path, Refusal } from "../../lib/api.ts";
import { Load } from "../../lib/load.svelte.ts";
import type { ChatDraft, ChatEntry, Transcript } from "../../lib/types.ts";

export interface Thread extends Transcript {
  drafts: ChatDraft[];
}

export const isOver = ({ state }: ChatEntry): boolean => state === "done" || state === "failed";

const pollRest = 80;
const retryAfter = 3000;

async function readEntries(route: string, signal: AbortSignal, last?: Thread): Promise<Transcript> {
  const open = last?.entries.find((entry) => !isOver(entry));
  const from = open?.n ?? (last?.entries.at(-1)?.n ?? 0) + 1;
  let page = await call<Transcript>("GET", route + path`?from=${from}` + (last?.status === "working" ? path`&seen=${last.version}&wait=15` : ""), { signal });
  // Another turn may have begun by reopening any entry.
  if (last && page.run !== last.run) return readEntries(route, signal);
  const entries = [...(last?.entries.filter(({ n }) => n < from) ?? []), ...page.entries];
  // The first page's status is kept, since only that is no newer than any of the entries.
  const first = page;
  while (page.more) {
    page = await call<Transcript>("GET", route + path`?from=${(entries.at(-1)?.n ?? 0) + 1}`, { signal });
    entries.push(...page.entries);
  }
  return { ...first, entries };
}

const draftChanges = (entries: ChatEntry[]) => entries.filter((entry) => entry.state === "done" && (entry.tool === "save_flow" || entry.question?.draft)).length;

async function read(route: string, signal: AbortSignal, last?: Thread | null): Promise<Thread | null> {
  try {
    const transcript = await readEntries(route, signal, last ?? undefined);
    const changes = draftChanges(transcript.entries);
    const unchanged = changes === 0 || (transcript.status === "working" && changes === draftChanges(last?.entries ?? []));
    const drafts = unchanged ? (last?.drafts ?? []) : (await call<{ drafts: ChatDraft[] }>("GET", route + "/drafts", { signal })).drafts;
    return { ...transcript, drafts };
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return null;
    throw error;
  }
}

/** Call it while a component starts. The value is null if there is no such chat. */
export function followChat(workspace: string, chat: string): Load<Thread | null> {
  const load: Load<Thread | null> = new Load(() => (chat ? path`workspaces/${workspace}/chats/${chat}` : ""), {
    on: (notice) => notice.workspace === workspace && load.value?.status !== "working" && (notice.kind === "chat" ? notice.name === chat : notice.kind === "flows"),
    read,
  });
  $effect(() => {
    if (load.loading || load.value?.status !== "working") return;
    const next = setTimeout(() => void load.refresh(), load.error ? retryAfter : pollRest);
    return () => {
      clearTimeout(next);
    };
  });
  return load;
}
