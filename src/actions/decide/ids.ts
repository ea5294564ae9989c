// A decision names its groups by key, by short id, or by the id of a finding.
import { completeKey, findKey } from "../../ledger/lookup.ts";
import { archivedFixKeys } from "../../ledger/past-fixes.ts";
import type { Context } from "../action.ts";
import { findingWithId, groupIdFor } from "../findings.ts";

/** The ids, with each finding's replaced by its group's key. No group is made unless every id names something. */
export async function withFindingsPromoted(ids: readonly string[], context: Context): Promise<string[]> {
  const { db } = context;
  const unknown = await db.read((ledger) =>
    ids.filter((id) => !(completeKey(ledger, id) ?? completeKey(ledger, id, archivedFixKeys(ledger)))),
  );
  for (const id of unknown) if (!(await findingWithId(id, context))) await db.read((ledger) => findKey(ledger, id));
  const keys: string[] = [];
  for (const id of ids) keys.push(unknown.includes(id) ? await groupIdFor(id, context) : id);
  return keys;
}
