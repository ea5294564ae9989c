// What the readers of other tools' logs give, and the words that those logs have in common.
import type { TextField } from "../../model/vent-record.ts";
import { enumReader, SEVERITIES, type Severity } from "../../model/vocabulary.ts";
import { leadingDate, type ReadDate } from "./dates.ts";

/** That the log marks an entry as resolved or dismissed. */
export interface Closing {
  state: "resolved" | "dismissed";
  /** ISO 8601, if the log says when. */
  at?: string;
  note?: string;
  ref?: string;
}

/** No text in it is redacted yet. */
export interface PeerEntry {
  line: number;
  sourceId?: string;
  /** ISO 8601, UTC. */
  createdAt?: string;
  /** The date as the file shows it, whatever the time zone here. */
  writtenAt?: string;
  /** With `sourceId` and `writtenAt`, it tells one entry from another. */
  text: string;
  /** The text as it stands in the file, when a mark such as RESOLVED was taken out of it. */
  markedText?: string;
  /** What the log keeps apart from the text. With a `summary`, the text is evidence. */
  fields?: Partial<Record<TextField, string>>;
  tags: string[];
  severity?: Severity;
  closing?: Closing;
  channel?: string;
  agent?: string;
  cwd?: string;
  projectName?: string;
}

export interface Unreadable {
  /** Given when the log is a folder of files. */
  file?: string;
  line: number;
  /** It never quotes the line, which may hold a secret. */
  reason: string;
}

export interface PeerFile {
  format: "pi-vent" | "markdown" | "vent-mcp" | "papercuts" | "learnings" | "frog" | "notes";
  entries: PeerEntry[];
  /** Sound lines or entries that are neither vents nor about one. */
  ignored: number;
  unreadable: Unreadable[];
}

const readSeverity = enumReader(SEVERITIES, {
  minor: "low",
  material: "high",
  major: "high",
  blocker: "critical",
  blocking: "critical",
});

const readState = enumReader<Closing["state"]>(["resolved", "dismissed"], {
  fixed: "resolved",
  done: "resolved",
  closed: "resolved",
  wontfix: "dismissed",
  wont_fix: "dismissed",
  invalid: "dismissed",
});

/** A severity that we do not know becomes a tag: the first, because only so many are kept. */
export function severityAndTags(word: string | undefined, tags: string[]): Pick<PeerEntry, "severity" | "tags"> {
  const severity = readSeverity(word);
  return { severity, tags: word && !severity ? [`severity-${word}`, ...tags] : tags };
}

/** The state that a status such as "Resolved in #12" or "won't fix" stands for, if it closes its entry. */
export function closedState(status: string | undefined): Closing["state"] | undefined {
  return readState(/^\W*([\w-]+)/.exec(status?.replace(/won['’]?t fix/i, "wontfix") ?? "")?.[1]);
}

export function datesOf({ time, written }: ReadDate): Pick<PeerEntry, "createdAt" | "writtenAt"> {
  return { createdAt: time.toISOString(), writtenAt: written };
}

/** The time that `text` starts with, in ISO 8601. */
export function timeIn(text: string | undefined): string | undefined {
  const date = leadingDate(text ?? "");
  return date && "time" in date ? date.time.toISOString() : undefined;
}
