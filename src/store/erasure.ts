// Takes erased vents out of every file. The plan is noted first and each step can be repeated,
// so if the process is killed part-way, the next call finishes the work. Call these with the lock held.
import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { AmendEvent } from "../model/events.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { errorText, systemCode, VentError } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { type Backup, backupFiles, backupText, readBackupIfSound, withoutKeyInName } from "./backup.ts";
import { cacheDirOf } from "./cache.ts";
import { explainStoreError, flushFolder, readOwn, temporaryFiles } from "./files.ts";
import { editLine, editLines, type LineEdit, type NumberedLine } from "./line-edits.ts";
import { type ErasePlan, LineEraser } from "./line-eraser.ts";
import type { Log } from "./log.ts";
import { Outbox } from "./outbox.ts";
import { notePending, pendingFiles, readPending } from "./pending.ts";
import { rewrite, StoreChanged } from "./rewrite.ts";
import type { Store } from "./store.ts";

/** A rewrite is called off when another process has written to its file meanwhile. */
const TRIES = 10;

/** Resolves to the backups that hold an erased vent but are too damaged to edit. */
export async function erase(store: Store, plan: ErasePlan): Promise<string[]> {
  const pending = await notePending(store.paths.storeDir, "erasure", randomUUID(), plan);
  try {
    return await finish(store, plan, pending);
  } catch (error) {
    const cause = errorText(explainStoreError(error, store.paths.storeDir));
    throw new VentError("storage", `${cause}\nThe erasure has begun, and the next command will try to finish it.`);
  }
}

/** An erasure that cannot be finished yet, as on a full disk, stays pending and blocks no other call. */
export async function finishErasures(store: Store): Promise<void> {
  for (const pending of pendingFiles(store.paths.storeDir, "erasure")) {
    const plan = readPending(pending) as ErasePlan | undefined;
    try {
      if (plan) await finish(store, plan, pending);
      else rmSync(pending, { force: true });
    } catch (error) {
      if (!systemCode(error) && !(error instanceof VentError)) throw error;
    }
  }
}

async function finish(store: Store, plan: ErasePlan, pending: string): Promise<string[]> {
  const { storeDir, backupDir } = store.paths;
  const { vents, ...eventLogs } = store.logs;
  const eraser = new LineEraser(plan);
  await store.addTombstones(plan.tombstones);
  // The outbox goes first, since a copy may be sent at any moment. The cache is next, which makes room on a full disk.
  eraseCopies(new Outbox(storeDir), eraser);
  const removeCache = (): void => rmSync(cacheDirOf(storeDir), { recursive: true, force: true, maxRetries: 3 });
  removeCache();
  for (const path of [storeDir, backupDir].flatMap(temporaryFiles)) rmSync(path, { force: true });

  await editLog(vents, (line) => eraser.vent(line, vents.contents));
  for (const log of Object.values(eventLogs)) await editLog(log, (line) => eraser.event(line));
  const damaged: string[] = [];
  for (const path of backupFiles(backupDir)) {
    if (!(await retrying(() => editBackup(path, eraser)))) damaged.push(path);
  }
  // A reader takes no lock, and may have filled the cache again from the old lines.
  removeCache();
  rmSync(pending, { force: true });
  flushFolder(storeDir);
  return damaged;
}

function eraseCopies(outbox: Outbox, eraser: LineEraser): void {
  outbox.removeAll(({ ventId }) => eraser.ids.has(ventId));
  outbox.editAll((content) => {
    const group = eraser.newKeyFor(fieldsOf(content).group);
    return group ? { ...fieldsOf(content), group } : undefined;
  });
}

function editLog(log: Log<{ id: string }>, edit: LineEdit): Promise<void> {
  return retrying(() =>
    rewrite(log, async (replace) => {
      const parts = await editLines(await readOwn(log.path), edit);
      if (parts) await replace(parts);
    }),
  );
}

/** False when the backup names something erased and cannot be read. */
async function editBackup(oldPath: string, eraser: LineEraser): Promise<boolean> {
  const found = await readBackupIfSound(oldPath);
  if (!found) return !eraser.isNamedIn(`${await readOwn(oldPath)}`);
  if (!(await withoutErased(found, eraser))) return true;
  // The file is renamed first, since once the key inside it has changed, a rerun would not know to rename it.
  const path = eraser.newKeyFor(found.recurrenceKey) ? withoutKeyInName(oldPath) : oldPath;
  renameSync(oldPath, path);
  await rewrite({ path, refresh: async () => {}, isCurrent: () => existsSync(path) }, async (replace) => {
    const current = await readBackupIfSound(path);
    const backup = current && (await withoutErased(current, eraser));
    if (backup?.lines.length) await replace([Buffer.from(await backupText(backup))]);
    else if (backup) rmSync(path, { force: true });
  });
  flushFolder(dirname(path));
  return true;
}

/** Undefined when nothing in the backup changes. One that changes no longer keeps the whole earlier file. */
async function withoutErased({ wholeFile, ...backup }: Backup, eraser: LineEraser): Promise<Backup | undefined> {
  const ids = new Set(backup.ids);
  const edit = (line: string): string | undefined => eraser.vent(line, ids);
  const lines: NumberedLine[] = [];
  await forEachYielding(backup.lines, ({ line, bytes }) => {
    const edited = editLine(bytes, edit);
    if (edited) lines.push({ line, bytes: edited });
  });
  const result = {
    ...backup,
    recurrenceKey: eraser.newKeyFor(backup.recurrenceKey) ?? backup.recurrenceKey,
    ids: backup.ids.filter((id) => !eraser.ids.has(id)),
    lines,
    amendments: backup.amendments.flatMap(
      (event) => (eraser.eventFields({ ...event }) as AmendEvent | undefined) ?? [],
    ),
  };
  const isSame = isDeepStrictEqual(result, backup) && !(wholeFile && (await editLines(wholeFile, edit)));
  return isSame ? undefined : result;
}

async function retrying<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (tries === TRIES || !(error instanceof StoreChanged || systemCode(error) === "ENOENT")) throw error;
    }
  }
}
