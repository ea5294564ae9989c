// Finds the entries of pi-vent's VENT.md, and of the logs that people and agents keep by hand, such as PAPERCUTS.md.
import { forEachYielding, yieldIfDue } from "../../support/event-loop.ts";
import { type LeadingDate, leadingDate, mistypedDate, type ReadDate } from "./dates.ts";
import { isTitle, markdownEntry, type WrittenEntry } from "./markdown-entry.ts";
import { closedState, type PeerEntry, type PeerFile } from "./peer-entry.ts";

const HEADING = /^ {0,3}(?<hashes>#{2,6}|#(?=\s))\s*/;
/** `- `, `1. ` or `- [x] `. */
const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\] )?/;
/** An entry with no heading opens with a line such as `2026-07-08T21:13:30Z - gpt-5 - ada`. */
const STAMP = /^(?=\d{4}-\d\d-\d\dT\S+ +[-–—] )/;
/** A heading's or a bullet's opening, with any emphasis or bracket before its first word. */
const MARKER = new RegExp(`(?:${HEADING.source}|${LIST_ITEM.source})(?=(?<text>.*))[*_~\`[(]{0,4}`);
/** What stands between a date and the title, such as `** — `. */
const AFTER_DATE = /^[*_`\])]{0,3}\s*(?:(?:[–—:：|·,]|-+(?=\s|$)|-(?!-))(?:\*\*(?=\s))?\s*)?/;
/** A line that opens or closes a code block or an HTML comment of several lines. */
const EXAMPLE_EDGE = /^\s*(?:```|~~~|<!--(?!.*-->))|^(?!.*<!--).*-->\s*$/;
const RULE = /^\s*([-*_])\1{2,}\s*$/;
const LEADS_TO_BULLET = /[:：]\s*$|^[-*+] /;
const PI_VENT_LINE = /^#\s*vents?(?:\.md)?\s*$|^## \d\d-\d\d-\d\d \d\d:\d\d/i;
const LOG_NAME = /\b(?:vents?|paper[ _-]?cuts?|friction)(?![a-z])/i;
const INSTRUCTIONS = /^\W*(?:how to\b|(?:entry )?(?:format|template|rules|conventions|guidelines|usage|about)\W*$)/i;

const BULLET = 0;
const ENTRY_LEVEL = 2;
const STAMPED = 7;

/** A heading, an outermost bullet or a stamp. */
interface Marker {
  /** The heading's level, `BULLET` or `STAMPED`. */
  level: number;
  date: LeadingDate | undefined;
  /** What follows the marker and the date. */
  title: string;
  /** Its box is ticked, or it is struck through. */
  isTicked: boolean;
}

interface Section extends Marker {
  line: number;
  body: string[];
}

/** Whether `line` shows its file to be a log. */
export function isMarkdownLogLine(line: string): boolean {
  return PI_VENT_LINE.test(line) || markerOf(line)?.date !== undefined;
}

/** Any document has undated bullets, so only its name or title can tell that they are vents. */
export function isNamedAsLog(lines: string[], fileName: string): boolean {
  const title = lines.find((line) => /^#\s/.test(line)) ?? "";
  return LOG_NAME.test(fileName) || LOG_NAME.test(title);
}

export async function readMarkdownLog(lines: string[]): Promise<PeerFile> {
  const format = lines.some((line) => PI_VENT_LINE.test(line)) ? "pi-vent" : "markdown";
  const file: PeerFile = { format, entries: [], ignored: 0, unreadable: [] };
  const sections = await sectionsOf(lines);
  const firstDated = sections.find(({ date }) => date);
  /** The undated heading that the entries stand under, such as "Resolved". */
  let chapter: Section | undefined;
  let isInstructions = false;
  for (const [index, section] of sections.entries()) {
    const { level, date, line, title, body } = section;
    if (level !== BULLET && level <= (chapter?.level ?? 0)) chapter = undefined;
    if (level !== BULLET) isInstructions = !date && INSTRUCTIONS.test(title);
    const isChapter = !date && level !== BULLET && (level < ENTRY_LEVEL || !joinBody(body) || isChapterName(title));
    const isPreamble = !date && level === BULLET && firstDated?.level && line < firstDated.line;
    if (isChapter) {
      chapter = section;
      isInstructions ||= sections[index + 1]?.level === BULLET && INSTRUCTIONS.test(lastLineOf(body));
    } else if (date || !(isInstructions || isPreamble)) {
      const state = chapter && isChapterName(chapter.title) ? closedState(chapter.title) : undefined;
      await forEachYielding(isDayList(section) ? await bulletsOf(section) : [section], (each) => {
        const entry = each.date || !firstDated ? entryOf(each, format) : "no date; start it with one, as YYYY-MM-DD";
        if (typeof entry === "string") file.unreadable.push({ line: each.line, reason: entry });
        else file.entries.push(state && !entry.closing ? { ...entry, closing: { state } } : entry);
      });
    }
    await yieldIfDue();
  }
  return file;
}

async function sectionsOf(lines: string[]): Promise<Section[]> {
  const sections: Section[] = [];
  let isExample = false;
  await forEachYielding(lines, (line, index) => {
    const open = sections.at(-1);
    // A dated entry's text is unescaped, so a fence that it leaves open must not swallow the entries after it.
    if (!open?.date && EXAMPLE_EDGE.test(line)) isExample = !isExample;
    const marker = isExample ? undefined : markerOf(line, open?.level);
    if (marker && !(open && continues(open, marker))) sections.push({ ...marker, line: index + 1, body: [] });
    else open?.body.push(line);
  });
  return sections;
}

function markerOf(line: string, openLevel = ENTRY_LEVEL): Marker | undefined {
  const match = MARKER.exec(line) ?? STAMP.exec(line);
  if (!match) return undefined;
  const level = match.groups ? (match.groups.hashes?.length ?? BULLET) : STAMPED;
  const text = line.slice(match[0].length);
  const couldOpenEntry = level !== BULLET && level <= Math.max(openLevel, ENTRY_LEVEL);
  const date = leadingDate(text) ?? (couldOpenEntry ? mistypedDate(text) : undefined);
  const title = date && "rest" in date ? date.rest.replace(AFTER_DATE, "") : (match.groups?.text ?? "");
  return { level, date, title: title.trim(), isTicked: /\[x\]|~~/i.test(match[0]) || title.startsWith("~~") };
}

/** Whether a marker is part of the open entry's own text, which pi-vent writes unescaped. */
function continues(open: Section, { level, date, title }: Marker): boolean {
  if (open.level === BULLET) return false;
  if (level === STAMPED) return open.date !== undefined && open.level !== STAMPED;
  if (!open.date) {
    // Under an undated title, bullets after prose or with labels describe one problem.
    const isProblem = open.level >= ENTRY_LEVEL && isTitle(open.title);
    return isProblem && !date && level === BULLET && (lastLineOf(open.body) !== "" || /^\*\*[^*]+:/.test(title));
  }
  if (!date) return level === BULLET || level > open.level || !(isDayList(open) || isChapterName(title));
  if (level !== BULLET) return level > Math.max(open.level, ENTRY_LEVEL) && "time" in date && !date.hasClock;
  // An entry can tell what led up to it, or bring in a list. Any other bullet about a later day was added later.
  const isLater = "time" in date && "time" in open.date && dayOf(date) > dayOf(open.date);
  const previous = lastLineOf(open.body);
  return !isLater || previous === "" || LEADS_TO_BULLET.test(previous);
}

function isChapterName(title: string): boolean {
  return /^\W*(?:open|resolved|fixed|done|closed|won.?t ?fix)(?: (?:papercuts|issues|items|entries))?\W*$/i.test(title);
}

function dayOf({ written }: ReadDate): string {
  return written.slice(0, written.indexOf("T"));
}

function lastLineOf(body: string[]): string {
  return body.findLast((line) => line.trim() !== "") ?? "";
}

/** A heading that is only a date, over nothing but bullets. pi-vent and our sink always add the time. */
function isDayList({ level, date, title, body }: Section): boolean {
  if (level === BULLET || !date || "problem" in date || date.hasClock || title) return false;
  const isProse = (line: string): boolean => /^\S/.test(line) && !LIST_ITEM.test(line) && !RULE.test(line);
  return !body.findLast(isProse) && LIST_ITEM.test(body.find((line) => line.trim() !== "") ?? "");
}

/** Each bullet of a day's list, under the day's date unless it has its own. */
async function bulletsOf(day: Section): Promise<Section[]> {
  const bullets: Section[] = [];
  await forEachYielding(day.body, (text, index) => {
    const marker = LIST_ITEM.test(text) ? markerOf(text) : undefined;
    if (!marker) bullets.at(-1)?.body.push(text);
    else {
      const date = marker.date && "time" in marker.date ? marker.date : day.date;
      bullets.push({ ...marker, date, line: day.line + index + 1, body: [] });
    }
  });
  return bullets;
}

/** The entry, or the reason why there is none. */
function entryOf(
  { level, date, line, title, body, isTicked }: Section,
  format: PeerFile["format"],
): PeerEntry | string {
  if (date && "problem" in date) return date.problem;
  const below = joinBody(body);
  const heading = level !== BULLET && below ? title : "";
  const text = heading ? below : [title, below].filter(Boolean).join("\n");
  if (!text) return date ? "a date with no text" : "no text";
  return markdownEntry({ line, date, heading, headingIs: headingRole(level, date, format), text, isTicked });
}

function headingRole(level: number, date: ReadDate | undefined, format: PeerFile["format"]): WrittenEntry["headingIs"] {
  if (level === STAMPED) return "authors";
  return format === "pi-vent" && date?.hasClock ? "trigger" : undefined;
}

/** Leaves out the blank lines and rules that set entries apart. */
function joinBody(body: string[]): string {
  const last = body.findLastIndex((line) => line.trim() !== "" && !RULE.test(line));
  return body
    .slice(0, last + 1)
    .join("\n")
    .trim();
}
