// A change to several files is noted first, so that the next call can finish it if its process is killed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { flushFolder, namesIn } from "./files.ts";

type PendingKind = "receipt" | "erasure";

/** Resolves to the note's path, once it is on disk. The caller removes it when the change is complete. */
export async function notePending(storeDir: string, kind: PendingKind, id: string, note: object): Promise<string> {
  const path = join(storeDir, `.${kind}.${id}.json`);
  await writeAtomically(path, JSON.stringify(note), PRIVATE_FILE);
  flushFolder(storeDir);
  return path;
}

export function pendingFiles(storeDir: string, ...kinds: PendingKind[]): string[] {
  const isWanted = (name: string): boolean => kinds.some((kind) => kind === /^\.(\w+)\.[\w-]+\.json$/.exec(name)?.[1]);
  return namesIn(storeDir).flatMap((name) => (isWanted(name) ? join(storeDir, name) : []));
}

/** Undefined when the note is damaged, or another process has finished it. */
export function readPending(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
