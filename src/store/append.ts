import * as fs from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { breathe } from "../support/pace.ts";
import { flushFolder, openOwn, readAt, statOwn } from "./files.ts";
import { NEWLINE } from "./lines.ts";
import { cancelRewrites } from "./rewrite.ts";

const { O_APPEND, O_CREAT, O_RDWR } = fs.constants;
const LINES_PER_WRITE = 256;
const flush = promisify(fs.fdatasync);

/** Resolves once the entries are on disk, in the file that is now at `path`. On failure nothing is left behind. */
export async function appendLines(path: string, entries: readonly object[]): Promise<void> {
  if (entries.length === 0) return;
  // If a rewrite replaced the file meanwhile, write again: readers count an exact copy once.
  while (!(await appendOnce(path, entries)));
}

async function appendOnce(path: string, entries: readonly object[]): Promise<boolean> {
  const fd = openOwn(path, O_RDWR | O_APPEND | O_CREAT);
  try {
    const { size, ino } = fs.fstatSync(fd);
    const isTorn = size > 0 && readAt(fd, size - 1, 1)[0] !== NEWLINE;
    await writeOrUndo(fd, isTorn ? "\n" : "", entries, size);
    if (size === 0) flushFolder(dirname(path));
    cancelRewrites(path);
    return statOwn(path, "file")?.ino === ino;
  } finally {
    fs.closeSync(fd);
  }
}

async function writeOrUndo(fd: number, lead: string, entries: readonly object[], sizeBefore: number): Promise<void> {
  let written = 0;
  try {
    for (let start = 0; start < entries.length; start += LINES_PER_WRITE) {
      const lines = entries.slice(start, start + LINES_PER_WRITE).map((entry) => `${JSON.stringify(entry)}\n`);
      const bytes = Buffer.from((start === 0 ? lead : "") + lines.join(""));
      const base = written;
      while (written - base < bytes.length) written += fs.writeSync(fd, bytes, written - base);
      if (start > 0) await breathe();
    }
    await flush(fd);
  } catch (error) {
    // Only if nobody else has appended since: their line must stay.
    if (fs.fstatSync(fd).size === sizeBefore + written) fs.ftruncateSync(fd, sizeBefore);
    throw error;
  }
}
