// A log's bytes, plain or compressed, as runs of whole lines in bounded memory.
import { QUOTE } from "../../agents/log-format.ts";
import { VentError } from "../../support/errors.ts";
import { yieldIfDue } from "../../support/event-loop.ts";
import { readAt } from "../../support/files.ts";
import { type ByteSource, fileRange, lineChunks } from "../../support/lines.ts";

export interface LogBytes {
  size: number;
  from(offset: number): ByteSource;
  slice(from: number, to: number): Buffer;
}

export interface Chunk {
  /** Empty while a long line is coming in, and undefined for a line too long to hold even when shortened. */
  lines: Buffer | undefined;
  /** Where in the log it ends. */
  end: number;
}

const CHUNK_BYTES = 1 << 20;
const MAX_UNPACKED_MIB = 256;
const PACKED_PIECE_BYTES = 1 << 15;
const BACKSLASH = 0x5c;
const KEPT_AT_EACH_END = 16 * 1024;
const LONGEST_ESCAPE = "\\u0000".length;

export function chunkBuffer(): Buffer {
  return Buffer.allocUnsafeSlow(CHUNK_BYTES);
}

export function plainBytes(fd: number, size: number): LogBytes {
  return { size, from: (offset) => fileRange(fd, offset, size), slice: (from, to) => readAt(fd, from, to - from) };
}

/** Unpacked whole, since a call is searched for backwards from its result. */
export async function zstdBytes(fd: number, packedSize: number): Promise<LogBytes> {
  const { Decompress } = await import("fzstd");
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((piece) => {
    size += piece.length;
    if (size > MAX_UNPACKED_MIB * 2 ** 20) throw new VentError("limit", `over ${MAX_UNPACKED_MIB} MiB when unpacked`);
    pieces.push(piece);
  });
  for (let at = 0; at < packedSize; at += PACKED_PIECE_BYTES) {
    stream.push(readAt(fd, at, PACKED_PIECE_BYTES), at + PACKED_PIECE_BYTES >= packedSize);
    await yieldIfDue();
  }
  const bytes = Buffer.concat(pieces);
  return {
    size,
    from(start) {
      let position = start;
      return (buffer, offset) => {
        const count = bytes.copy(buffer, offset, position);
        position += count;
        return count;
      };
    },
    slice: (from, to) => bytes.subarray(from, to),
  };
}

/** Each chunk lives in `buffer` until the next is asked for. */
export function* chunksOf(bytes: LogBytes, start: number, buffer: Buffer): Generator<Chunk> {
  const source = bytes.from(start);
  let position = start;
  let filled = 0;
  const read: ByteSource = (into, offset) => {
    const count = source(into, offset);
    position += count;
    filled = offset + count;
    return count;
  };
  const shorten = (full: Buffer): number => {
    const length = shortenStrings(full);
    return length > CHUNK_BYTES * 0.75 ? 0 : length;
  };
  let end = start;
  for (const lines of lineChunks(read, { next: () => buffer, shorten })) {
    if (lines?.length) end = position - (filled - lines.byteOffset - lines.length);
    yield { lines, end };
  }
}

/**
 * Cuts the middle out of each long string in the start of a JSON line, in place, and returns the new length.
 * The line stays valid JSON, so an image or a huge output can be read past without being held.
 */
function shortenStrings(line: Buffer): number {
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
