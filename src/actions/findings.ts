// How any action finds a finding by its id.
import type { Finding } from "../findings/tally.ts";
import { lastScanPaths } from "../store/last-scan.ts";
import type { Context } from "./action.ts";
import { call } from "./execute.ts";
import { promote, scan } from "./look/scan.ts";

/** The finding of the last scan that has this id, if any. */
export async function findingWithId(id: string, context: Context): Promise<Finding | undefined> {
  if (!/^[\da-f]{8}$/.test(id)) return undefined;
  const paths = await lastScanPaths(context.db.store.paths.storeDir);
  const { findings } = (await call(scan, { paths, limit: 100 }, context, context.db)).details;
  return findings.find((finding) => finding.id === id);
}

/** For a decision: a finding's id gives way to the key of its group, which is made first. Any other id stays as it is. */
export async function groupIdFor(id: string, context: Context): Promise<string> {
  if (!(await findingWithId(id, context))) return id;
  return (await call(promote, { finding: id }, context, context.db)).details.recurrenceKey;
}
