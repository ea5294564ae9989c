// Faults that show in the store's directory entries.
import { chmodSync, existsSync, lstatSync, readFileSync, rmSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FILE_MODE, FOLDER_MODE, makeStoreDir, namesIn } from "../files.ts";
import { LAST_SCAN_FILE } from "../last-scan.ts";
import { isStaleLock } from "../lock.ts";
import type { StorePaths } from "../paths.ts";
import type { Fault } from "./fault.ts";

const OURS = /^(?:vents\.jsonl|(?:review|curation|retention|amend)-events\.jsonl|backups|grants|config\.toml)$/;
/** A rewrite's file, or one that write-file-atomic had not yet renamed. */
const TEMPORARY =
  /^\.vents\.jsonl\..+\.tmp$|(?:^\.receipt\..+\.json|\.agent-vent-backup\.json|^last-scan\.cache)\.\d+$/;
const BY_FIX = 'Run "doctor fix".';

export function folderFaults({ storeDir, storePath, backupDir }: StorePaths): Fault[] {
  const folder = statSync(storeDir, { throwIfNoEntry: false });
  if (!folder) return [];
  const lockPath = `${storePath}.lock`;
  const lock = entryAt(lockPath);
  const isBusy = lock !== undefined && !isStaleLock(lock);
  const faults = [...modeFault(storeDir, folder), ...(lock && !isBusy ? [leftover(lockPath, "lock")] : [])];
  if (!entryAt(join(storeDir, ".gitignore")) && entryAt(storePath)) faults.push(missingIgnoreFile(storeDir));

  const inside = (parent: string): string[] => namesIn(parent).map((name) => join(parent, name));
  for (const path of [...inside(storeDir), ...(entryAt(backupDir)?.isDirectory() ? inside(backupDir) : [])]) {
    const name = basename(path);
    const stats = entryAt(path);
    if (!stats) continue;
    if (TEMPORARY.test(name)) faults.push(...(isBusy ? [] : [leftover(path, "temporary file")]));
    else if (name === LAST_SCAN_FILE) faults.push(...cacheFault(path, stats));
    else if (OURS.test(name) || dirname(path) === backupDir) faults.push(...entryFaults(path, stats));
  }
  return faults;
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

function entryFaults(path: string, stats: Stats): Fault[] {
  const name = basename(path);
  const kind = name === "backups" || name === "grants" ? "folder" : "file";
  if (kind === "folder" ? stats.isDirectory() : stats.isFile()) return modeFault(path, stats);
  // We only read the config, so it may well be a link into someone's dotfiles.
  if (name === "config.toml") return [];
  const problem = `${path} is ${stats.isSymbolicLink() ? "a symlink" : `not a regular ${kind}`}, which the store refuses.`;
  return [{ kind: "link", problem, mend: `Put a real ${kind} in its place.` }];
}

function modeFault(path: string, stats: Stats): Fault[] {
  const wanted = stats.isDirectory() ? FOLDER_MODE : FILE_MODE;
  const mode = stats.mode & 0o777;
  if (mode === wanted || process.platform === "win32") return [];
  const fix = (): string => {
    chmodSync(path, wanted);
    return `Set the mode of ${path} to 0${wanted.toString(8)}.`;
  };
  const problem = `${path} has mode 0${mode.toString(8)}, not 0${wanted.toString(8)}.`;
  return [{ kind: "permissions", problem, mend: BY_FIX, fix }];
}

function leftover(path: string, what: string, kind: Fault["kind"] = "leftover"): Fault {
  const fix = (): string => {
    rmSync(path, { recursive: true, force: true });
    return `Removed the ${what} ${path}.`;
  };
  return { kind, problem: `${path} is a leftover ${what}.`, mend: BY_FIX, fix };
}

function cacheFault(path: string, stats: Stats): Fault[] {
  const isSound = stats.isFile() && readFileSync(path, "utf8").split("\n").filter(Boolean).every(existsSync);
  return isSound ? [] : [leftover(path, "cache", "cache")];
}

function missingIgnoreFile(storeDir: string): Fault {
  const fix = (): string => {
    makeStoreDir(storeDir);
    return `Added ${join(storeDir, ".gitignore")}.`;
  };
  return {
    kind: "permissions",
    problem: `${storeDir} has no .gitignore to keep it out of a repository.`,
    mend: BY_FIX,
    fix,
  };
}
