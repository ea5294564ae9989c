// A count of the vents that the caps refused, so that a cap which is too tight shows in `stats`. It holds no text.
import { join } from "node:path";
import { fieldsOf } from "../model/vent-record.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { isoTime, timeOf } from "../support/time.ts";
import { readOwn } from "./files.ts";

const REFUSALS_FILE = "refusals.json";

export interface Refusals {
  count: number;
  lastAt?: string;
}

/** A damaged file counts as none. */
export async function refusalsIn(storeDir: string): Promise<Refusals> {
  try {
    const { count, lastAt } = fieldsOf(JSON.parse(String(await readOwn(join(storeDir, REFUSALS_FILE)))));
    return Number.isSafeInteger(count) ? { count: count as number, lastAt: isoTime(timeOf(lastAt)) } : { count: 0 };
  } catch (error) {
    if (error instanceof SyntaxError) return { count: 0 };
    throw error;
  }
}

/** Call with the lock held. */
export async function countRefusal(storeDir: string): Promise<void> {
  const refusals: Refusals = { count: (await refusalsIn(storeDir)).count + 1, lastAt: isoTime(Date.now()) };
  await writeAtomically(join(storeDir, REFUSALS_FILE), JSON.stringify(refusals), PRIVATE_FILE);
}
