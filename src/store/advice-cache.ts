// What briefings and hints keep between processes. It is all in the store's cache, so losing it costs at most a repeated hint.
import { closeSync, constants, readFileSync, rmSync, writeSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { systemCode } from "../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { sha256 } from "../support/hash.ts";
import { DAY } from "../support/time.ts";
import { makeOwnFolder, makeStoreDir, namesIn, openOwn, statOwn } from "./files.ts";

const MAX_JOURNAL_BYTES = 128 * 1024;
const MAX_JOURNALS = 200;
const JOURNAL_LIFE_MS = 7 * DAY;

/** A small list of entries about one live session. Several hook processes may append to it at once. */
export class Journal<Entry extends object> {
  private readonly storeDir: string;
  private readonly path: string;

  constructor(storeDir: string, key: string) {
    this.storeDir = storeDir;
    this.path = join(storeDir, "cache", "sessions", `${sha256(key).slice(0, 32)}.jsonl`);
  }

  read(): Entry[] {
    return linesOf(this.path).flatMap((line) => parsed<Entry>(line) ?? []);
  }

  /** The entries must be redacted already. A full journal loses its older half. */
  add(entries: readonly Entry[]): Promise<void> {
    return ifWritable(this.storeDir, this.path, async () => {
      const size = statOwn(this.path, "file")?.size;
      if (size === undefined) removeOldJournals(dirname(this.path));
      else if (size > MAX_JOURNAL_BYTES) {
        const lines = linesOf(this.path);
        await writeAtomically(this.path, lines.slice(lines.length / 2).join("\n"), PRIVATE_FILE);
      }
      const fd = openOwn(this.path, constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT);
      try {
        writeSync(fd, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
      } finally {
        closeSync(fd);
      }
    });
  }
}

/** One value in a file of its own. */
export class CachedValue<Value extends object> {
  private readonly storeDir: string;
  private readonly path: string;

  constructor(storeDir: string, name: string) {
    this.storeDir = storeDir;
    this.path = join(storeDir, "cache", `${name}.json`);
  }

  read(): Value | undefined {
    return parsed<Value>(linesOf(this.path)[0] ?? "");
  }

  async write(value: Value): Promise<void> {
    const text = JSON.stringify(value);
    if (text === (linesOf(this.path)[0] ?? "{}")) return;
    await ifWritable(this.storeDir, this.path, () => writeAtomically(this.path, text, PRIVATE_FILE));
  }
}

function linesOf(path: string): string[] {
  return statOwn(path, "file") ? readFileSync(path, "utf8").split("\n") : [];
}

function parsed<T>(line: string): T | undefined {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An agent's sandbox may keep the store read-only, and advice is still worth giving there. */
async function ifWritable(storeDir: string, path: string, write: () => Promise<void>): Promise<void> {
  try {
    makeStoreDir(storeDir);
    let folder = storeDir;
    for (const name of relative(storeDir, dirname(path)).split(sep)) {
      folder = join(folder, name);
      makeOwnFolder(folder);
    }
    await write();
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

function removeOldJournals(folder: string): void {
  const newestFirst = namesIn(folder)
    .map((name) => ({ path: join(folder, name), time: statOwn(join(folder, name), "file")?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const [index, { path, time }] of newestFirst.entries()) {
    if (index + 1 >= MAX_JOURNALS || time < Date.now() - JOURNAL_LIFE_MS) rmSync(path, { force: true });
  }
}
