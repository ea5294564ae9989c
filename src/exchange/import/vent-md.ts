// pi-vent's VENT.md, and the ways in which files kept by hand or by other agents stray from it.

import { forEachYielding, yieldIfDue } from "../../support/event-loop.ts";
import { fromMarkdownText } from "../../support/markdown.ts";
import { type LeadingDate, leadingDate, mistypedDate, type ReadDate } from "./dates.ts";
import type { PeerFile } from "./read-peer-file.ts";

const HEADING = /^ {0,3}(?<hashes>#{2,6}|#(?=\s))\s*/;
const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?/;
const MARKER = new RegExp(`(?:${HEADING.source}|${LIST_ITEM.source})[*_\`[(]{0,3}`);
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
  const sections: Section[] = [];
  await forEachYielding(lines, (line, index) => {
    const open = sections.at(-1);
    const marker = markerOf(line, open?.level);
    if (marker && !(open && continues(open, marker))) sections.push({ ...marker, line: index + 1, body: [] });
    else open?.body.push(line);
  });
  for (const section of sections) {
    await forEachYielding(isDayList(section) ? await bulletsOf(section) : [section], (entry) => collect(entry, file));
    await yieldIfDue();
  }
  return file;
}

function markerOf(line: string, openLevel = ENTRY_LEVEL): Marker | undefined {
  const match = MARKER.exec(line);
  if (!match) return undefined;
  const level = match.groups?.hashes?.length ?? BULLET;
  const text = line.slice(match[0].length);
  const couldOpenEntry = level !== BULLET && level <= Math.max(openLevel, ENTRY_LEVEL);
  return { level, date: leadingDate(text) ?? (couldOpenEntry ? mistypedDate(text) : undefined) };
}

/** Whether a marker is part of the open entry's own text, which pi-vent writes unescaped. */
function continues(open: Section, { level, date }: Marker): boolean {
  if (!open.date || open.level === BULLET) return false;
  if (!date) return level === BULLET || level > open.level || !isDayList(open);
  if (level !== BULLET) return level > Math.max(open.level, ENTRY_LEVEL) && "time" in date && !date.hasClock;
  // An entry can tell what led up to it, or bring in a list. Any other bullet about a later day was added later.
  const isLater = "time" in date && "time" in open.date && dayOf(date) > dayOf(open.date);
  const previous = open.body.findLast((line) => line.trim() !== "");
  return !isLater || previous === undefined || LEADS_TO_BULLET.test(previous);
}

function dayOf({ written }: ReadDate): string {
  return written.slice(0, written.indexOf("T"));
}

function titleOf({ rest }: ReadDate): string {
  return rest.replace(AFTER_DATE, "").trim();
}

/** A heading that is only a date, over nothing but bullets. pi-vent and our sink always add the time. */
function isDayList(section: Section): section is Section & { date: ReadDate } {
  const { level, date, body } = section;
  if (level === BULLET || !date || "problem" in date || date.hasClock || titleOf(date)) return false;
  const isProse = (line: string): boolean => /^\S/.test(line) && !LIST_ITEM.test(line) && !RULE.test(line);
  return !body.findLast(isProse) && LIST_ITEM.test(body.find((line) => line.trim() !== "") ?? "");
}

/** Each bullet of a day's list, under the day's date unless it has its own. */
async function bulletsOf(day: Section & { date: ReadDate }): Promise<Section[]> {
  const bullets: Section[] = [];
  await forEachYielding(day.body, (text, index) => {
    if (LIST_ITEM.test(text)) {
      const own = markerOf(text)?.date;
      const date = own && "time" in own ? own : { ...day.date, rest: text.replace(LIST_ITEM, "- ") };
      bullets.push({ level: BULLET, date, line: day.line + index + 1, body: [] });
    } else {
      bullets.at(-1)?.body.push(text);
    }
  });
  return bullets;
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
    const title = titleOf(date);
    const trigger = level !== BULLET && text ? title : "";
    const whole = trigger ? text : [title, text].filter(Boolean).join("\n");
    const tags = trigger ? [fromMarkdownText(trigger)] : [];
    const dates = { createdAt: date.time.toISOString(), writtenAt: date.written };
    if (whole) file.entries.push({ line, ...dates, text: unescaped(whole), tags });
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
