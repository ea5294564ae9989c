// The store's cache holds only what can be worked out again, so a damaged or unwritable file is no fault.
import { closeSync, constants, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../support/errors.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { appendLines, PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { CACHE_FOLDER, makeOwnFolder, makeStoreDir, openOwn, readOwn, statOwn } from "./files.ts";

export function cacheDirOf(storeDir: string): string {
  return join(storeDir, CACHE_FOLDER);
}

/** A file of JSON lines in the cache. Several processes may append to it at once. */
export class CacheFile<Entry extends object> {
  readonly path: string;
  private readonly storeDir: string;

  /** `name` may lead through one folder. */
  constructor(storeDir: string, name: string) {
    this.storeDir = storeDir;
    this.path = join(cacheDirOf(storeDir), name);
  }

  /** For a small file. */
  read(): Entry[] {
    if (!statOwn(this.path, "file")) return [];
    const lines = readFileSync(this.path, "utf8").split("\n");
    return lines.flatMap(parsed<Entry>);
  }

  async visit(visit: (entry: Entry) => void): Promise<void> {
    await forEachYielding(`${await readOwn(this.path)}`.split("\n"), (line) => parsed<Entry>(line).forEach(visit));
  }

  append(entries: readonly Entry[]): Promise<void> {
    return this.ifWritable(async () => {
      const fd = openOwn(this.path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT);
      await appendLines(fd, entries, (entry) => JSON.stringify(entry)).finally(() => closeSync(fd));
    });
  }

  async replace(entries: readonly Entry[]): Promise<void> {
    let text = "";
    await forEachYielding(entries, (entry) => {
      text += `${JSON.stringify(entry)}\n`;
    });
    const exists = statOwn(this.path, "file") !== undefined;
    if (exists || text !== "") await this.ifWritable(() => writeAtomically(this.path, text, PRIVATE_FILE));
  }

  /** An agent's sandbox may keep the store read-only. */
  private async ifWritable(write: () => Promise<void>): Promise<void> {
    try {
      makeStoreDir(this.storeDir);
      for (const folder of [cacheDirOf(this.storeDir), dirname(this.path)]) makeOwnFolder(folder);
      await write();
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
}

function parsed<Entry>(line: string): Entry[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
