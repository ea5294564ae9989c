import { accessSync, constants, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { AGENTS } from "../../agents/table.ts";
import { clean } from "../../membrane/text.ts";
import { unique } from "../../support/collections.ts";
import { errorText, systemCode, VentError } from "../../support/errors.ts";

export const MAX_PATH = 400;

export interface LogFile {
  path: string;
  size: number;
  /** The caller asked for this very file, not for a folder that holds it. */
  isNamed: boolean;
}

export interface LogFiles {
  roots: string[];
  files: LogFile[];
  /** Files and folders that could not be looked at. */
  unreadable: number;
}

export interface Search {
  /** Files or folders. None means the usual folders of each agent. */
  paths: readonly string[];
  env: NodeJS.ProcessEnv;
  /** Epoch milliseconds. Earlier failures are left out. */
  since?: number;
}

/** Every log under the paths, once each. `pause` is awaited between entries. */
export async function findLogs({ paths, env, since }: Search, pause: () => Promise<void>): Promise<LogFiles> {
  const roots = paths.length > 0 ? paths.map(existing) : usualFolders(env);
  const found: LogFiles = { roots: unique(roots), files: [], unreadable: 0 };
  const visited = new Set<string>();

  async function visit(path: string, isNamed: boolean): Promise<void> {
    if (visited.has(path)) return;
    visited.add(path);
    const stats = statSync(path);
    if (stats.isFile() && isFresh(stats, since)) found.files.push({ path, size: stats.size, isNamed });
    if (!stats.isDirectory()) return;
    // Pi and Codex name logs by time, so this order reads a session before its forks.
    for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      await pause();
      const isLog = /\.jsonl$/i.test(entry.name);
      try {
        const listed = `${path}${sep}${entry.name}`;
        const child = entry.isSymbolicLink() ? realpathSync(listed) : listed;
        if (isLog || entry.isDirectory() || (entry.isSymbolicLink() && statSync(child).isDirectory())) {
          await visit(child, false);
        }
      } catch (error) {
        if (typeof systemCode(error) !== "string") throw error;
        if (isLog || entry.isDirectory()) found.unreadable++;
      }
    }
  }

  for (const root of found.roots) await visit(realpathSync(root), true);
  return found;
}

function isFresh(stats: Stats, since: number | undefined): boolean {
  return since === undefined || stats.mtimeMs >= since;
}

function usualFolders(env: NodeJS.ProcessEnv): string[] {
  return AGENTS.flatMap(({ logs }) => logs?.folders(env) ?? [])
    .map((folder) => resolve(folder))
    .filter((folder) => obstacle(folder) === undefined);
}

function existing(path: string): string {
  const error = obstacle(path);
  if (error === undefined) return resolve(path);
  const reason = systemCode(error) === "ENOENT" ? "it does not exist" : errorText(error);
  throw new VentError(
    "not_found",
    `Cannot scan ${clean(`${path}: ${reason}`, MAX_PATH)}. Give a session log or a folder of them, or no path for the usual folders.`,
  );
}

function obstacle(path: string): unknown {
  try {
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    return error;
  }
}
