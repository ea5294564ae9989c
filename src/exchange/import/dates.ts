// Reads the dates that people write. Patterns tell which number is which, since `Date` only guesses at 01/02/2026.
import { anyOf } from "../../support/patterns.ts";

export interface ReadDate {
  time: Date;
  /** The day and clock that the text shows, in ISO 8601 with no zone. Unlike `time`, it is the same on every machine. */
  written: string;
  hasClock: boolean;
  rest: string;
}

export type LeadingDate = ReadDate | { problem: string };

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? /i;
const DATES = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/, // 2026-01-31
  /^(?<year>\d\d)-(?<month>\d\d?)-(?<day>\d\d?)(?!\d)/, // 26-01-31, as pi-vent writes it
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})(?!\d)/, // 31.01.2026
  /^(?<first>\d\d?)[-/](?<second>\d\d?)[-/](?<year>\d{4}|\d\d)(?!\d)/, // 01/31/2026 or 31/01/2026
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<name>[a-z]{3,9})\.?,?[ -](?<year>\d{4})(?!\d)/i, // 31 Jan 2026
  /^(?<name>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})(?!\d)/i, // January 31st, 2026
];
/** `T09:30:00Z` or ` at 9:30 pm +02:00`, capturing the clock, the `a` or `p`, and the zone. */
const CLOCK =
  /^(?:T|,? at |[\s,_–—-]{0,3})(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)(?:\s?([ap])\.?m\b\.?)?(\s?(?:UTC|GMT)?[+-](?:1[0-4]|0?\d)(?::?\d\d)?(?![\w:])|\s?(?:Z|UTC|GMT)\b)?/i;
/** Text that was meant as a date, but is mistyped or in another language. A version or "1-to-1" is not. */
const NEAR_DATE = anyOf(
  [
    /^(?=(?:[^\s\d]{0,4}\d){4})\w{1,5}(?:[-/年]\w{1,3}[-/月]|\.\w\w?\.(?=\w{4}))/, // 2026-O1-31, 2026年1月31日
    /^\w?\d[\w/., -]{3,12} \d\d?:\d\d/, // 20260131 09:30
    /^(?:\d\d?\.? [\p{L} ]{3,16}|\p{L}{3,12} \d\d?,) 2\d{3}\b/u, // 31. Januar 2026
  ],
  "u",
);

/** The date that `text` starts with, if any. It is local unless it names a zone, and noon unless it has a time. */
export function leadingDate(text: string): LeadingDate | undefined {
  const dated = text.replace(WEEKDAY, "");
  const match = DATES.map((pattern) => pattern.exec(dated)).find(Boolean);
  if (!match?.groups) return undefined;
  const { year = "", name, first, second } = match.groups;
  let month = name ? MONTHS.findIndex((each) => each.startsWith(name.toLowerCase())) + 1 : Number(match.groups.month);
  let day = Number(match.groups.day);
  if (name && month === 0) return undefined;
  if (first) {
    // A number over 12 can only be the day.
    month = Math.min(Number(first), Number(second));
    day = Math.max(Number(first), Number(second));
    if (year.length === 2 || (day <= 12 && day !== month)) {
      return { problem: "the date is ambiguous, as its day and month could be swapped; write it as YYYY-MM-DD" };
    }
  }
  const afterDate = dated.slice(match[0].length);
  const [clockText = "", clock = "12:00", half, zone = ""] = CLOCK.exec(afterDate) ?? [];
  const moment = `${year.padStart(4, "20")}/${month}/${day} ${clock}${half ? ` ${half}m` : ""}`;
  const written = new Date(`${moment} UTC`);
  const time = new Date(`${moment} ${zone}`);
  if (written.getUTCDate() !== day || Number.isNaN(time.getTime())) {
    return { problem: "there is no such date or time; write it as YYYY-MM-DD HH:MM" };
  }
  const rest = afterDate.slice(clockText.length);
  return { time, written: written.toISOString().replace("Z", ""), hasClock: clockText !== "", rest };
}

/** For text where `leadingDate` found none: the problem, if a date seems to have been meant. */
export function mistypedDate(text: string): LeadingDate | undefined {
  const isNear = NEAR_DATE.test(text.replace(WEEKDAY, ""));
  return isNear ? { problem: "the date cannot be read; write it as YYYY-MM-DD HH:MM" } : undefined;
}
