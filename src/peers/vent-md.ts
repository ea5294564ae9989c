// pi-vent's VENT.md, and the ways in which files kept by hand or by other agents stray from it.
import { fromMarkdownText } from "../membrane/markdown.ts";
import { paced } from "../support/pace.ts";
import { type LeadingDate, leadingDate } from "./dates.ts";
import type { PeerFile } from "./read-peer-file.ts";

const MARKER = /^(?: {0,3}(?<hashes>#{2,6}|#(?=\s))\s*|(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?)[*_`[(]{0,3}/;
const AFTER_DATE = /^[*_`\])]{0,3}\s*(?:(?:[–—:：|·,]|-+(?=\s|$)|-(?!-))(?:\*\*(?=\s))?\s*)?/;
const RULE = /^\s*([-*_])\1{2,}\s*$/;
const LEADS_TO_BULLET = /[:：]\s*$|^[-*+] /;
const BULLET = 0;
const ENTRY_LEVEL = 2;

/** A heading or an outermost bullet. */
interface Marker {
  /** The heading's level, or `BULLET`. */
  level: number;
  date: LeadingDate | undefined;
}

interface Section extends Marker {
  line: number;
  body: string[];
}

/** Whether `line` shows its file to be a VENT.md. */
export function isVentMdLine(line: string): boolean {
  return /^#\s*vents?(\.md)?\s*$/i.test(line) || markerOf(line)?.date !== undefined;
}

export async function readVentMd(lines: string[]): Promise<PeerFile> {
  const file: PeerFile = { format: "pi-vent", entries: [], ignored: 0, unreadable: [] };
  let open: Section | undefined;
  await paced(lines, (line, index) => {
    const marker = markerOf(line);
    if (marker && !(open && continues(open, marker))) {
      if (open) collect(open, file);
      open = { ...marker, line: index + 1, body: [] };
    } else {
      open?.body.push(line);
    }
  });
  if (open) collect(open, file);
  return file;
}

function markerOf(line: string): Marker | undefined {
  const match = MARKER.exec(line);
  if (!match) return undefined;
  return { level: match.groups?.hashes?.length ?? BULLET, date: leadingDate(line.slice(match[0].length)) };
}

/** Whether a marker is part of the open entry's own text, which pi-vent writes unescaped. */
function continues(open: Section, { level, date }: Marker): boolean {
  if (!open.date || open.level === BULLET) return false;
  if (!date) return true;
  if (level !== BULLET) return level > Math.max(open.level, ENTRY_LEVEL) && "time" in date && !date.hasClock;
  // An entry can tell what led up to it, or bring in a list. Any other bullet about a later day was added later.
  const isLater = "time" in date && "time" in open.date && date.time.getTime() > endOfDay(open.date.time);
  const previous = open.body.findLast((line) => line.trim() !== "");
  return !isLater || previous === undefined || LEADS_TO_BULLET.test(previous);
}

function endOfDay(time: Date): number {
  return new Date(time).setHours(23, 59, 59, 999);
}

function collect({ level, date, line, body }: Section, file: PeerFile): void {
  const text = joinBody(body);
  if (!date) {
    // The title with its introduction, and a heading that only groups entries, hold no vent.
    if (level === BULLET || (level >= ENTRY_LEVEL && text)) {
      file.unreadable.push({ line, reason: "no date; start it with one, as YYYY-MM-DD" });
    }
  } else if ("problem" in date) {
    file.unreadable.push({ line, reason: date.problem });
  } else {
    const title = date.rest.replace(AFTER_DATE, "").trim();
    const trigger = level !== BULLET && text ? title : "";
    const whole = trigger ? text : [title, text].filter(Boolean).join("\n");
    const tags = trigger ? [fromMarkdownText(trigger)] : [];
    if (whole) file.entries.push({ line, createdAt: date.time.toISOString(), text: unescaped(whole), tags });
    else file.unreadable.push({ line, reason: "a date with no text" });
  }
}

/** Leaves out the blank lines and rules that set entries apart. */
function joinBody(body: string[]): string {
  const last = body.findLastIndex((line) => line.trim() !== "" && !RULE.test(line));
  return body
    .slice(0, last + 1)
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}

/** The markdown sink writes a single escaped line; longer text is someone else's and stays as it is. */
function unescaped(text: string): string {
  return text.includes("\n") ? text : fromMarkdownText(text);
}
