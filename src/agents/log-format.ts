// What every agent's log is read into.

/** What a call asked for, whichever agent made it. */
export interface Call {
  tool: string;
  input: unknown;
}

export interface CallEvent extends Call {
  kind: "call";
  id: string;
  /** Epoch milliseconds; NaN when the line has no time. */
  at: number;
  /** For a call that only collects a running command: bytes in the result of the call that started it. */
  collects?: string;
}

export interface ResultEvent {
  kind: "result";
  /** The id of its call. */
  id: string;
  /** Equal in every copy of this result, as in a fork. */
  key: string;
  at: number;
  output: string;
  /** Undefined where the log does not say. */
  isError: boolean | undefined;
  /** What the result says of its own call. Without an `input`, the call's own line is looked for. */
  call?: Call;
  seconds?: number;
  cwd?: string;
  /** A later result may tell of the same call again, under another id. */
  mayBeRepeated?: boolean;
}

export type LogEvent = CallEvent | ResultEvent;

export interface SessionFacts {
  /** A sub-agent's log gives its parent's. */
  id?: string;
  cwd?: string;
  remoteUrl?: string;
}

/** A shell command's result without what the agent wrapped around it. */
export interface Output {
  text: string;
  exitCode: number | undefined;
}

/** A line of a log, unparsed. */
export interface RawLine {
  chunk: Buffer;
  start: number;
  end: number;
}

export interface Mark {
  /** Node finds up to seven bytes that start with a rare one four times as fast as more. */
  bytes: string;
  /**
   * A cheap look at a line that holds the mark, which ends at `at`. True if it may hold a failure;
   * a range of the chunk if that is a command's output which no flag calls a failure.
   */
  look(line: RawLine, at: number): boolean | [from: number, to: number];
}

/** One agent's log. `Entry` is the shape a line should have: a reader that throws has met an unreadable line. */
export interface LogFormat<Entry = unknown> {
  /** Undefined unless the line is of this format. */
  sessionOf(entry: Entry, path: string): SessionFacts | undefined;
  /** A line with none of these holds no failure. */
  marks: readonly Mark[];
  /** Bytes that every line with a call holds. */
  callMark: string;
  eventsOf(entry: Entry): LogEvent[];
  /** Undefined unless `printed` is wrapped in this agent's way. */
  unwrap(printed: string): Output | undefined;
}

export type LogText = string | { text?: string }[] | undefined;

export const QUOTE = 0x22;
const SPACE = 0x20;
const COLON = 0x3a;
const LOWER_F = 0x66;
const UNIQUE_ID_LENGTH = 16;

export function textOf(content: LogText): string {
  return Array.isArray(content) ? content.map((block) => block.text ?? "").join("\n") : String(content ?? "");
}

/** Some providers number their calls from one in each session, so a short id needs its time beside it. */
export function resultKey(callId: string, at: number): string {
  return callId.length >= UNIQUE_ID_LENGTH ? callId : `${callId} ${at}`;
}

/** Whether the JSON key that ends at `at` has any value but `false`. Undefined if no key ends there. */
export function flagAt(bytes: Buffer, at: number): boolean | undefined {
  let next = at;
  while (bytes[next] === COLON || bytes[next] === SPACE) next++;
  return next === at ? undefined : bytes[next] !== LOWER_F;
}

/** A mark that is the start of a longer text. */
export function textMark(bytes: string, rest: RegExp): Mark {
  return { bytes, look: ({ chunk }, at) => rest.test(chunk.toString("latin1", at, at + 40)) };
}

/** JSON inside a string. A model may write it wrongly, and then the text itself is all there is. */
export function embeddedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
