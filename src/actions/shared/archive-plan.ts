import type { Group } from "../../recurrence/group.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { findGroup } from "../../recurrence/lookup.ts";
import { readOwn } from "../../store/files.ts";
import { sha256, sha256Paced } from "../../support/hash.ts";
import type { ArchivePlan } from "../../views/data.ts";

const RECORDS_IN_PLAN = 100;

/** The token stands for the store exactly as it was previewed: any change to it makes the token wrong. */
export async function planArchive(
  ledger: Ledger,
  requestedRecurrenceKey: string,
  ventsHash?: string,
): Promise<{ plan: ArchivePlan; group: Group }> {
  const { storePath, reviewPath, curationPath } = ledger.store.paths;
  const hashOf = async (path: string): Promise<string> => sha256Paced([await readOwn(path)]);
  const group = findGroup(ledger, requestedRecurrenceKey);
  const hashes = [ventsHash ?? (await hashOf(storePath)), await hashOf(reviewPath), await hashOf(curationPath)];
  const archivedRecordIds = group.vents.map(({ fields }) => fields.id);
  const plan = {
    recurrenceKey: group.key,
    requestedRecurrenceKey,
    reviewState: group.state,
    archivable: group.state !== "new",
    archivedRecordCount: group.count,
    archivedRecordIds,
    confirmationToken: `archive:${sha256([group.key, ...hashes, group.state, ...archivedRecordIds].join("\n")).slice(0, 16)}`,
    records: group.vents.slice(0, RECORDS_IN_PLAN).map((vent) => vent.record()),
  };
  return { plan, group };
}
