export interface Call {
  tool: string;
  input: unknown;
}

export interface CallEvent extends Call {
  kind: "call";
  id: string;
  /** Epoch milliseconds; NaN when the line has no time. */
  at: number;
}

export interface ResultEvent {
  kind: "result";
  /** The id of its call. */
  id: string;
  at: number;
  /** Present when the call failed. */
  failure?: Failure;
}

export interface Failure {
  /** Equal in every copy of this result, as in a fork. */
  key: string;
  output: string;
  /** What the result says of its own call, used when the call's line is not found. */
  call?: Call;
  seconds?: number;
  cwd?: string;
}

export type LogEvent = CallEvent | ResultEvent;

export interface Session {
  id?: string;
  cwd?: string;
}

/** One agent's log. `Entry` is the shape a line should have: a reader that throws has met an unreadable line. */
export interface LogFormat<Entry = unknown> {
  /** Undefined unless the line is of this format. */
  sessionOf(entry: Entry): Session | undefined;
  /** Bytes that every failure's line holds. Node finds up to seven bytes that start with a rare one four times as fast as more. */
  marks: readonly string[];
  /** A cheap look at the bytes after a mark. It may be wrong only by saying yes. */
  mayFail(bytes: Buffer, afterMark: number): boolean;
  /** Bytes that every line with a call holds. */
  callMark: string;
  eventsOf(entry: Entry): LogEvent[];
}

export type LogText = string | { text?: string }[] | undefined;

const UNIQUE_ID_LENGTH = 16;

export function textOf(content: LogText): string {
  return Array.isArray(content) ? content.map((block) => block.text ?? "").join("\n") : String(content ?? "");
}

/** Some providers number their calls from one in each session, so a short id needs its time beside it. */
export function keyOf(callId: string, at: number): string {
  return callId.length >= UNIQUE_ID_LENGTH ? callId : `${callId} ${at}`;
}

const COLON = 0x3a;

const SPACE = 0x20;

const LOWER_F = 0x66;

export const QUOTE = 0x22;

/** Whether a key ends at `at` and has any value but `false`. */
export function isNotFalse(bytes: Buffer, at: number): boolean {
  let next = at;
  while (bytes[next] === COLON || bytes[next] === SPACE) next++;
  return next > at && bytes[next] !== LOWER_F;
}
