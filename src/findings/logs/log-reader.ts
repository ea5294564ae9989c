// Parsing every line is what makes reading logs slow. This finds failures by their bytes, and parses only
// those lines, the lines of their calls, and the few calls that follow.
import type { Agent } from "../../agents/agent.ts";
import {
  type CallEvent,
  type LogEvent,
  type LogFormat,
  type Mark,
  QUOTE,
  type RawLine,
  type SessionFacts,
} from "../../agents/log-format.ts";
import { NEWLINE } from "../../support/lines.ts";
import { hasTrouble, SEARCHED_EDGE } from "../trouble-words.ts";
import type { LogBytes } from "./log-bytes.ts";

/** A file that shows no known format in this many lines is no log. */
const HEAD_LINES = 200;
/** The work between two yields, in lines passed over. A line that is parsed takes as long as many of those. */
const WORK_PER_YIELD = 2000;
const WORK_PER_PARSE = 100;
/** How far back a call is searched for, in steps, since nearly all are close. */
const LOOK_BACK_BYTES = [1 << 15, 1 << 20, 12 << 20];
/** How much of each end of an output is searched, with room for the JSON fields before it and for its escapes. */
const EDGE = SEARCHED_EDGE + 400;
const RETURN = 0x0d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export interface Listener {
  /** Whether lines with calls matter just now. */
  readonly wantsCalls: boolean;
  /** Whether to parse this line, which holds a call. It is asked once for each such line while `wantsCalls` is true. */
  wants(line: Buffer): boolean;
  /** The ids of calls whose results matter even if they succeeded. */
  readonly awaited: ReadonlyMap<string, unknown>;
  hear(event: LogEvent): void;
}

/** Reads one log, a chunk at a time. */
export class LogReader {
  agent: Agent | undefined;
  session: SessionFacts = {};
  unreadableLines = 0;
  private headLines = 0;
  private line: RawLine = { chunk: Buffer.alloc(0), start: 0, end: 0 };
  private chunkOffset = 0;
  private readonly bytes: LogBytes;
  private readonly path: string;
  private readonly candidates: readonly Agent[];

  /** Of `candidates` that share a format, the first is taken for the log's agent. */
  constructor(bytes: LogBytes, path: string, candidates: readonly Agent[]) {
    this.bytes = bytes;
    this.path = path;
    this.candidates = candidates;
  }

  /** Whether the file has turned out to be no agent's log. */
  get isForeign(): boolean {
    return !this.agent && this.isPastHead;
  }

  get isPastHead(): boolean {
    return this.headLines >= HEAD_LINES || (this.session.id !== undefined && this.session.cwd !== undefined);
  }

  /** Goes on where an earlier reading stopped. */
  resume(agent: Agent | undefined, session: SessionFacts, unreadableLines: number): void {
    this.agent = agent;
    this.session = session;
    this.unreadableLines = unreadableLines;
    this.headLines = HEAD_LINES;
  }

  /** Tells `listener` the events that matter in the chunk at `offset`. Each yield is a chance to pause. */
  *read(chunk: Buffer, offset: number, listener: Listener): Generator<void> {
    const line = { chunk, start: 0, end: 0 };
    this.line = line;
    this.chunkOffset = offset;
    let cursors: MarkCursor[] | undefined;
    let work = 0;
    for (; line.start < chunk.length && !this.isForeign; line.start = line.end + 1) {
      line.end = lineEnd(chunk, line.start);
      if (++work > WORK_PER_YIELD) {
        work = 0;
        yield;
      }
      if (!this.isPastHead) this.readHead(line);
      if (!looksWhole(line)) {
        this.unreadableLines++;
        continue;
      }
      const format = this.agent?.logs?.format;
      if (!format) continue;
      cursors ??= format.marks.map((mark) => new MarkCursor(mark));
      if (!mayHoldFailure(line, cursors) && !isWanted(line, format, listener)) continue;
      const events = this.eventsOn(line);
      if (!events) this.unreadableLines++;
      for (const event of events ?? []) listener.hear(event);
      work += WORK_PER_PARSE;
    }
  }

  /** The call with this id. For one that only polls a running command, the call that started that command. */
  findCall(id: string): CallEvent | undefined {
    const call = this.callWithId(id);
    if (!call?.collects) return call;
    for (const event of this.eventsBefore(call.collects)) {
      const earlier = event.kind === "result" ? this.callWithId(event.id) : undefined;
      if (earlier && !earlier.collects) return earlier;
    }
    return call;
  }

  private callWithId(id: string): CallEvent | undefined {
    for (const event of this.eventsBefore(JSON.stringify(id), this.agent?.logs?.format.callMark)) {
      if (event.kind === "call" && event.id === id) return event;
    }
    return undefined;
  }

  /** The events of the earlier lines that hold both texts, nearest first. */
  private *eventsBefore(needle: string, mark = ""): Generator<LogEvent> {
    for (const chunk of this.stretchesBefore()) {
      for (let before = chunk.length; before > 0; ) {
        const at = chunk.lastIndexOf(needle, before - 1);
        if (at < 0) break;
        const line = { chunk, start: chunk.lastIndexOf(NEWLINE, at) + 1, end: lineEnd(chunk, at) };
        before = line.start;
        if (chunk.subarray(line.start, line.end).includes(mark)) yield* this.eventsOn(line) ?? [];
      }
    }
  }

  /** The log before the current line: the rest of this chunk, and then ever longer stretches before the chunk. */
  private *stretchesBefore(): Generator<Buffer> {
    yield this.line.chunk.subarray(0, this.line.start);
    for (const length of LOOK_BACK_BYTES) {
      yield this.bytes.slice(Math.max(0, this.chunkOffset - length), this.chunkOffset);
      if (length >= this.chunkOffset) return;
    }
  }

  private readHead(line: RawLine): void {
    this.headLines++;
    parse(line, (entry) => {
      this.agent ??= this.candidates.find(({ logs }) => logs?.format.sessionOf(entry, this.path));
      const { id, cwd, remoteUrl } = this.agent?.logs?.format.sessionOf(entry, this.path) ?? {};
      // A fork repeats its parent's header after its own.
      this.session.id ??= id === undefined ? id : String(id);
      this.session.cwd ??= typeof cwd === "string" ? cwd : undefined;
      this.session.remoteUrl ??= typeof remoteUrl === "string" ? remoteUrl : undefined;
    });
  }

  private eventsOn(line: RawLine): LogEvent[] | undefined {
    const events = parse(line, (entry) => this.agent?.logs?.format.eventsOf(entry));
    return events?.every(isSound) ? events : undefined;
  }
}

/** The next place of one mark in a chunk. Keeping it means that the chunk is searched once, not line by line. */
class MarkCursor {
  private readonly mark: Mark;
  private readonly needle: Buffer;
  private at = -1;

  constructor(mark: Mark) {
    this.mark = mark;
    this.needle = Buffer.from(mark.bytes);
  }

  mayHoldFailure(line: RawLine): boolean {
    if (this.at < line.start) this.advance(line.chunk, line.start);
    let hasReadOutput = false;
    for (; this.at < line.end; this.advance(line.chunk, this.at + 1)) {
      const seen = this.mark.look(line, this.at + this.needle.length);
      if (seen === true) return true;
      if (seen === false || hasReadOutput) continue;
      if (hasTrouble(endsOf(line.chunk, ...seen))) return true;
      // Any further outputs in this line are copies of earlier results.
      hasReadOutput = true;
    }
    return false;
  }

  private advance(chunk: Buffer, from: number): void {
    const at = chunk.indexOf(this.needle, from);
    this.at = at < 0 ? chunk.length : at;
  }
}

function mayHoldFailure(line: RawLine, cursors: readonly MarkCursor[]): boolean {
  for (const cursor of cursors) if (cursor.mayHoldFailure(line)) return true;
  return false;
}

function endsOf(chunk: Buffer, from: number, to: number): string {
  if (to - from <= 2 * EDGE) return chunk.toString("latin1", from, to);
  return chunk.toString("latin1", from, from + EDGE) + chunk.toString("latin1", to - EDGE, to);
}

function isWanted({ chunk, start, end }: RawLine, { callMark }: LogFormat, listener: Listener): boolean {
  const { wantsCalls, awaited } = listener;
  if (!wantsCalls && awaited.size === 0) return false;
  const bytes = chunk.subarray(start, end);
  if (wantsCalls && bytes.includes(callMark) && listener.wants(bytes)) return true;
  for (const id of awaited.keys()) if (bytes.includes(id)) return true;
  return false;
}

function parse<T>({ chunk, start, end }: RawLine, read: (entry: unknown) => T): T | undefined {
  try {
    return read(JSON.parse(chunk.toString("utf8", start, end).trim()));
  } catch {
    return undefined;
  }
}

function isSound(event: LogEvent): boolean {
  return typeof event.id === "string" && typeof (event.kind === "result" ? event.output : event.tool) === "string";
}

function lineEnd(bytes: Buffer, from: number): number {
  const at = bytes.indexOf(NEWLINE, from);
  return at < 0 ? bytes.length : at;
}

/** Whether a line is blank or looks like a whole JSON object, judged by its two ends without parsing it. */
function looksWhole({ chunk, start, end }: RawLine): boolean {
  const last = chunk[end - 1] === RETURN ? end - 2 : end - 1;
  if (chunk[start] === OPEN_BRACE && chunk[start + 1] === QUOTE && chunk[last] === CLOSE_BRACE) return true;
  return /^(?:\{\s*(?:".*)?\})?$/s.test(chunk.toString("utf8", start, end).trim());
}
