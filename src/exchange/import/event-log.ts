// Logs with one JSON object a line: vent-mcp's vents.jsonl, .papercuts.jsonl and its successor .blotter.jsonl,
// and notes that a script wrote with the names of our own fields.
import { type Fields, fieldsOf, TEXT_LIMITS } from "../../model/vent-record.ts";
import { mapValues, withoutUndefined } from "../../support/collections.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { leadingDate } from "./dates.ts";
import { closedState, datesOf, type PeerEntry, type PeerFile, severityAndTags, timeIn } from "./peer-entry.ts";

const KEYS = {
  "vent-mcp": { time: "timestamp", text: "message" },
  papercuts: { time: "ts", text: "text" },
  notes: { time: "createdAt", text: "summary" },
} as const;

type Format = keyof typeof KEYS;

/** The format that `line` belongs to, if it is an event. */
export function eventFormat(line: string): Format | undefined {
  const fields = parseObject(line) ?? {};
  if ("kind" in fields && "ts" in fields) return "papercuts";
  // Agents' session logs have lines with a summary too, and say their type.
  if (typeof fields.summary === "string" && !("type" in fields)) return "notes";
  // They also have `timestamp` and `message`, but their message is an object.
  return "id" in fields && "timestamp" in fields && typeof fields.message === "string" ? "vent-mcp" : undefined;
}

export async function readEventLog(lines: string[], format: Format): Promise<PeerFile> {
  const file: PeerFile = { format, entries: [], ignored: 0, unreadable: [] };
  const verdicts: { kind: string; fields: Fields }[] = [];
  await forEachYielding(lines, (source, index) => {
    if (!source.trim()) return;
    const fields = parseObject(source);
    const kind = format === "papercuts" ? textOf(fields?.kind)?.toLowerCase() : undefined;
    if (fields && kind && kind !== "cut") {
      verdicts.push({ kind, fields });
      return;
    }
    const entry = fields ? toEntry(fields, format, index + 1) : "not a JSON object";
    if (typeof entry === "string") file.unreadable.push({ line: index + 1, reason: entry });
    else file.entries.push(entry);
  });

  // Last, because a merge in git can put a resolution before its cut.
  const byId = new Map(file.entries.map((entry) => [entry.sourceId, entry]));
  await forEachYielding(verdicts, ({ kind, fields }) => {
    const entry = byId.get(textOf(fields.cut_id) ?? textOf(fields.id) ?? "");
    if (entry && kind === "reopen") entry.closing = undefined;
    else if (entry && kind === "resolve") {
      entry.closing = {
        state: closedState(textOf(fields.disposition)) ?? "resolved",
        at: timeIn(textOf(fields.ts)),
        note: textOf(fields.note),
      };
    } else file.ignored++;
  });
  return file;
}

/** The entry, or the reason why there is none. */
function toEntry(fields: Fields, format: Format, line: number): PeerEntry | string {
  const keys = KEYS[format];
  const text = textOf(fields[keys.text]);
  if (!text) return `no text in "${keys.text}"`;
  const date = leadingDate(textOf(fields[keys.time]) ?? "");
  if (date && "problem" in date) return date.problem;
  // Only a note may have no date at all.
  const isDateSound = date ? date.rest === "" : format === "notes" && !fields.createdAt;
  if (!isDateSound) return `no date in "${keys.time}"; write it as 2026-01-31T09:30:00Z`;
  const entry = { line, sourceId: textOf(fields.id), ...(date && datesOf(date)), text };
  if (format === "vent-mcp") {
    return { ...entry, tags: [], channel: textOf(fields.channel), projectName: textOf(fields.project) };
  }
  const tags = [fields.tags].flat().filter((tag) => typeof tag === "string");
  return withoutUndefined({
    ...entry,
    ...severityAndTags(textOf(fields.severity ?? fields.impact), tags),
    fields: textsIn(fields, format),
    projectName: textOf(fields.project),
    agent: textOf(fields.agent),
    cwd: textOf(fields.repo) ?? textOf(fields.cwd),
  });
}

function textsIn(fields: Fields, format: Format): PeerEntry["fields"] {
  if (format === "notes") return mapValues(TEXT_LIMITS, (_, name) => textOf(fields[name]));
  return fields.evidence ? { evidence: evidenceIn(fields.evidence) } : undefined;
}

/** What the command printed comes last, as it is the part that may be too long to keep whole. */
function evidenceIn(evidence: unknown): string | undefined {
  const { cmd, stderr, exit, ...remarks } =
    typeof evidence === "string" ? ({ evidence } as Fields) : fieldsOf(evidence);
  const [command, code] = [textOf(cmd), textOf(exit)];
  const parts = [command && `$ ${command}`, code && `Exit code ${code}`, ...Object.values(remarks), stderr];
  return parts.flatMap((part) => textOf(part) ?? []).join("\n");
}

function parseObject(line: string): Fields | undefined {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" ? value.trim() || undefined : undefined;
}
