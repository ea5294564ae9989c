// Faults inside the store's files. Nothing here writes, and no message quotes a line.
import { closeSync, constants, existsSync, lstatSync } from "node:fs";
import { redact } from "../../membrane/redact.ts";
import { errorText, VentError } from "../../support/errors.ts";
import { paced } from "../../support/pace.ts";
import { backupFiles, backupPathIn, readBackup } from "../backup.ts";
import { openOwn } from "../files.ts";
import { readLines } from "../lines.ts";
import type { Log } from "../log.ts";
import type { StorePaths } from "../paths.ts";
import { Store } from "../store.ts";
import type { Fault } from "./fault.ts";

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
    await paced(wholeFile ? `${wholeFile}`.split("\n") : lines.map(({ bytes }) => `${bytes}`), (line) => {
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
