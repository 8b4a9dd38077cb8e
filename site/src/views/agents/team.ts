// The assistant's agents and budgets, which are saved together.
import { call } from "../../lib/api.ts";
import type { Agent, Assistant } from "../../lib/types.ts";

export const duties: Record<Agent["role"], string> = {
  orchestrator: "Talks with you, works in the browser, and hands parts of the work to the others.",
  explorer: "Finds its way around a site. It only looks.",
  builder: "Writes flows, as drafts that wait for your approval.",
  checker: "Runs a draft, and compares what it did with what was wanted.",
};

export const readTeam = (): Promise<Assistant> => call("GET", "assistant");

/** Saves changes over the version that the operator was shown. */
export async function saveTeam({ agents, budgets, revision }: Assistant, changes: Partial<Assistant>): Promise<void> {
  await call("PUT", "assistant", { body: { agents, budgets, revision, ...changes } });
}
