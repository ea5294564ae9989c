// An archive or restore changes two files. It notes its receipt first, so that if it is killed part-way
// the next call can tell from vents.jsonl whether it happened, and finish or forget it.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { newEvent, type RetentionEvent, readEvent } from "../model/events.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { systemCode } from "../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { backupPathIn } from "./backup.ts";
import { flushFolder, namesIn } from "./files.ts";
import { cancelRewrites } from "./rewrite.ts";
import type { Store } from "./store.ts";

const PENDING = /^\.receipt\.[\w-]+\.json$/;
/** Keeps a line under the size limit even with ids of the greatest length. */
const IDS_PER_LINE = 400;

/** Runs `change` and writes its receipt. If either fails, the receipts are made to agree with the vents. */
export async function withReceipt(store: Store, receipt: RetentionEvent, change: () => Promise<void>): Promise<void> {
  const pending = join(store.paths.storeDir, `.receipt.${receipt.id}.json`);
  await writeAtomically(pending, JSON.stringify(receipt), PRIVATE_FILE);
  flushFolder(store.paths.storeDir);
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

export function pendingReceipts(store: Store): string[] {
  const { storeDir } = store.paths;
  return namesIn(storeDir).flatMap((name) => (PENDING.test(name) ? join(storeDir, name) : []));
}

/** Call with the lock held. */
export async function settleReceipts(store: Store): Promise<void> {
  for (const pending of pendingReceipts(store)) {
    const receipt = readPending(pending);
    if (receipt) await settle(store, receipt, pending);
    else rmSync(pending, { force: true });
  }
}

async function settle(store: Store, receipt: RetentionEvent, pending: string): Promise<void> {
  // Its writer may only be slow. After this it can no longer commit, so what we read is final.
  cancelRewrites(store.paths.storePath);
  await store.refresh();
  if (!store.logs.retentionEvents.contents.has(receipt.id)) {
    const arePresent = receipt.archivedRecordIds.every((id) => store.logs.vents.contents.has(id));
    if (arePresent === (receipt.action === "restore")) await appendReceipt(store, receipt);
    else if (receipt.action === "archive" && receipt.backupPath) {
      rmSync(backupPathIn(store.paths.backupDir, receipt.backupPath), { force: true });
    }
  }
  rmSync(pending, { force: true });
}

function readPending(path: string): RetentionEvent | undefined {
  try {
    return readEvent("retention_lifecycle", fieldsOf(JSON.parse(readFileSync(path, "utf8"))));
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

function appendReceipt(store: Store, receipt: RetentionEvent): Promise<void> {
  const ids = receipt.archivedRecordIds;
  const overflow = [];
  for (let start = IDS_PER_LINE; start < ids.length; start += IDS_PER_LINE) {
    const archivedRecordIds = ids.slice(start, start + IDS_PER_LINE);
    overflow.push(newEvent("retention_ids", { archivedRecordIds }, receipt.context.source ?? ""));
  }
  return store.logs.retentionEvents.append([
    ...overflow,
    { ...receipt, archivedRecordIds: ids.slice(0, IDS_PER_LINE) },
  ]);
}
