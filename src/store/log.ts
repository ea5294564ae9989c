import { closeSync, constants, fstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getOrCreate } from "../support/collections.ts";
import { yieldIfDue } from "../support/event-loop.ts";
import { appendLines, readAt } from "../support/files.ts";
import { fileRange, lineChunks, NEWLINE } from "../support/lines.ts";
import { flushFolder, openOwn, statOwn } from "./files.ts";
import type { LineFault, LineFormat } from "./line-formats.ts";
import { idOfLine, parseLine } from "./line-formats.ts";
import { cancelRewrites } from "./rewrite.ts";

const MAX_LINE_BYTES = 65_536;
const MAX_BYTES_PER_UNIT = 3;
/** More than a line, and small enough that V8 allocates its text the cheap way. */
const CHUNK_BYTES = 96 * 1024;
const TAIL_BYTES = 4096;
const FAULTY_LINES_KEPT = 20;

/** What has been read of a file so far. A file that changed other than by an append gets a new one. */
class Contents<T extends { id: string }> {
  readonly entries: T[] = [];
  readonly faults: Record<LineFault, number> = { malformed: 0, oversized: 0, invalid: 0 };
  readonly faultyLines: { line: number; fault: LineFault }[] = [];
  private readonly lineNumbers: number[] = [];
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
      entry.id = idOfLine(line);
    }
    this.indexById.set(entry.id, this.entries.length);
    this.entries.push(entry);
    this.lineNumbers.push(this.lineCount);
  }
}

/** One append-only JSONL file. After the first read, only what was appended is read. */
export class Log<T extends { id: string }> {
  readonly path: string;
  contents = new Contents<T>();
  /** The file as it was last read. */
  stats: Stats | undefined;
  private readonly format: LineFormat<T>;
  private tail: Buffer = Buffer.alloc(0);

  constructor(path: string, format: LineFormat<T>) {
    this.path = path;
    this.format = format;
  }

  isCurrent(): boolean {
    const now = statOwn(this.path, "file");
    return now?.ino === this.stats?.ino && now?.size === this.stats?.size && now?.ctimeMs === this.stats?.ctimeMs;
  }

  async refresh(): Promise<void> {
    if (this.isCurrent()) return;
    if (!statOwn(this.path, "file")) return this.forget();
    const fd = openOwn(this.path, constants.O_RDONLY);
    try {
      const stats = fstatSync(fd);
      if (this.stats && !this.onlyGrew(fd, this.stats, stats)) this.forget();
      await readLines(fd, this.stats?.size ?? 0, stats.size, (line) => this.contents.addLine(line, this.format));
      this.tail = readAt(fd, Math.max(0, stats.size - TAIL_BYTES), Math.min(stats.size, TAIL_BYTES));
      this.stats = stats;
    } catch (error) {
      this.forget();
      throw error;
    } finally {
      closeSync(fd);
    }
  }

  append(entries: readonly T[]): Promise<void> {
    return appendEntries(this.path, entries);
  }

  private forget(): void {
    this.contents = new Contents();
    this.stats = undefined;
  }

  /** Inode numbers are reused and editors write in place, so the last bytes read must still be there too. */
  private onlyGrew(fd: number, before: Stats, now: Stats): boolean {
    return (
      now.ino === before.ino &&
      now.size > before.size &&
      (this.tail.at(-1) ?? NEWLINE) === NEWLINE &&
      readAt(fd, before.size - this.tail.length, this.tail.length).equals(this.tail)
    );
  }
}

/** Resolves once the entries are on disk, in the file that is now at `path`. On failure nothing is left behind. */
async function appendEntries(path: string, entries: readonly object[]): Promise<void> {
  if (entries.length === 0) return;
  // If a rewrite replaced the file meanwhile, write again: readers count an exact copy once.
  while (!(await appendOnce(path, entries)));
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
export async function readLines(
  fd: number,
  from: number,
  to: number,
  visit: (line: string | undefined) => void,
): Promise<void> {
  const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, to - from + 1));
  for (const chunk of lineChunks(fileRange(fd, from, to), { next: () => buffer })) {
    const lines = chunk ? chunk.toString().split("\n") : [undefined];
    if (lines.at(-1) === "") lines.pop();
    for (const line of lines) visit(line === undefined || isOversized(line) ? undefined : line);
    await yieldIfDue();
  }
}

function isOversized(line: string): boolean {
  return line.length * MAX_BYTES_PER_UNIT > MAX_LINE_BYTES && Buffer.byteLength(line) > MAX_LINE_BYTES;
}
