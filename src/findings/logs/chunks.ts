import { QUOTE } from "../../agents/log-format.ts";
import { fileRange, lineChunks } from "../../support/lines.ts";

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

  /** A chunk is empty while a long line is still coming in. */
  *read(fd: number): Generator<Buffer> {
    this.recent = [];
    this.bytesRead = 0;
    this.linesDropped = 0;
    let turn = 0;
    const next = (): Buffer => this.#buffer(turn++);
    const shorten = (full: Buffer): number => {
      const length = shortenStrings(full);
      return length > CHUNK_BYTES * 0.75 ? 0 : length;
    };
    for (const chunk of lineChunks(fileRange(fd, 0, Number.POSITIVE_INFINITY), { next, shorten })) {
      if (!chunk) this.linesDropped++;
      else if (chunk.length > 0) this.recent = [chunk, ...this.recent.slice(0, CHUNKS_KEPT - 2)];
      this.bytesRead += chunk?.length ?? 0;
      yield chunk ?? Buffer.alloc(0);
    }
  }

  #buffer(turn: number): Buffer {
    const slot = turn % CHUNKS_KEPT;
    this.#ring[slot] ??= Buffer.allocUnsafeSlow(CHUNK_BYTES);
    return this.#ring[slot];
  }
}

const BACKSLASH = 0x5c;
const KEPT_AT_EACH_END = 16 * 1024;
const LONGEST_ESCAPE = "\\u0000".length;

/**
 * Cuts the middle out of each long string in the start of a JSON line, in place, and returns the new length.
 * The line stays valid JSON, so an image or a huge output can be read past without being held.
 */
export function shortenStrings(line: Buffer): number {
  let length = 0;
  let copied = 0;
  for (let open = line.indexOf(QUOTE); open >= 0; ) {
    const close = closingQuote(line, open);
    if (close - open > 3 * KEPT_AT_EACH_END) {
      const cutFrom = outsideEscape(line, open + KEPT_AT_EACH_END);
      const cutTo = outsideEscape(line, close - KEPT_AT_EACH_END);
      length += line.copy(line, length, copied, cutFrom);
      copied = Math.max(cutFrom, cutTo);
    }
    open = line.indexOf(QUOTE, close + 1);
  }
  return length + line.copy(line, length, copied);
}

function closingQuote(line: Buffer, open: number): number {
  let at = open + 1;
  while (at < line.length && line[at] !== QUOTE) at += line[at] === BACKSLASH ? 2 : 1;
  return Math.min(at, line.length);
}

/** `at`, or a place just before it, that does not split an escape. */
function outsideEscape(line: Buffer, at: number): number {
  const last = line.lastIndexOf(BACKSLASH, at - 1);
  if (last < 0 || at - last >= LONGEST_ESCAPE) return at;
  let first = last;
  while (line[first - 1] === BACKSLASH) first--;
  return last - ((last - first) % 2);
}
