// Git's own files are read directly: spawning git would cost more than all the rest of a call.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { optionalPath } from "../model/vent-record.ts";

export interface Checkout {
  /** The root of the main worktree, or the folder itself outside git. */
  project: string;
  /** The root of the worktree that holds the folder. */
  worktree: string;
  branch?: string;
}

export function checkoutOf(folder: string): Checkout {
  const start = isAbsolute(folder) ? attempt(() => realpathSync.native(folder)) : undefined;
  if (start === undefined && !isAbsolute(folder)) return { project: folder, worktree: folder };
  for (let root = start ?? folder; ; root = dirname(root)) {
    const found = attempt(() => checkoutAt(root));
    if (found) return found;
    if (root === dirname(root)) return { project: start ?? folder, worktree: start ?? folder };
  }
}

/** The project of a folder, spelled as a vent's stamp spells it. */
export function projectOf(folder: string): string {
  return optionalPath(checkoutOf(folder).project) ?? "";
}

export function projectName(project: string): string {
  return project.split(/[\\/]/).findLast(Boolean) ?? project;
}

function checkoutAt(worktree: string): Checkout | undefined {
  const marker = join(worktree, ".git");
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const gitDir = stats.isDirectory() ? marker : resolve(worktree, firstLine(marker).replace(/^gitdir:\s*/, ""));
  const branch = attempt(() => /^ref: refs\/heads\/(.+)/.exec(firstLine(join(gitDir, "HEAD")))?.[1]);
  // Only a linked worktree has a commondir; a submodule is a project of its own.
  const common = gitDir === marker ? undefined : attempt(() => resolve(gitDir, firstLine(join(gitDir, "commondir"))));
  if (common === undefined) return { project: worktree, worktree, branch };
  return { project: basename(common) === ".git" ? dirname(common) : common, worktree, branch };
}

function firstLine(path: string): string {
  return readFileSync(path, "utf8").split(/\r?\n/, 1)[0] as string;
}

/** A folder that is gone or unreadable just has less to tell. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
