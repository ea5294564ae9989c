// vent-mcp's vents.jsonl and .papercuts.jsonl: one JSON object a line.
import type { Fields } from "../../model/vent-record.ts";
import { readSeverity } from "../../model/vocabulary.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { leadingDate } from "./dates.ts";
import type { PeerEntry, PeerFile } from "./read-peer-file.ts";

type Format = Exclude<PeerFile["format"], "pi-vent">;
const KEYS = {
  "vent-mcp": { time: "timestamp", text: "message" },
  papercuts: { time: "ts", text: "text" },
} as const;

const SEVERITIES = new Map<string | undefined, PeerEntry["severity"]>([
  ["minor", "low"],
  ["major", "high"],
  ["blocker", "critical"],
]);

/** The format that `line` belongs to, if it is an event. */
export function eventFormat(line: string): Format | undefined {
  const fields = parseObject(line) ?? {};
  if ("kind" in fields && "ts" in fields) return "papercuts";
  // Agents' session logs have `timestamp` and `message` too, but their message is an object.
  return "id" in fields && "timestamp" in fields && typeof fields.message === "string" ? "vent-mcp" : undefined;
}

export async function readEventLog(lines: string[], format: Format): Promise<PeerFile> {
  const file: PeerFile = { format, entries: [], ignored: 0, unreadable: [] };
  await forEachYielding(lines, (source, index) => {
    if (!source.trim()) return;
    const fields = parseObject(source);
    const kind = format === "papercuts" ? textOf(fields?.kind)?.toLowerCase() : undefined;
    if (kind && kind !== "cut") {
      file.ignored++;
      return;
    }
    const entry = fields ? toEntry(fields, format, index + 1) : "not a JSON object";
    if (typeof entry === "string") file.unreadable.push({ line: index + 1, reason: entry });
    else file.entries.push(entry);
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
  if (!date || date.rest) return `no date in "${keys.time}"; write it as 2026-01-31T09:30:00Z`;
  const entry = {
    line,
    sourceId: textOf(fields.id),
    createdAt: date.time.toISOString(),
    writtenAt: date.written,
    text,
  };
  if (format === "vent-mcp") {
    return { ...entry, tags: [], channel: textOf(fields.channel), projectName: textOf(fields.project) };
  }
  const word = typeof fields.severity === "number" ? String(fields.severity) : textOf(fields.severity);
  const severity = SEVERITIES.get(word?.toLowerCase()) ?? readSeverity(word);
  // First, because only so many tags are kept.
  const unknownSeverity = word && !severity ? `severity-${word}` : undefined;
  return {
    ...entry,
    tags: [unknownSeverity, fields.tags].flat().flatMap((tag) => textOf(tag) ?? []),
    severity,
    agent: textOf(fields.agent),
    cwd: textOf(fields.cwd),
  };
}

function parseObject(line: string): Fields | undefined {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}
