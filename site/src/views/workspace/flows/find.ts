// Where a flow is now.
import { find, path } from "../../../lib/api.ts";
import type { Flow } from "../../../lib/types.ts";

/** Reads the flow of that name that a workspace sees, if it sees one. */
export function findFlow(workspace: string, name: string): Promise<Flow | undefined> {
  return find<Flow>(path`workspaces/${workspace}/flows/${name}`, [400, 404]);
}
