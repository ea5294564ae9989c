import * as fs from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { paced } from "../support/pace.ts";
import { flushFolder, openOwn, readAt, statOwn } from "./files.ts";
import { NEWLINE } from "./lines.ts";
import { cancelRewrites } from "./rewrite.ts";

const { O_APPEND, O_CREAT, O_RDWR } = fs.constants;
const flush = promisify(fs.fdatasync);

/** Resolves once the entries are on disk, in the file that is now at `path`. On failure nothing is left behind. */
export async function appendLines(path: string, entries: readonly object[]): Promise<void> {
  if (entries.length === 0) return;
  const lines: Buffer[] = [];
  await paced(entries, (entry) => lines.push(Buffer.from(`${JSON.stringify(entry)}\n`)));
  const bytes = Buffer.concat(lines);
  // If a rewrite replaced the file meanwhile, write again: readers count an exact copy once.
  while (!(await appendOnce(path, bytes)));
}

async function appendOnce(path: string, lines: Buffer): Promise<boolean> {
  const fd = openOwn(path, O_RDWR | O_APPEND | O_CREAT);
  try {
    const { size, ino } = fs.fstatSync(fd);
    const isTorn = size > 0 && readAt(fd, size - 1, 1)[0] !== NEWLINE;
    await writeOrUndo(fd, isTorn ? Buffer.concat([Buffer.of(NEWLINE), lines]) : lines, size);
    if (size === 0) flushFolder(dirname(path));
    cancelRewrites(path);
    return statOwn(path, "file")?.ino === ino;
  } finally {
    fs.closeSync(fd);
  }
}

async function writeOrUndo(fd: number, bytes: Buffer, sizeBefore: number): Promise<void> {
  let written = 0;
  try {
    while (written < bytes.length) written += fs.writeSync(fd, bytes, written);
    await flush(fd);
  } catch (error) {
    // Only if nobody else has appended since: their line must stay.
    if (fs.fstatSync(fd).size === sizeBefore + written) fs.ftruncateSync(fd, sizeBefore);
    throw error;
  }
}
