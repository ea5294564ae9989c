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
  /** It follows "3 files". */
  why: string;
}

const LOG_NAME = /\.jsonl(?:\.zst)?$/i;
/** Logs that we know of and cannot read. They are named, so that nobody takes silence for a clean bill. */
const UNREAD: [RegExp, string][] = [
  [/\.jsonl\.(?:gz|bz2|xz|zip)$/i, "compressed with something other than zstd"],
  [/^(?:session|rollout)-.*\.json$/, "in an older format of one JSON document"],
  [/^opencode\.db$/, "in opencode's database"],
];

/** The folders of every agent that exist here. */
export function usualFolders(env: NodeJS.ProcessEnv): string[] {
  return AGENTS.flatMap(({ logs }) => logs?.folders(env) ?? [])
    .map((folder) => resolve(folder))
    .filter((folder) => obstacle(folder) === undefined);
}

/** The real paths of what a caller named. */
export function existingRoots(paths: readonly string[]): string[] {
  return unique(
    paths.map((path) => {
      const error = obstacle(path);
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

  /** Returns whether it is a folder that is still to be read. */
  function take(path: string): boolean {
    if (visited.has(path)) return false;
    visited.add(path);
    const stats = statSync(path);
    if (stats.isFile() && stats.size > 0) {
      const owner = owners.find(({ folder }) => path.startsWith(folder))?.name;
      const { size, mtimeMs: modifiedAt, ino: inode } = stats;
      files.push({
        id: sha256(path).slice(0, 16),
        path,
        size,
        modifiedAt,
        inode,
        isCompressed: /\.zst$/i.test(path),
        owner,
      });
    }
    return stats.isDirectory();
  }

  async function visit(folder: string): Promise<void> {
    for (const [index, entry] of readdirSync(folder, { withFileTypes: true }).entries()) {
      if (index % 64 === 0) await pause();
      const listed = `${folder}${sep}${entry.name}`;
      const isLog = LOG_NAME.test(entry.name);
      const why = isLog ? undefined : UNREAD.find(([name]) => name.test(entry.name))?.[1];
      if (why) skipped.push({ path: listed, why });
      try {
        const path = entry.isSymbolicLink() ? realpathSync(listed) : listed;
        const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && statSync(path).isDirectory());
        if ((isLog || isFolder) && take(path)) await visit(path);
      } catch (error) {
        if (typeof systemCode(error) !== "string") throw error;
        if (isLog || entry.isDirectory()) skipped.push({ path: listed, why: "not readable" });
      }
    }
  }

  for (const root of roots) if (take(root)) await visit(root);
  return { files, skipped };
}

function obstacle(path: string): unknown {
  try {
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    return error;
  }
}
