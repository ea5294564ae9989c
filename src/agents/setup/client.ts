// What `setup` and `doctor` need of an agent, and how its files are read and replaced.
import { existsSync, lstatSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { delimiter, dirname, isAbsolute } from "node:path";
import which from "which";
import { systemCode, VentError } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files.ts";

export const SERVER_NAME = "agent-vent";
export const SERVER_PART = "MCP server";
const BYTE_ORDER_MARK = /^\ufeff/;

/** How a client starts the MCP server. The last argument is `mcp`. */
export interface Server {
  command: string;
  args: string[];
}

export type SetupOutcome = "added" | "updated" | "removed" | "unchanged" | "skipped" | "failed";

/** One thing that `setup` installs. Its methods throw an error that names the cause and the mend. */
export interface SetupPart {
  what: string;
  path: string;
  /** A dry run says what would happen, and changes nothing. */
  install(isDryRun?: boolean): Promise<SetupOutcome>;
  remove(): Promise<SetupOutcome>;
}

/** An agent that speaks MCP. */
export interface Client {
  installed: boolean;
  skillsDir: string;
  /**
   * The server's part comes first. `userHad` names the settings that were there before us, which removal must leave.
   * `variables` are those that the server needs besides our own.
   */
  parts(server: Server, userHad: Set<string>, variables?: readonly string[]): SetupPart[];
  /** Our entry in its list of servers. */
  serverEntry(): Promise<unknown>;
  /** Whether it will run our hook at a session's start. */
  runsHooks?(): Promise<boolean>;
  /** Whether the user has told it to trust a folder. Absent where it keeps no such record that we can read. */
  trusts?(folder: string): Promise<boolean>;
  /** What the user must do when our hooks are installed but do not run. */
  hookAdvice?: string;
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

/** Relative entries of PATH are passed over, so that a project cannot supply the program. */
export function programOnPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const path = (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
  return (path && which.sync(name, { path, nothrow: true })) || undefined;
}

export function leftAlone(fault: string): VentError {
  return new VentError("config", `The file ${fault}, so it was left alone. Mend it and run setup again.`);
}

/** Undefined stands for no file. */
type Rewrite = (text: string | undefined) => string | undefined;

/** A part that consists of some text in one file. */
export function filePart(what: string, path: string, withOurs: Rewrite, withoutOurs: Rewrite): SetupPart {
  return {
    what,
    path,
    async install(isDryRun) {
      const text = await readIfPresent(path);
      const wanted = withOurs(text);
      if (wanted === text) return "unchanged";
      if (!isDryRun) await save(path, wanted);
      return withoutOurs(text) === text ? "added" : "updated";
    },
    async remove() {
      const text = await readIfPresent(path);
      const wanted = withoutOurs(text);
      if (wanted === text) return "unchanged";
      await save(path, wanted);
      return "removed";
    },
  };
}

/** The text of a file, or nothing when there is none. Bytes that are not UTF-8 are refused, not mangled. */
export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw systemCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA" ? leftAlone("is not UTF-8") : error;
  }
}

/** Writes in one step, keeping the file's mode, its byte-order mark and any symbolic link to it. */
async function save(path: string, text: string | undefined): Promise<void> {
  if (text === undefined) return rm(path);
  if (!existsSync(path) && lstatSync(path, { throwIfNoEntry: false })) throw leftAlone("is a link to nothing");
  const mark = BYTE_ORDER_MARK.exec(await readFile(path, "utf8").catch(() => ""))?.[0] ?? "";
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, mark + text);
}
