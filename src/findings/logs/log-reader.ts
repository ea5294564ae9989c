// Parsing every line is what makes reading logs slow. This finds failures by their bytes, and parses only
// those lines, the lines of their calls, and the few calls that follow.
import type { Agent } from "../../agents/agent.ts";
import type { CallEvent, LogEvent, LogFormat, Session } from "../../agents/log-format.ts";
import { QUOTE } from "../../agents/log-format.ts";
import { AGENTS } from "../../agents/table.ts";
import { NEWLINE } from "../../support/lines.ts";
import type { Chunks } from "./chunks.ts";

/** A file that shows no known format in this many lines is no log. */
const HEAD_LINES = 200;
/** The work between two yields, in lines passed over. A line that is parsed takes as long as many of those. */
const WORK_PER_YIELD = 2000;
const WORK_PER_PARSE = 200;

export interface Listener {
  /** Whether calls matter now, because a failure came shortly before. */
  readonly wantsCalls: boolean;
  /** Offers a line with a call in it, unparsed. */
  wants(line: Buffer): boolean;
  /** The ids of calls whose results matter even if they succeeded. */
  readonly awaited: ReadonlyMap<string, unknown>;
  hear(event: LogEvent): void;
}

/** Reads one file. */
export class LogReader {
  agent: Agent | undefined;
  session: Session = {};
  unreadableLines = 0;
  #headLines = 0;
  /** Where the line being read starts in the newest chunk. */
  #lineStart = 0;
  readonly #chunks: Chunks;

  constructor(chunks: Chunks) {
    this.#chunks = chunks;
  }

  get format(): LogFormat | undefined {
    return this.agent?.logs?.format;
  }

  get isForeign(): boolean {
    return !this.format && this.#headLines >= HEAD_LINES;
  }

  /** Tells `listener` the events of a chunk that matter. Yields now and then, so that the caller can pause. */
  *read(chunk: Buffer, listener: Listener): Generator<void> {
    let suspects: number[] | undefined;
    let work = 0;
    for (let start = 0, end = 0; start < chunk.length && !this.isForeign; start = end + 1) {
      end = lineEnd(chunk, start);
      if (++work > WORK_PER_YIELD) {
        work = 0;
        yield;
      }
      if (!this.session.id && this.#headLines < HEAD_LINES) this.#readHead(chunk, start, end);
      if (!looksWhole(chunk, start, end)) this.unreadableLines++;
      else if (this.format) {
        suspects ??= suspectsIn(chunk, this.format);
        let isSuspect = false;
        while ((suspects.at(-1) ?? end) < end) isSuspect = (suspects.pop() ?? 0) >= start;
        if (!isSuspect && !this.#isWanted(chunk, start, end, listener)) continue;
        this.#tell(chunk, start, end, listener);
        work += WORK_PER_PARSE;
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
        if (!this.#mayCall(chunk, before, end)) continue;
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
    this.agent ??= AGENTS.find(({ logs }) => logs?.format.sessionOf(entry));
    this.session = this.format?.sessionOf(entry) ?? this.session;
  }

  #isWanted(chunk: Buffer, start: number, end: number, listener: Listener): boolean {
    const { wantsCalls, awaited } = listener;
    if (wantsCalls && this.#mayCall(chunk, start, end) && listener.wants(chunk.subarray(start, end))) return true;
    return awaited.size > 0 && [...awaited.keys()].some((id) => chunk.subarray(start, end).includes(id));
  }

  #mayCall(chunk: Buffer, start: number, end: number): boolean {
    return this.format !== undefined && chunk.subarray(start, end).includes(this.format.callMark);
  }

  #tell(chunk: Buffer, start: number, end: number, listener: Listener): void {
    this.#lineStart = start;
    const events = this.#eventsAt(chunk, start, end);
    if (!events) this.unreadableLines++;
    for (const event of events ?? []) listener.hear(event);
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

const RETURN = 0x0d;

const OPEN_BRACE = 0x7b;

const CLOSE_BRACE = 0x7d;

export function lineEnd(bytes: Buffer, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at < 0 ? bytes.length : at;
}

/** Tells a torn or foreign line from an entry or a blank by its two ends, without parsing it. */
export function looksWhole(bytes: Buffer, start: number, end: number): boolean {
  const last = bytes[end - 1] === RETURN ? end - 2 : end - 1;
  if (bytes[start] === OPEN_BRACE && bytes[start + 1] === QUOTE && bytes[last] === CLOSE_BRACE) return true;
  return /^(?:\{\s*(?:".*)?\})?$/s.test(bytes.toString("utf8", start, end).trim());
}
