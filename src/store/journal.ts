// What hooks remember between processes. It is in the store's cache, so losing it costs at most a repeated hint.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../support/errors.ts";
import { sha256 } from "../support/hash.ts";
import { DAY } from "../support/time.ts";
import { CacheFile } from "./cache.ts";
import { namesIn, statOwn } from "./files.ts";

const MAX_JOURNAL_BYTES = 128 * 1024;
const MAX_JOURNALS = 200;
const JOURNAL_LIFE_MS = 7 * DAY;

/** A short list of entries about one live session. */
export class Journal<Entry extends object> extends CacheFile<Entry> {
  constructor(storeDir: string, key: string) {
    super(storeDir, `sessions/${sha256(key).slice(0, 32)}.jsonl`);
  }

  /** The entries must be redacted already. A full journal loses its older half, and a new one clears out old ones. */
  override async append(entries: readonly Entry[]): Promise<void> {
    const size = statOwn(this.path, "file")?.size;
    if (size === undefined) removeOldJournals(dirname(this.path));
    else if (size > MAX_JOURNAL_BYTES) {
      const earlier = this.read();
      await this.replace(earlier.slice(earlier.length / 2));
    }
    await super.append(entries);
  }
}

function removeOldJournals(folder: string): void {
  try {
    const newestFirst = namesIn(folder)
      .map((name) => ({ path: join(folder, name), time: statOwn(join(folder, name), "file")?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time);
    for (const [index, { path, time }] of newestFirst.entries()) {
      if (index + 1 >= MAX_JOURNALS || time < Date.now() - JOURNAL_LIFE_MS) rmSync(path, { force: true });
    }
  } catch (error) {
    // An agent's sandbox may keep the store read-only.
    if (!systemCode(error)) throw error;
  }
}
