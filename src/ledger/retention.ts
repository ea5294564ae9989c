import type { Regression, RetentionEvent } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import { readOwn } from "../store/files.ts";
import { sha256, sha256OfParts } from "../support/hash.ts";
import { regressionsOf } from "./flags.ts";
import type { Ledger } from "./ledger.ts";
import { findKey } from "./lookup.ts";

export interface ArchivePlan {
  recurrenceKey: string;
  requestedRecurrenceKey: string;
  reviewState: ReviewState;
  archivable: boolean;
  archivedRecordCount: number;
  archivedRecordIds: string[];
  retractedCount: number;
  confirmationToken: string;
  records: VentRecord[];
}

export type HistoryItem = RetentionEvent & {
  restoreConfirmationToken?: string;
  restoreCommand?: string;
  restoreUnavailableReason?: string;
  isRestored?: boolean;
};

const RECORDS_IN_PLAN = 100;

/**
 * The token stands for the store exactly as it was previewed: any change to it makes the token wrong.
 * Retracted vents go with their key, since an archive is the only way to get a line out of the file.
 */
export async function planArchive(
  ledger: Ledger,
  requestedRecurrenceKey: string,
  ventsHash?: string,
): Promise<{ plan: ArchivePlan; positions: number[]; regressions: Regression[] }> {
  const { storePath, reviewPath, curationPath } = ledger.store.paths;
  const hashOf = async (path: string): Promise<string> => sha256OfParts([await readOwn(path)]);
  const allRetracted = ledger.vents.filter(({ isRetracted }) => isRetracted);
  const retractedKeys = allRetracted.map((vent) => vent.key);
  const key = ledger.curation.resolve(findKey(ledger, requestedRecurrenceKey, retractedKeys));
  const retracted = allRetracted.filter((vent) => ledger.curation.resolve(vent.key) === key);
  const group = ledger.groupOf(key);
  const vents = group?.vents ?? [];
  const reviewState = group?.state ?? ledger.decisions.review(key)?.state ?? "new";
  const hashes = [ventsHash ?? (await hashOf(storePath)), await hashOf(reviewPath), await hashOf(curationPath)];
  const archivedRecordIds = vents.map(({ fields }) => fields.id);
  const plan = {
    recurrenceKey: key,
    requestedRecurrenceKey,
    reviewState,
    archivable: reviewState !== "new" || vents.length === 0,
    archivedRecordCount: vents.length,
    archivedRecordIds,
    retractedCount: retracted.length,
    confirmationToken: `archive:${sha256([key, ...hashes, reviewState, ...archivedRecordIds].join("\n")).slice(0, 16)}`,
    records: vents.slice(0, RECORDS_IN_PLAN).map((vent) => vent.record()),
  };
  return {
    plan,
    positions: [...vents, ...retracted].map(({ position }) => position),
    regressions: regressionsOf(group?.fixes),
  };
}
