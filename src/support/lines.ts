import { readSync } from "node:fs";

export const NEWLINE = 0x0a;

/** Fills `buffer` from `offset` on with the next bytes, and returns how many. 0 is the end. */
export type ByteSource = (buffer: Buffer, offset: number) => number;

interface Buffers {
  /** The buffer for the next chunk. A chunk is valid until its buffer is handed out again. */
  next(): Buffer;
  /** Called when one line fills a whole buffer. Returns how many bytes it left there; 0 drops the line. */
  shorten?(full: Buffer): number;
}

/** Reads are synchronous: one takes about a millisecond, and the thread pool would cost more than the work on it. */
export function fileRange(fd: number, from: number, to: number): ByteSource {
  let position = from;
  return (buffer, offset) => {
    const count = readSync(fd, buffer, offset, Math.min(buffer.length - offset, to - position), position);
    position += count;
    return count;
  };
}

/**
 * Yields runs of whole lines, and a last line that has no newline. Memory is bounded by the buffers:
 * a line too long for one is yielded as `undefined`, and chunks are empty while such a line is coming in.
 */
export function* lineChunks(read: ByteSource, { next, shorten }: Buffers): Generator<Buffer | undefined> {
  let buffer = next();
  let filled = 0;
  let isDropping = false;
  for (;;) {
    const count = read(buffer, filled);
    filled += count;
    if (filled === 0) return;
    const held = buffer.subarray(0, filled);
    const end = count === 0 ? filled : held.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      // What comes before the first line end is the last of a line that is being dropped.
      const start = isDropping ? held.indexOf(NEWLINE) + 1 || end : 0;
      yield held.subarray(start, end);
      isDropping = false;
      buffer = next();
      filled = held.copy(buffer, 0, end);
    } else if (filled === buffer.length) {
      filled = isDropping ? 0 : (shorten?.(buffer) ?? 0);
      yield filled === 0 && !isDropping ? undefined : buffer.subarray(0, 0);
      isDropping = filled === 0;
    }
  }
}
