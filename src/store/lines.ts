import { readSync } from "node:fs";
import { breathe } from "../support/pace.ts";

const MAX_LINE_BYTES = 65_536;
export const NEWLINE = 0x0a;
const MAX_BYTES_PER_UNIT = 3;
/** More than a line, and small enough that V8 allocates its text the cheap way. */
const CHUNK_BYTES = 96 * 1024;

/**
 * Visits each line between two offsets of a file, the last one even with no newline.
 * An oversized line is visited as `undefined` and is never held in memory.
 */
export async function readLines(
  fd: number,
  from: number,
  to: number,
  visit: (line: string | undefined) => void,
): Promise<void> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, to - from));
  let oversized = false;
  for (let position = from; position < to; ) {
    const chunk = buffer.subarray(0, readSync(fd, buffer, 0, Math.min(buffer.length, to - position), position));
    const isLast = chunk.length < buffer.length || position + chunk.length === to;
    const end = isLast ? chunk.length : chunk.lastIndexOf(NEWLINE) + 1;
    const lines = chunk.toString("utf8", 0, end).split("\n");
    if (lines.at(-1) === "") lines.pop();
    for (const line of lines) {
      visit(oversized || isOversized(line) ? undefined : line);
      oversized = false;
    }
    if (isLast) return;
    // A whole chunk with no newline is part of an oversized line.
    oversized = end === 0;
    position += end || chunk.length;
    await breathe();
  }
}

function isOversized(line: string): boolean {
  return line.length * MAX_BYTES_PER_UNIT > MAX_LINE_BYTES && Buffer.byteLength(line) > MAX_LINE_BYTES;
}
