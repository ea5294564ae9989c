import * as fs from "node:fs";
import { promisify } from "node:util";
import { yieldIfDue } from "./event-loop.ts";
import { NEWLINE } from "./lines.ts";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

const LINES_PER_WRITE = 256;
const flush = promisify(fs.fdatasync);

export function openForReading(path: string): number {
  return fs.openSync(path, "r");
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, fs.readSync(fd, bytes, 0, length, position));
}

/** Replaces a file in one step. Without `mode`, an existing file keeps its own. */
export async function writeAtomically(path: string, text: string, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(path, text, { mode });
}

/**
 * Adds a line for each item to a file that is open for appending, and flushes it.
 * A torn last line is closed first, and a failed write is taken back.
 */
export async function appendLines<T>(fd: number, items: readonly T[], lineOf: (item: T) => string): Promise<void> {
  const { size } = fs.fstatSync(fd);
  const isTorn = size > 0 && readAt(fd, size - 1, 1)[0] !== NEWLINE;
  let written = 0;
  try {
    for (let start = 0; start < items.length; start += LINES_PER_WRITE) {
      const lines = items.slice(start, start + LINES_PER_WRITE).map((item) => `${lineOf(item)}\n`);
      const bytes = Buffer.from((start === 0 && isTorn ? "\n" : "") + lines.join(""));
      const base = written;
      while (written - base < bytes.length) written += fs.writeSync(fd, bytes, written - base);
      if (start > 0) await yieldIfDue();
    }
    await flush(fd);
  } catch (error) {
    // Only if nobody else has appended since: their line must stay.
    if (fs.fstatSync(fd).size === size + written) fs.ftruncateSync(fd, size);
    throw error;
  }
}
