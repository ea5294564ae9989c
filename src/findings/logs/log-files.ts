// Which files to read.
import { accessSync, constants, readdirSync, realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { AGENTS } from "../../agents/table.ts";
import { optionalPath } from "../../model/vent-record.ts";
import { unique } from "../../support/collections.ts";
import { errorText, systemCode, VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";

export interface LogFile {
  id: string;
  path: string;
  size: number;
  modifiedAt: number;
  inode: number;
  isCompressed: boolean;
  /** The agent in whose folder it lies. Several agents may share a format. */
  owner?: string;
}

export interface SkippedFile {
  path: string;
  /** Words that follow a count of files, such as "not readable". */
  why: string;
}

const ENTRIES_PER_PAUSE = 64;
const LOG_NAME = /\.jsonl(?:\.zst)?$/i;
/** Logs that we know of and cannot read. They are reported, so that nobody thinks they were read and had no failures. */
const UNREAD: [RegExp, string][] = [
  [/\.jsonl\.(?:gz|bz2|xz|zip)$/i, "compressed with something other than zstd"],
  [/^(?:session|rollout)-.*\.json$/, "in an older format of one JSON document"],
  [/^opencode\.db$/, "in opencode's database"],
];

/** The folders of every agent that exist here. */
export function usualFolders(env: NodeJS.ProcessEnv): string[] {
  return AGENTS.flatMap(({ logs }) => logs?.folders(env) ?? [])
    .map((folder) => resolve(folder))
    .filter((folder) => accessError(folder) === undefined);
}

/** The real paths of what a caller named. */
export function existingRoots(paths: readonly string[]): string[] {
  return unique(
    paths.map((path) => {
      const error = accessError(path);
      if (error === undefined) return realpathSync(path);
      const reason = systemCode(error) === "ENOENT" ? "it does not exist" : errorText(error);
      const mend = "Give a session log or a folder of them, or no path for the usual folders.";
      throw new VentError("not_found", `Cannot scan ${optionalPath(`${path}: ${reason}`)}. ${mend}`);
    }),
  );
}

/** Every log under the roots, once each. `pause` is awaited between folders. */
export async function findLogs(
  roots: readonly string[],
  env: NodeJS.ProcessEnv,
  pause: () => Promise<void>,
): Promise<{ files: LogFile[]; skipped: SkippedFile[] }> {
  const owners = AGENTS.flatMap((agent) =>
    (agent.logs?.folders(env) ?? []).map((folder) => ({ folder, name: agent.name })),
  );
  const files: LogFile[] = [];
  const skipped: SkippedFile[] = [];
  const visited = new Set<string>();

  /** Adds a log to `files`, or walks a folder. */
  async function visit(path: string): Promise<void> {
    if (visited.has(path)) return;
    visited.add(path);
    const stats = statSync(path);
    if (stats.isDirectory()) await walk(path);
    if (!stats.isFile() || stats.size === 0) return;
    files.push({
      id: sha256(path).slice(0, 16),
      path,
      size: stats.size,
      modifiedAt: stats.mtimeMs,
      inode: stats.ino,
      isCompressed: /\.zst$/i.test(path),
      owner: owners.find(({ folder }) => path.startsWith(folder))?.name,
    });
  }

  async function walk(folder: string): Promise<void> {
    for (const [index, entry] of readdirSync(folder, { withFileTypes: true }).entries()) {
      if (index % ENTRIES_PER_PAUSE === 0) await pause();
      const listed = `${folder}${sep}${entry.name}`;
      const isLog = LOG_NAME.test(entry.name);
      const why = isLog ? undefined : UNREAD.find(([name]) => name.test(entry.name))?.[1];
      if (why) skipped.push({ path: listed, why });
      try {
        const path = entry.isSymbolicLink() ? realpathSync(listed) : listed;
        const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && statSync(path).isDirectory());
        if (isLog || isFolder) await visit(path);
      } catch (error) {
        if (typeof systemCode(error) !== "string") throw error;
        if (isLog || entry.isDirectory()) skipped.push({ path: listed, why: "not readable" });
      }
    }
  }

  for (const root of roots) await visit(root);
  return { files, skipped };
}

function accessError(path: string): unknown {
  try {
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    return error;
  }
}
