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
  /** For a call that only polls a running command: a text that the result of the call which started it holds. */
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

/** A few bytes that a line with a failure holds. Searching for them is much faster than parsing each line. */
export interface Mark {
  /** Keep it to seven bytes, starting with a rare one: Node finds such a text four times as fast as a longer one. */
  bytes: string;
  /**
   * A cheap look at a line in which the mark ends at `at`. Returns whether the line may hold a failure, or else the
   * range of a command's output that is not flagged as failed, which is then searched for errors.
   */
  look(line: RawLine, at: number): boolean | [from: number, to: number];
}

/** One agent's log. `Entry` is the shape a line should have. If a method throws, the line counts as unreadable. */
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

/** A mark for a text that is too long to search for whole: `bytes` is its start, and `rest` must match what follows. */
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
