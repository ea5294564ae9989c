import { readSync } from "node:fs";
import { NEWLINE } from "./bytes.ts";
import { shortenStrings } from "./shorten.ts";

const CHUNK_BYTES = 1 << 20;
/** How far back a call can stand from its result. */
const CHUNKS_KEPT = 12;

/**
 * Reads files as runs of whole lines, through a ring of buffers that bounds memory whatever their size.
 * Reads are synchronous: one takes about a millisecond, and the thread pool would cost more than the scan itself.
 */
export class Chunks {
  /** Of the present file. */
  bytesRead = 0;
  /** Lines too long to hold even with their strings shortened. */
  linesDropped = 0;
  /** The latest chunks of the present file, newest first. */
  recent: Buffer[] = [];
  readonly #ring: Buffer[] = [];

  /** Yields after every read. A chunk is empty while a long line is still coming in. */
  *read(fd: number): Generator<Buffer> {
    this.recent = [];
    this.bytesRead = 0;
    this.linesDropped = 0;
    let turn = 0;
    let buffer = this.#buffer(turn);
    let filled = 0;
    let isDropping = false;
    for (;;) {
      const count = readSync(fd, buffer, filled, CHUNK_BYTES - filled, null);
      this.bytesRead += count;
      filled += count;
      if (filled === 0) return;

      const held = buffer.subarray(0, filled);
      const end = count === 0 ? filled : held.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        const chunk = held.subarray(isDropping ? held.indexOf(NEWLINE) + 1 || end : 0, end);
        isDropping = false;
        this.recent = [chunk, ...this.recent.slice(0, CHUNKS_KEPT - 2)];
        yield chunk;
        buffer = this.#buffer(++turn);
        filled = held.copy(buffer, 0, end);
      } else if (filled === CHUNK_BYTES) {
        filled = isDropping ? 0 : shortenStrings(buffer);
        if (filled > CHUNK_BYTES * 0.75) {
          this.linesDropped++;
          isDropping = true;
          filled = 0;
        }
        yield buffer.subarray(0, 0);
      }
    }
  }

  #buffer(turn: number): Buffer {
    const slot = turn % CHUNKS_KEPT;
    this.#ring[slot] ??= Buffer.allocUnsafeSlow(CHUNK_BYTES);
    return this.#ring[slot];
  }
}
