import { closeSync, constants, fstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { crc32 } from "node:zlib";
import { getOrCreate } from "../support/collections.ts";
import { yieldIfDue } from "../support/event-loop.ts";
import { appendLines, readAt } from "../support/files.ts";
import { type ByteSource, fileRange, lineChunks, NEWLINE } from "../support/lines.ts";
import { flushFolder, openOwn, statOwn } from "./files.ts";
import { idOfLine, type LineFault, type LineFormat, parseLine } from "./line-formats.ts";
import { cancelRewrites } from "./rewrite.ts";

const MAX_LINE_BYTES = 65_536;
/** The most UTF-8 bytes that one UTF-16 unit can take. */
const MAX_BYTES_PER_UNIT = 3;
/** More than a line, and small enough that V8 allocates its text the cheap way. */
const CHUNK_BYTES = 96 * 1024;
const FAULTY_LINES_KEPT = 20;

type LineVisitor = (line: string | undefined) => void;

/** What has been read of a file so far. A file that changed other than by an append gets a new one. */
class Contents<T extends { id: string }> {
  readonly entries: T[] = [];
  readonly faults: Record<LineFault, number> = { malformed: 0, oversized: 0, invalid: 0 };
  readonly faultyLines: { line: number; fault: LineFault }[] = [];
  private readonly lineNumbers: number[] = [];
  /** By an entry's index, the numbers of further lines that hold an exact copy of it. */
  private readonly copies = new Map<number, number[]>();
  private readonly indexById = new Map<string, number>();
  private lineCount = 0;

  get skippedCount(): number {
    return this.faults.malformed + this.faults.oversized + this.faults.invalid;
  }

  indexOf(id: string): number | undefined {
    return this.indexById.get(id);
  }

  has(id: string): boolean {
    return this.indexById.has(id);
  }

  /** The lines, counted from 1, that hold an entry. */
  linesOf(index: number): number[] {
    return [this.lineNumbers[index] as number, ...(this.copies.get(index) ?? [])];
  }

  addLine(line: string | undefined, format: LineFormat<T>): void {
    this.lineCount++;
    const entry = parseLine(line, format);
    if (typeof entry === "object") this.addEntry(entry, line as string);
    else if (entry) {
      this.faults[entry]++;
      if (this.faultyLines.length < FAULTY_LINES_KEPT) this.faultyLines.push({ line: this.lineCount, fault: entry });
    }
  }

  private addEntry(entry: T, line: string): void {
    const twin = this.indexById.get(entry.id);
    if (twin !== undefined && entry.id !== idOfLine(line)) {
      // A writer that was unsure of its append wrote the line again.
      if (isDeepStrictEqual(entry, this.entries[twin])) {
        getOrCreate(this.copies, twin, () => []).push(this.lineCount);
        return;
      }
      // Two different entries claim one id, so the later one goes by its line's hash.
      entry.id = idOfLine(line);
    }
    this.indexById.set(entry.id, this.entries.length);
    this.entries.push(entry);
    this.lineNumbers.push(this.lineCount);
  }
}

/** One append-only JSONL file. After the first read, only what was appended is parsed. */
export class Log<T extends { id: string }> {
  readonly path: string;
  contents = new Contents<T>();
  /** The file as it was last read. */
  stats: Stats | undefined;
  private readonly format: LineFormat<T>;
  /** Of the bytes that were read. */
  private checksum = 0;
  /** The file as our own append left it, if nothing else had changed it since the last read. */
  private afterOwnAppend: Stats | undefined;

  constructor(path: string, format: LineFormat<T>) {
    this.path = path;
    this.format = format;
  }

  isCurrent(): boolean {
    return isSameFile(statOwn(this.path, "file"), this.stats);
  }

  async refresh(): Promise<void> {
    if (this.isCurrent()) return;
    if (!statOwn(this.path, "file")) return this.forget();
    const fd = openOwn(this.path, constants.O_RDONLY);
    try {
      const stats = fstatSync(fd);
      if (this.stats && !(await this.onlyGrew(fd, this.stats, stats))) this.forget();
      const range = fileRange(fd, this.stats?.size ?? 0, stats.size);
      const summed: ByteSource = (buffer, offset) => {
        const count = range(buffer, offset);
        if (count > 0) this.checksum = crc32(buffer.subarray(offset, offset + count), this.checksum);
        return count;
      };
      await visitLines(summed, (line) => this.contents.addLine(line, this.format));
      this.stats = stats;
    } catch (error) {
      this.forget();
      throw error;
    } finally {
      closeSync(fd);
    }
  }

  async append(entries: readonly T[]): Promise<void> {
    const wasCurrent = this.isCurrent();
    await appendEntries(this.path, entries);
    this.afterOwnAppend = wasCurrent ? statOwn(this.path, "file") : undefined;
  }

  private forget(): void {
    this.contents = new Contents();
    this.stats = undefined;
    this.checksum = 0;
  }

  /** Editors write in place, so after anyone else's change the bytes that were read must prove to be the same. */
  private async onlyGrew(fd: number, before: Stats, now: Stats): Promise<boolean> {
    if (now.ino !== before.ino || now.size <= before.size) return false;
    if (before.size > 0 && readAt(fd, before.size - 1, 1)[0] !== NEWLINE) return false;
    return isSameFile(now, this.afterOwnAppend) || (await checksumOf(fd, before.size)) === this.checksum;
  }
}

function isSameFile(one: Stats | undefined, other: Stats | undefined): boolean {
  return one?.ino === other?.ino && one?.size === other?.size && one?.ctimeMs === other?.ctimeMs;
}

async function checksumOf(fd: number, length: number): Promise<number> {
  const read = fileRange(fd, 0, length);
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let checksum = 0;
  for (let count = read(buffer, 0); count > 0; count = read(buffer, 0)) {
    checksum = crc32(buffer.subarray(0, count), checksum);
    await yieldIfDue();
  }
  return checksum;
}

/** Resolves once the entries are on disk, in the file that is now at `path`. On failure nothing is left behind. */
async function appendEntries(path: string, entries: readonly object[]): Promise<void> {
  if (entries.length === 0) return;
  // If a rewrite replaced the file meanwhile, write again: readers count an exact copy once.
  let isWritten = false;
  while (!isWritten) isWritten = await appendOnce(path, entries);
}

async function appendOnce(path: string, entries: readonly object[]): Promise<boolean> {
  const fd = openOwn(path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT);
  try {
    const { size, ino } = fstatSync(fd);
    await appendLines(fd, entries, (entry) => JSON.stringify(entry));
    if (size === 0) flushFolder(dirname(path));
    cancelRewrites(path);
    return statOwn(path, "file")?.ino === ino;
  } finally {
    closeSync(fd);
  }
}

/** Visits each line between two offsets of a file. An oversized line is visited as `undefined`. */
export function readLines(fd: number, from: number, to: number, visit: LineVisitor): Promise<void> {
  return visitLines(fileRange(fd, from, to), visit);
}

async function visitLines(read: ByteSource, visit: LineVisitor): Promise<void> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const chunk of lineChunks(read, { next: () => buffer })) {
    const lines = chunk ? chunk.toString().split("\n") : [undefined];
    if (lines.at(-1) === "") lines.pop();
    for (const line of lines) visit(line === undefined || isOversized(line) ? undefined : line);
    await yieldIfDue();
  }
}

function isOversized(line: string): boolean {
  return line.length * MAX_BYTES_PER_UNIT > MAX_LINE_BYTES && Buffer.byteLength(line) > MAX_LINE_BYTES;
}
