import { existsSync, lstatSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { systemCode, VentError } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files.ts";

export const SERVER_NAME = "agent-vent";

export type ClientName = "claude" | "codex" | "cursor";

/** How a client starts the MCP server. */
export interface Server {
  command: string;
  args: string[];
}

export type SetupOutcome = "added" | "updated" | "removed" | "unchanged" | "skipped" | "failed";

/** An agent that speaks MCP. `register` and `unregister` throw an error that names the cause and the mend. */
export interface Client {
  name: ClientName;
  installed: boolean;
  /** Where the client keeps its list of servers. */
  configFile: string;
  skillsDir: string;
  register(server: Server): Promise<SetupOutcome>;
  unregister(): Promise<SetupOutcome>;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether an entry in a client's list of servers already starts `server`. */
export function starts(entry: unknown, server: Server): boolean {
  if (!isTable(entry)) return false;
  return entry.command === server.command && JSON.stringify(entry.args ?? []) === JSON.stringify(server.args);
}

/** The text of a file, or nothing when there is none. Bytes that are not UTF-8 are refused, not mangled. */
export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    if (systemCode(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new VentError("config", "The file is not UTF-8, so it was left alone. Save it as UTF-8 and run setup again.");
  }
}

/** Writes in one step, keeping the mode of the file and any symbolic link to it. */
export async function save(path: string, text: string): Promise<void> {
  if (!existsSync(path) && lstatSync(path, { throwIfNoEntry: false })) {
    throw new VentError("config", "The file is a link to nothing. Mend or delete the link and run setup again.");
  }
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, text);
}
