// A lock can have two holders, so a rewrite does not trust it. It creates its temporary file before it reads,
// and every other writer deletes such files after it writes. If anything was written since the read,
// the rename finds no file and the rewrite fails, having changed nothing.
import { promises, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode, VentError } from "../support/errors.ts";
import { PRIVATE_FILE, temporaryPathFor, writeVerified } from "../support/files.ts";
import { flushFolder, namesIn } from "./files.ts";

interface Rewritable {
  path: string;
  refresh(): Promise<void>;
  isCurrent(): boolean;
}

export type Replace = (parts: readonly Buffer[]) => Promise<void>;

export class StoreChanged extends VentError {
  constructor() {
    super("refused", "The store changed while it was being rewritten. Nothing was moved; try again.");
  }
}

/** Runs `work` on the log as it now stands. `replace` swaps in new bytes, unless the file has changed since. */
export async function rewrite<T>(log: Rewritable, work: (replace: Replace) => Promise<T>): Promise<T> {
  const temporary = temporaryPathFor(log.path);
  const file = await promises.open(temporary, "wx", PRIVATE_FILE);
  try {
    cancelRewrites(log.path, temporary);
    await log.refresh();
    return await work(async (parts) => {
      await writeVerified(file, parts);
      if (!log.isCurrent() || !tryRename(temporary, log.path)) throw new StoreChanged();
      flushFolder(dirname(log.path));
    });
  } finally {
    await file.close();
    rmSync(temporary, { force: true });
  }
}

export function cancelRewrites(path: string, except?: string): void {
  for (const name of namesIn(dirname(path))) {
    const other = join(dirname(path), name);
    if (name.startsWith(`.${basename(path)}.`) && name.endsWith(".tmp") && other !== except) {
      rmSync(other, { force: true });
    }
  }
}

function tryRename(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch (error) {
    if (systemCode(error) === "ENOENT") return false;
    throw error;
  }
}
