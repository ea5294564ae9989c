import { chmodSync, closeSync, constants, existsSync, lstatSync, rmSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { redact } from "../membrane/redact.ts";
import { errorText, VentError } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../support/files.ts";
import { backupFiles, backupPathIn, readBackup } from "./backup.ts";
import { makeStoreDir, namesIn, openOwn } from "./files.ts";
import { isStaleLock } from "./lock.ts";
import type { Log } from "./log.ts";
import { readLines } from "./log.ts";
import type { StorePaths } from "./store.ts";
import { Store } from "./store.ts";

export interface Fault {
  kind:
    | "permissions"
    | "link"
    | "leftover"
    | "cache"
    | "lines"
    | "backup"
    | "secret"
    | "size"
    | "config"
    | "setting"
    | "install";
  problem: string;
  mend: string;
  /** Mends it, and says what was done. It never touches a JSONL line or a backup's content. */
  fix?(): string;
}

// Faults that show in the store's directory entries.
const OURS =
  /^(?:vents\.jsonl|(?:review|curation|retention|amend)-events\.jsonl|backups|grants|config\.toml|refusals\.json)$/;
/** A rewrite's file, or one that write-file-atomic had not yet renamed. */
const TEMPORARY = /^\.vents\.jsonl\..+\.tmp$|(?:^\.receipt\..+\.json|\.agent-vent-backup\.json|^refusals\.json)\.\d+$/;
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
    else if (name === "last-scan.cache") faults.push(leftover(path, "cache", "cache"));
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

// Faults inside the store's files. Nothing here writes, and no message quotes a line.
const LINES_NAMED = 20;
const SECRET_MEND = "It is hidden wherever we show it, but still on disk. Revoke it, then edit it out by hand.";

export async function contentFaults({ storeDir, backupDir }: StorePaths): Promise<Fault[]> {
  const store = new Store(storeDir);
  const faults: Fault[] = [];
  for (const log of Object.values(store.logs)) {
    if (lstatSync(log.path, { throwIfNoEntry: false })?.isFile()) faults.push(...(await logFaults(log)));
  }
  try {
    store.assertRoom();
  } catch (error) {
    if (error instanceof VentError && error.code === "limit")
      faults.push({ kind: "size", problem: error.message, mend: "" });
  }
  faults.push(...missingBackups(store));
  if (lstatSync(backupDir, { throwIfNoEntry: false })?.isDirectory()) {
    for (const path of backupFiles(backupDir)) faults.push(...(await backupFaults(path)));
  }
  return faults;
}

async function logFaults(log: Log<{ id: string }>): Promise<Fault[]> {
  await log.refresh();
  const { skippedCount: skipped, faultyLines } = log.contents;
  const faults: Fault[] = [];
  if (skipped > 0) {
    const lines = named(
      faultyLines.map(({ line, fault }) => `${line} (${fault})`),
      skipped,
    );
    const mend = "They are skipped, never deleted. Repair or remove them in an editor.";
    faults.push({ kind: "lines", problem: `${log.path} has unreadable lines: ${lines}.`, mend });
  }

  const leaking: number[] = [];
  let number = 0;
  const fd = openOwn(log.path, constants.O_RDONLY);
  await readLines(fd, 0, log.stats?.size ?? 0, (line) => {
    number++;
    if (line && holdsSecret(line)) leaking.push(number);
  }).finally(() => closeSync(fd));
  if (leaking.length > 0) {
    const problem = `${log.path} seems to hold a secret on line ${named(leaking.slice(0, LINES_NAMED), leaking.length)}.`;
    faults.push({ kind: "secret", problem, mend: SECRET_MEND });
  }
  return faults;
}

function missingBackups({ logs, paths }: Store): Fault[] {
  return logs.retentionEvents.contents.entries.flatMap((event) => {
    if (event.eventType !== "retention_lifecycle" || event.action !== "archive" || !event.backupPath) return [];
    const path = backupPathIn(paths.backupDir, event.backupPath);
    if (existsSync(path) || event.archivedRecordIds.every((id) => logs.vents.contents.has(id))) return [];
    const mend = `Copy it back if you may want to restore ${event.recurrenceKey}.`;
    return { kind: "backup", problem: `The backup ${path} is missing.`, mend };
  });
}

async function backupFaults(path: string): Promise<Fault[]> {
  try {
    const { wholeFile, lines } = await readBackup(path);
    let isLeaking = false;
    await forEachYielding(wholeFile ? `${wholeFile}`.split("\n") : lines.map(({ bytes }) => `${bytes}`), (line) => {
      isLeaking ||= holdsSecret(line);
    });
    const mend = "Revoke it, and delete the backup once you no longer need it.";
    return isLeaking ? [{ kind: "secret", problem: `The backup ${path} seems to hold a secret.`, mend }] : [];
  } catch (error) {
    return [{ kind: "backup", problem: errorText(error), mend: "" }];
  }
}

/** Each text is judged as it would be shown. A line that is not JSON is judged whole. */
function holdsSecret(line: string): boolean {
  const found = new Set<string>();
  try {
    JSON.parse(line.trim(), (_, value) => (typeof value === "string" ? redact(value, found) : value));
  } catch {
    redact(line, found);
  }
  return found.size > 0;
}

function named(shown: readonly (string | number)[], total: number): string {
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}
