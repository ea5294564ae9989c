export const SERVER_NAME = "agent-vent";

export type ClientName = "claude" | "codex" | "cursor";

/** How a client starts the MCP server. */
export interface Server {
  command: string;
  args: string[];
}

export type Outcome = "added" | "updated" | "removed" | "unchanged" | "skipped" | "failed";

/** An agent that speaks MCP. `register` and `unregister` throw an error that names the cause and the mend. */
export interface Client {
  name: ClientName;
  installed: boolean;
  /** Where the client keeps its list of servers. */
  configFile: string;
  skillsDir: string;
  register(server: Server): Promise<Outcome>;
  unregister(): Promise<Outcome>;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether an entry in a client's list of servers already starts `server`. */
export function starts(entry: unknown, server: Server): boolean {
  if (!isTable(entry)) return false;
  return entry.command === server.command && JSON.stringify(entry.args ?? []) === JSON.stringify(server.args);
}
