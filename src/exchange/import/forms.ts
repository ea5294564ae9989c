// Logs whose entries are filled-in forms, with a heading for each field: .learnings/ERRORS.md, and frog's friction.md.
import { fieldsOf, type TextField } from "../../model/vent-record.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { leadingDate } from "./dates.ts";
import {
  closedState,
  datesOf,
  type PeerEntry,
  type PeerFile,
  severityAndTags,
  timeIn,
  type Unreadable,
} from "./peer-entry.ts";

/** `## [ERR-20260131-001] seed_script`, capturing the id, its kind, its day and the name. */
const LEARNING = /^ {0,3}#{1,3}\s*\[((ERR|LRN|FEAT)-(\d{8})-\w+)\]\s*(.*)/i;
/** `- **Status**: resolved` */
const LABEL = /^\s*(?:[-*+] )?\**([a-z][a-z /]{2,14})\**\s*:\**\s*(.*\S)/i;
const FIELD_HEADINGS: [RegExp, TextField][] = [
  [/^summary$/i, "summary"],
  [/^expected\b/i, "expected"],
  [/^(?:error|(?:current|actual) behaviou?r)$/i, "actual"],
  [/reproduc/i, "reproduction"],
  [/^(?:workaround|suggested fix|possible solution)$/i, "workaround"],
];

/** The values of lines such as `**Status**: resolved`, by their labels in lower case. The first of a label counts. */
export function labelsIn(lines: readonly string[]): Map<string, string> {
  const pairs = lines.map((line) => LABEL.exec(line)).filter((match) => match !== null);
  return new Map(pairs.reverse().map(([, label = "", value = ""]) => [label.trim().toLowerCase(), value]));
}

export function isLearningsLine(line: string): boolean {
  return LEARNING.test(line);
}

export async function readLearnings(lines: string[]): Promise<PeerFile> {
  const file: PeerFile = { format: "learnings", entries: [], ignored: 0, unreadable: [] };
  const starts = lines.flatMap((line, index) => (isLearningsLine(line) ? index : []));
  await forEachYielding(starts, (start, index) => {
    const [, sourceId = "", kind = "", day = "", name = ""] = LEARNING.exec(lines[start] as string) ?? [];
    if (kind.toUpperCase() !== "ERR") {
      file.ignored++;
      return;
    }
    const body = lines.slice(start + 1, starts[index + 1]);
    const labels = labelsIn(body);
    const date = leadingDate(labels.get("logged") ?? withSeparators(day));
    if (!date || "problem" in date) {
      file.unreadable.push({ line: start + 1, reason: date?.problem ?? 'no date in "Logged"; write it as YYYY-MM-DD' });
      return;
    }
    const parts = partsOf(body).filter((part) => part.name !== "" && part.name.toLowerCase() !== "resolution");
    const { summary = name, ...fields } = fieldsIn(parts);
    const tags = [name, labels.get("area"), labels.get("tags")].flatMap((tag) => tag?.split(",") ?? []);
    const state = closedState(labels.get("status"));
    const how = { at: timeIn(labels.get("resolved")), note: labels.get("notes"), ref: labels.get("commit/pr") };
    file.entries.push({
      line: start + 1,
      sourceId,
      ...datesOf(date),
      text: summary,
      fields,
      ...severityAndTags(labels.get("priority"), tags),
      closing: state && { state, ...how },
    });
  });
  return file;
}

/** One of frog's entries. The name of its folder starts with its date, as in `20260910100000-seed-script`. */
export async function readFrogEntry(lines: string[], folderName: string): Promise<PeerEntry | Unreadable> {
  const { parse } = await import("yaml");
  const [start = -1, end = -1] = lines.flatMap((line, index) => (line.trim() === "---" ? index : []));
  let head: unknown;
  try {
    head = parse(lines.slice(start + 1, Math.max(end, 0)).join("\n"), { schema: "failsafe", logLevel: "error" });
  } catch {
    return { line: start + 1, reason: "the front matter is not YAML; put the title in quotes" };
  }
  const { title, severity, labels } = fieldsOf(head);
  if (typeof title !== "string" || !title.trim()) return { line: 1, reason: 'no "title" in the front matter' };
  const date = leadingDate(withSeparators(folderName));
  const tags = [labels].flat().filter((label) => typeof label === "string");
  return {
    line: 1,
    sourceId: folderName,
    ...(date && "time" in date && datesOf(date)),
    text: title,
    fields: { ...fieldsIn(partsOf(lines.slice(end + 1))), summary: title },
    ...severityAndTags(typeof severity === "string" ? severity : undefined, tags),
  };
}

interface Part {
  /** Empty for what comes before the first heading. */
  name: string;
  lines: string[];
}

/** Splits at each heading outside a code block. */
function partsOf(lines: readonly string[]): Part[] {
  const parts: Part[] = [{ name: "", lines: [] }];
  let isCode = false;
  for (const line of lines) {
    const name = isCode ? undefined : /^ {0,3}#{2,4}\s+(\w.*?):?$/.exec(line)?.[1];
    if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
    else if (name) parts.push({ name, lines: [] });
    else if (isCode || !/^\s*(?:-{3,}|<!--.*-->)\s*$/.test(line)) parts.at(-1)?.lines.push(line);
  }
  return parts;
}

/** A part that matches no field of ours is evidence, under its own name. */
function fieldsIn(parts: readonly Part[]): NonNullable<PeerEntry["fields"]> {
  const fields: PeerEntry["fields"] = {};
  for (const { name, lines } of parts) {
    const text = lines.join("\n").trim();
    if (!text) continue;
    const field = FIELD_HEADINGS.find(([pattern]) => pattern.test(name))?.[1];
    const into = field ?? "evidence";
    const labelled = field || !name ? text : `${name}:\n${text}`;
    fields[into] = fields[into] ? `${fields[into]}\n${labelled}` : labelled;
  }
  return fields;
}

/** `20260910100000` as `2026-09-10 10:00:00`. */
function withSeparators(digits: string): string {
  return digits.replace(/^(\d{4})(\d\d)(\d\d)/, "$1-$2-$3").replace(/(?<=^.{10})T?(\d\d)(\d\d)(\d\d)/, " $1:$2:$3");
}
