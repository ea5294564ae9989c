// Where a person last scanned, so that `scan promote` needs only the finding's id. Safe to delete.

import { join } from "node:path";
import { systemCode } from "../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { makeStoreDir, readOwn, statOwn } from "./files.ts";

export const LAST_SCAN_FILE = "last-scan.cache";

export async function lastScanPaths(storeDir: string): Promise<string[]> {
  return `${await readOwn(join(storeDir, LAST_SCAN_FILE))}`.split(/\r?\n/).filter(Boolean);
}

export async function rememberScanPaths(storeDir: string, paths: readonly string[]): Promise<void> {
  const file = join(storeDir, LAST_SCAN_FILE);
  try {
    if (paths.length === 0 && !statOwn(file, "file")) return;
    makeStoreDir(storeDir);
    await writeAtomically(file, paths.join("\n"), PRIVATE_FILE);
  } catch (error) {
    // A scan is worth having on a read-only disk too.
    if (!systemCode(error)) throw error;
  }
}
