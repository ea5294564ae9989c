// Moves vents between vents.jsonl and a backup. Call both functions with the lock held.

import { newEvent, type Regression, type RetentionEvent } from "../model/events.ts";
import type { StoredVent } from "../model/vent-record.ts";
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { sha256OfParts } from "../support/hash.ts";
import { type Backup, newBackupPath, ventOn, writeBackup } from "./backup.ts";
import { readOwn } from "./files.ts";
import { type NumberedLine, putLines, takeLines } from "./line-edits.ts";
import { idOfLine } from "./line-formats.ts";
import { pendingFiles } from "./pending.ts";
import { withReceipt } from "./receipts.ts";
import { type Replace, rewrite, StoreChanged } from "./rewrite.ts";
import type { Store } from "./store.ts";

export type Receipt = RetentionEvent & Required<Pick<RetentionEvent, "backupPath" | "beforeHash" | "afterHash">>;

export interface Reason {
  source: string;
  note?: string;
}

export interface ArchiveSelection {
  recurrenceKey: string;
  requestedRecurrenceKey: string;
  /** Indexes into the vents log. */
  positions: number[];
  /** The group's failed fixes, which the receipt keeps once the vents that showed them are gone. */
  regressions?: Regression[];
}

/** `select` is given the hash of the very bytes that will be rewritten, and throws to call the archive off. */
export function archiveVents(
  store: Store,
  { source, note }: Reason,
  select: (ventsHash: string) => Promise<ArchiveSelection>,
): Promise<Receipt> {
  const { vents, amendEvents } = store.logs;
  return rewriteVents(store, async (replace) => {
    const file = await readOwn(vents.path);
    const beforeHash = await sha256OfParts([file]);
    const { positions, regressions, ...keys } = await select(beforeHash);
    if (file.length !== vents.stats?.size) throw new StoreChanged();

    const ids = positions.map((position) => vents.contents.entries[position]?.id as string);
    const numbers = positions.flatMap((position) => vents.contents.linesOf(position)).sort((a, b) => a - b);
    const { rest, taken } = await takeLines(file, numbers);
    const archived = { ...keys, beforeHash, afterHash: await sha256OfParts(rest) };
    const backupPath = newBackupPath(store.paths.backupDir, keys.recurrenceKey);
    const idSet = new Set(ids);
    const amendments = amendEvents.contents.entries.filter(({ ventId }) => idSet.has(ventId));

    const receipt = receiptFor("archive", { ...archived, backupPath, note, regressions }, ids, source);
    await withReceipt(store, receipt, async () => {
      await writeBackup(backupPath, { ...archived, createdAt: receipt.createdAt, ids, lines: taken, amendments });
      await replace(rest);
    });
    return receipt;
  });
}

/** A plain restore gives back the earlier file, and so resolves to `stale` once anything else has changed it. */
export function restoreVents(
  store: Store,
  backup: Backup,
  { source, note, backupPath, merge }: Reason & { backupPath: string; merge: boolean },
): Promise<Receipt | "stale" | "nothing missing"> {
  const { vents, amendEvents } = store.logs;
  return rewriteVents(store, async (replace) => {
    const file = await readOwn(vents.path);
    const beforeHash = await sha256OfParts([file]);
    // A backup that was copied back from elsewhere may hold vents that have been erased since.
    await store.tombstones.refresh();
    const erased = store.erasedIds();
    const missing: NumberedLine[] = [];
    const ids: string[] = [];
    await forEachYielding(backup.lines, (line) => {
      const vent = ventOn(line);
      if (!vent || erased.has(vent.id) || isStored(store, vent, line)) return;
      missing.push(line);
      ids.push(vent.id);
    });
    const isExact = beforeHash === backup.afterHash;
    if (!isExact && !merge) return "stale";
    if (!isExact && missing.length === 0) return "nothing missing";

    const whole = isExact && erased.size === 0 ? backup.wholeFile : undefined;
    const parts = whole ? [whole] : await putLines(file, missing);
    const restored = { recurrenceKey: backup.recurrenceKey, beforeHash, afterHash: await sha256OfParts(parts) };
    const receipt = receiptFor("restore", { ...restored, backupPath, note }, unique(ids), source);
    await amendEvents.append(
      backup.amendments.filter(({ id, ventId }) => !amendEvents.contents.has(id) && !erased.has(ventId)),
    );
    await withReceipt(store, receipt, () => replace(parts));
    return receipt;
  });
}

/** While an erasure is under way, a move could carry erased text into a file that it has already passed. */
function rewriteVents<T>(store: Store, work: (replace: Replace) => Promise<T>): Promise<T> {
  return rewrite(store.logs.vents, (replace) => {
    if (pendingFiles(store.paths.storeDir, "erasure").length === 0) return work(replace);
    throw new VentError("refused", 'An erasure has not finished, so nothing was moved. Try again, or run "doctor".');
  });
}

/** Two different vents can claim one id; the later of them then goes by the hash of its line. */
function isStored(store: Store, { id, summary }: StoredVent, { bytes }: NumberedLine): boolean {
  const { contents } = store.logs.vents;
  const index = contents.indexOf(id);
  if (index === undefined) return false;
  return contents.has(idOfLine(`${bytes}`)) || contents.entries[index]?.summary === summary;
}

function receiptFor(
  action: Receipt["action"],
  facts: Pick<
    Receipt,
    "recurrenceKey" | "requestedRecurrenceKey" | "backupPath" | "beforeHash" | "afterHash" | "note" | "regressions"
  >,
  ids: string[],
  source: string,
): Receipt {
  const body = { action, requestedRecurrenceKey: facts.recurrenceKey, ...facts, archivedRecordCount: ids.length };
  const event = newEvent("retention_lifecycle", { ...body, archivedRecordIds: [] }, source);
  return { ...event, archivedRecordIds: ids, backupPath: facts.backupPath } as Receipt;
}
