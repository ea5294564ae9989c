// For `doctor`: the faults inside the store's files. Nothing here writes, and no message quotes a line.
import { closeSync, constants, existsSync, lstatSync } from "node:fs";
import { redact, redactIdentifier } from "../membrane/redact.ts";
import { ID_LIMIT, optionalName, TEXT_LIMITS } from "../model/vent-record.ts";
import { unique } from "../support/collections.ts";
import { errorText, VentError } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { backupFiles, backupPathIn, readBackup, ventsInBackup } from "./backup.ts";
import { openOwn } from "./files.ts";
import type { Fault } from "./folder-faults.ts";
import { parseLine } from "./line-formats.ts";
import { type Log, readLines } from "./log.ts";
import { Store, type StorePaths } from "./store.ts";

const MOST_NAMED = 20;
/** The fields that hold prose. The others hold keys, ids and paths, which may look random. */
const TEXT_FIELDS = new Set([...Object.keys(TEXT_LIMITS), "note", "ref", "text", "title"]);

export async function contentFaults({ storeDir, backupDir }: StorePaths): Promise<Fault[]> {
  const store = new Store(storeDir);
  const faults: Fault[] = [];
  for (const log of [...Object.values(store.logs), store.tombstones]) {
    if (!lstatSync(log.path, { throwIfNoEntry: false })?.isFile()) continue;
    await log.refresh();
    faults.push(...unreadableLines(log), ...(await secretLines(log, log === store.logs.vents)));
  }
  try {
    store.assertRoom();
  } catch (error) {
    if (error instanceof VentError && error.code === "limit") {
      faults.push({ kind: "size", problem: error.message, mend: "" });
    }
  }
  faults.push(...missingBackups(store));
  if (lstatSync(backupDir, { throwIfNoEntry: false })?.isDirectory()) {
    const erased = store.erasedIds();
    for (const path of backupFiles(backupDir)) faults.push(...(await backupFaults(path, erased)));
  }
  return faults;
}

function unreadableLines({ path, contents }: Log<{ id: string }>): Fault[] {
  if (contents.skippedCount === 0) return [];
  const lines = contents.faultyLines.map(({ line, fault }) => `${line} (${fault})`);
  const problem = `${path} has unreadable lines: ${listed(lines, contents.skippedCount)}.`;
  return [{ kind: "lines", problem, mend: "They are skipped and left in place. Repair or remove them in an editor." }];
}

async function secretLines(log: Log<{ id: string }>, holdsVents: boolean): Promise<Fault[]> {
  const numbers: number[] = [];
  const ventIds: string[] = [];
  let number = 0;
  const fd = openOwn(log.path, constants.O_RDONLY);
  await readLines(fd, 0, log.stats?.size ?? 0, (line) => {
    number++;
    if (!line || !holdsSecret(line)) return;
    numbers.push(number);
    const fields = parseLine(line, (all) => all);
    if (typeof fields !== "object" || !log.contents.has(fields.id)) return;
    const id = holdsVents ? fields.id : fields.ventId;
    if (typeof id === "string") ventIds.push(id);
  }).finally(() => closeSync(fd));
  if (numbers.length === 0) return [];
  const problem = `${log.path} seems to hold a secret on line ${listed(numbers)}.`;
  const how =
    ventIds.length === numbers.length ? eraseThese(ventIds) : 'edit it out, or "erase" the group it is about.';
  return [{ kind: "secret", problem, mend: `Revoke it, then ${how}` }];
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

async function backupFaults(path: string, erased: ReadonlySet<string>): Promise<Fault[]> {
  const leaking: string[] = [];
  const returned: string[] = [];
  try {
    await forEachYielding(await ventsInBackup(await readBackup(path)), (vent) => {
      if (erased.has(vent.id)) returned.push(vent.id);
      else if (holdsSecret(JSON.stringify(vent))) leaking.push(vent.id);
    });
  } catch (error) {
    return [{ kind: "backup", problem: errorText(error), mend: "" }];
  }
  const faults: Fault[] = [];
  if (leaking.length > 0) {
    const mend = `Revoke it, then ${eraseThese(leaking)}`;
    faults.push({ kind: "secret", problem: `The backup ${path} seems to hold a secret.`, mend });
  }
  if (returned.length > 0) {
    const mend = `It may have been copied back. Again, ${eraseThese(returned)}`;
    faults.push({ kind: "erasure", problem: `The backup ${path} holds a vent that was erased.`, mend });
  }
  return faults;
}

/** A line that is not JSON is judged whole. */
function holdsSecret(line: string): boolean {
  const found = new Set<string>();
  try {
    JSON.parse(line.trim(), (name, value) => {
      const redactor = TEXT_FIELDS.has(name) ? redact : redactIdentifier;
      return typeof value === "string" ? redactor(value, found) : value;
    });
  } catch {
    redact(line, found);
  }
  return found.size > 0;
}

function eraseThese(ventIds: string[]): string {
  const [first, ...others] = unique(ventIds).map((id) => optionalName(id, ID_LIMIT) ?? "");
  return `run "erase ${first}"${others.length > 0 ? `, and the same for ${listed(others)}` : ""}.`;
}

function listed(items: readonly (string | number)[], total = items.length): string {
  const shown = items.slice(0, MOST_NAMED);
  return shown.join(", ") + (total > shown.length ? ` and ${total - shown.length} more` : "");
}
