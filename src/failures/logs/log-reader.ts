// Parsing every line is what makes reading logs slow. This finds failures by their bytes, and parses only
// those lines, the lines of their calls, and the few calls that follow.
import { type Chunks, NEWLINE } from "./chunks.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { CallEvent, LogEvent, LogFormat, Session } from "./format.ts";
import { pi } from "./pi.ts";

export const FORMATS: readonly LogFormat[] = [pi, claudeCode, codex];

/** A file that shows no known format in this many lines is no log. */
const HEAD_LINES = 200;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const QUOTE = 0x22;

export interface Listener {
  /** Whether calls matter now, because a failure came shortly before. */
  readonly wantsCalls: boolean;
  /** The ids of calls whose results matter even if they succeeded. */
  readonly awaited: readonly string[];
  hear(event: LogEvent): void;
}

/** Reads one file. */
export class LogReader {
  format: LogFormat | undefined;
  session: Session = {};
  unreadableLines = 0;
  #headLines = 0;
  /** Where the line being read starts in the newest chunk. */
  #lineStart = 0;
  readonly #chunks: Chunks;

  constructor(chunks: Chunks) {
    this.#chunks = chunks;
  }

  get isForeign(): boolean {
    return !this.format && this.#headLines >= HEAD_LINES;
  }

  /** Tells `listener` the events of a chunk that matter, and yields after each line that had some. */
  *read(chunk: Buffer, listener: Listener): Generator<void> {
    let suspects: number[] | undefined;
    for (let start = 0, end = 0; start < chunk.length && !this.isForeign; start = end + 1) {
      end = lineEnd(chunk, start);
      if (!this.session.id && this.#headLines < HEAD_LINES) this.#readHead(chunk, start, end);
      if (!looksWhole(chunk, start, end)) this.unreadableLines++;
      else if (this.format) {
        suspects ??= suspectsIn(chunk, this.format);
        let isSuspect = false;
        while ((suspects.at(-1) ?? end) < end) isSuspect = (suspects.pop() ?? 0) >= start;
        if (!isSuspect && !(listener.wantsCalls && isWanted(chunk.subarray(start, end), this.format, listener)))
          continue;

        this.#lineStart = start;
        const events = this.#eventsAt(chunk, start, end);
        if (!events) this.unreadableLines++;
        for (const event of events ?? []) listener.hear(event);
        yield;
      }
    }
  }

  /** The call with this id, searched for backwards from the present line. */
  findCall(id: string): CallEvent | undefined {
    const quoted = JSON.stringify(id);
    for (const [age, chunk] of this.#chunks.recent.entries()) {
      let before = age === 0 ? this.#lineStart : chunk.length;
      while (before > 0) {
        const at = chunk.lastIndexOf(quoted, before - 1);
        if (at < 0) break;
        before = chunk.lastIndexOf(NEWLINE, at) + 1;
        const end = lineEnd(chunk, at);
        if (!chunk.subarray(before, end).includes(this.format?.callMark ?? "")) continue;
        const call = this.#eventsAt(chunk, before, end)?.find((event) => event.kind === "call" && event.id === id);
        if (call?.kind === "call") return call;
      }
    }
    return undefined;
  }

  #readHead(chunk: Buffer, start: number, end: number): void {
    this.#headLines++;
    const entry = parse(chunk, start, end, (value) => value);
    if (!entry) return;
    this.format ??= FORMATS.find((format) => format.sessionOf(entry));
    this.session = this.format?.sessionOf(entry) ?? this.session;
  }

  #eventsAt(chunk: Buffer, start: number, end: number): LogEvent[] | undefined {
    const events = parse(chunk, start, end, (entry) => this.format?.eventsOf(entry));
    return events?.every(isSound) ? events : undefined;
  }
}

function parse<T>(chunk: Buffer, start: number, end: number, read: (entry: unknown) => T): T | undefined {
  try {
    return read(JSON.parse(chunk.toString("utf8", start, end).trim()));
  } catch {
    return undefined;
  }
}

function isSound(event: LogEvent): boolean {
  return typeof event.id === "string" && (event.kind === "result" || typeof event.tool === "string");
}

function isWanted(line: Buffer, format: LogFormat, listener: Listener): boolean {
  return line.includes(format.callMark) || listener.awaited.some((id) => line.includes(id));
}

/** Where failures may be, last first. */
function suspectsIn(chunk: Buffer, format: LogFormat): number[] {
  const suspects: number[] = [];
  for (const mark of format.marks) {
    const bytes = Buffer.from(mark);
    for (let at = chunk.indexOf(bytes); at >= 0; at = chunk.indexOf(bytes, at + 1)) {
      if (format.mayFail(chunk, at + bytes.length)) suspects.push(at);
    }
  }
  return suspects.sort((a, b) => b - a);
}

function lineEnd(chunk: Buffer, from: number): number {
  const at = chunk.indexOf(NEWLINE, from);
  return at < 0 ? chunk.length : at;
}

/** Tells a torn or foreign line from an entry or a blank by its two ends, without parsing it. */
function looksWhole(chunk: Buffer, start: number, end: number): boolean {
  const last = chunk[end - 1] === 0x0d ? end - 2 : end - 1;
  if (chunk[start] === OPEN_BRACE && chunk[start + 1] === QUOTE && chunk[last] === CLOSE_BRACE) return true;
  return /^(?:\{\s*(?:".*)?\})?$/s.test(chunk.toString("utf8", start, end).trim());
}
