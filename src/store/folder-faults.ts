// For `doctor`: the faults that show in the store's folder without opening a log.
import { chmodSync, lstatSync, readFileSync, rmSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../support/files.ts";
import { backupFiles } from "./backup.ts";
import { makeStoreDir, namesIn, OUR_FILES, OUR_FOLDERS, temporaryFiles } from "./files.ts";
import { isStaleLock } from "./lock.ts";
import { pendingFiles } from "./pending.ts";
import type { StorePaths } from "./store.ts";

export interface Fault {
  kind:
    | "permissions"
    | "link"
    | "leftover"
    | "cache"
    | "lines"
    | "backup"
    | "secret"
    | "erasure"
    | "size"
    | "config"
    | "outbox"
    | "setting"
    | "install";
  problem: string;
  mend: string;
  /** Mends it, and says what was done. It never touches a JSONL line or a backup's content. */
  fix?(): string;
}

const BY_FIX = 'Run "doctor fix".';
/** 0.1.0 kept this beside the logs. */
const OLD_CACHE = "last-scan.cache";

export function folderFaults({ storeDir, storePath, backupDir }: StorePaths): Fault[] {
  const folder = statSync(storeDir, { throwIfNoEntry: false });
  if (!folder) return [];
  const lockPath = `${storePath}.lock`;
  const hasBackups = entryAt(backupDir)?.isDirectory() ?? false;
  const ours = [...OUR_FILES, ...OUR_FOLDERS];
  const isOurs = (name: string): boolean => [...ours, OLD_CACHE, basename(lockPath)].includes(name);
  const isShared = namesIn(storeDir).some((name) => name === ".git" || !(name.startsWith(".") || isOurs(name)));
  const oldCache = join(storeDir, OLD_CACHE);
  const paths = [...ours.map((name) => join(storeDir, name)), ...(hasBackups ? backupFiles(backupDir) : [])];
  return [
    ...(isShared ? [] : modeFault(storeDir, folder)),
    ...(entryAt(storePath) ? ignoreFileFault(storeDir, isShared) : []),
    ...leftovers(storeDir, lockPath, hasBackups ? [storeDir, backupDir] : [storeDir]),
    ...(entryAt(oldCache) ? [leftover(oldCache, "cache", "cache")] : []),
    ...paths.flatMap((path) => entryFault(path, isShared)),
  ];
}

/** What a killed process left behind. While a running one holds the lock, such files are still in use. */
function leftovers(storeDir: string, lockPath: string, folders: readonly string[]): Fault[] {
  const lock = entryAt(lockPath);
  if (lock && !isStaleLock(lock)) return [];
  return [
    ...(lock ? [leftover(lockPath, "lock")] : []),
    ...folders.flatMap(temporaryFiles).map((path) => leftover(path, "temporary file")),
    ...pendingFiles(storeDir, "erasure").map(unfinishedErasure),
  ];
}

function entryAt(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

/** Among the user's files, a folder such as `backups` may be theirs too, and keeps its mode. */
function entryFault(path: string, isShared: boolean): Fault[] {
  const stats = entryAt(path);
  if (!stats) return [];
  const name = basename(path);
  const kind = OUR_FOLDERS.includes(name) ? "folder" : "file";
  if (kind === "folder" && stats.isDirectory()) return isShared ? [] : modeFault(path, stats);
  if (kind === "file" && stats.isFile()) return modeFault(path, stats);
  // We only read the config, so it may well be a link into someone's dotfiles.
  if (name === "config.toml") return [];
  const problem = `${path} is ${stats.isSymbolicLink() ? "a symlink" : `not a regular ${kind}`}, which the store refuses.`;
  return [{ kind: "link", problem, mend: `Put a real ${kind} in its place.` }];
}

function modeFault(path: string, stats: Stats): Fault[] {
  const wanted = stats.isDirectory() ? PRIVATE_FOLDER : PRIVATE_FILE;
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

function unfinishedErasure(path: string): Fault {
  const mend = 'Any command that reads the store, such as "stats", finishes it if the disk has room.';
  return { kind: "erasure", problem: `An erasure has not finished (${path}).`, mend };
}

/** 0.1.0 could write `*` into a folder that also held the user's own files. */
function ignoreFileFault(storeDir: string, isShared: boolean): Fault[] {
  const path = join(storeDir, ".gitignore");
  const found = entryAt(path);
  const hidesUsersFiles = isShared && found?.isFile() && readFileSync(path, "utf8") === "*\n";
  if (found && !hidesUsersFiles) return [];
  const fix = (): string => {
    rmSync(path, { force: true });
    makeStoreDir(storeDir);
    return `Listed the store's files in ${path}.`;
  };
  const problem = found
    ? `${path} hides your own files in that folder from git, along with the store's.`
    : `${storeDir} has no .gitignore to keep it out of a repository.`;
  return [{ kind: "permissions", problem, mend: BY_FIX, fix }];
}
