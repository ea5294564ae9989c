import { readSync } from "node:fs";
import { breathe } from "../support/pace.ts";

const MAX_LINE_BYTES = 65_536;
export const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 18;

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
    let start = 0;
    while (start < chunk.length) {
      const newline = chunk.indexOf(NEWLINE, start);
      if (newline === -1 && !isLast) break;
      const end = newline === -1 ? chunk.length : newline;
      visit(oversized || end - start > MAX_LINE_BYTES ? undefined : chunk.toString("utf8", start, end));
      oversized = false;
      start = end + 1;
    }
    if (isLast) return;
    oversized = start === 0;
    position += start || chunk.length;
    await breathe();
  }
}
