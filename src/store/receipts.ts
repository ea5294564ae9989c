// An archive or restore changes two files. It notes its receipt first, so that if it is killed part-way
// the next call can tell from vents.jsonl whether it happened, and finish or forget it.

import { rmSync } from "node:fs";
import { type EventOf, newEvent, type RetentionEvent, readEvent } from "../model/events.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { backupPathIn } from "./backup.ts";
import { notePending, pendingFiles, readPending } from "./pending.ts";
import { cancelRewrites } from "./rewrite.ts";
import type { Store } from "./store.ts";

/** Keeps a line under the size limit even with ids of the greatest length. */
const IDS_PER_LINE = 400;

/** Runs `change` and writes its receipt. If either fails, the receipts are made to agree with the vents. */
export async function withReceipt(store: Store, receipt: RetentionEvent, change: () => Promise<void>): Promise<void> {
  const pending = await notePending(store.paths.storeDir, "receipt", receipt.id, receipt);
  try {
    await change();
  } catch (error) {
    await settle(store, receipt, pending);
    throw error;
  }
  try {
    await appendReceipt(store, receipt);
    rmSync(pending, { force: true });
  } catch {
    // The change is made, so it must not be reported as failed. The next call writes the receipt.
  }
}

/** Call with the lock held. */
export async function settleReceipts(store: Store): Promise<void> {
  for (const pending of pendingFiles(store.paths.storeDir, "receipt")) {
    const receipt = readEvent("retention_lifecycle", fieldsOf(readPending(pending)));
    if (receipt) await settle(store, receipt, pending);
    else rmSync(pending, { force: true });
  }
}

async function settle(store: Store, receipt: RetentionEvent, pending: string): Promise<void> {
  // Its writer may only be slow. After this it can no longer commit, so what we read is final.
  cancelRewrites(store.paths.storePath);
  await store.refresh();
  if (!store.logs.retentionEvents.contents.has(receipt.id)) {
    const erased = store.erasedIds();
    const arePresent = receipt.archivedRecordIds.every((id) => store.logs.vents.contents.has(id) || erased.has(id));
    const tookPlace = receipt.action === "restore" ? arePresent : !arePresent;
    if (tookPlace) await appendReceipt(store, receipt);
    else if (receipt.action === "archive" && receipt.backupPath) {
      rmSync(backupPathIn(store.paths.backupDir, receipt.backupPath), { force: true });
    }
  }
  rmSync(pending, { force: true });
}

function appendReceipt(store: Store, receipt: RetentionEvent): Promise<void> {
  const ids = receipt.archivedRecordIds;
  const overflow: EventOf<"retention_ids">[] = [];
  for (let start = IDS_PER_LINE; start < ids.length; start += IDS_PER_LINE) {
    const archivedRecordIds = ids.slice(start, start + IDS_PER_LINE);
    overflow.push(newEvent("retention_ids", { archivedRecordIds }, receipt.context.source ?? ""));
  }
  return store.logs.retentionEvents.append([
    ...overflow,
    { ...receipt, archivedRecordIds: ids.slice(0, IDS_PER_LINE) },
  ]);
}
