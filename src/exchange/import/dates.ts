import { MINUTE } from "../../support/time.ts";
// Date.parse is no use here: it guesses the order of 01/02/2026, and reads 26-01-02 and 31 February as it likes.

export interface ReadDate {
  time: Date;
  /** The day and clock that the text shows, in ISO 8601 with no zone. Unlike `time`, it is the same on every machine. */
  written: string;
  hasClock: boolean;
  rest: string;
}

export type LeadingDate = ReadDate | { problem: string };

type Parts = Record<string, string | undefined>;

const NOON = 12;
const MONTH_LOCALES = ["en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru"];

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? /i;
const DATES = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/,
  /^(?<year>\d\d)-(?<month>\d\d?)-(?<day>\d\d?)(?!\d)/,
  /^(?<year>\d{4}) ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日일]/,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})(?!\d)/,
  /^(?<first>\d\d?)[-/](?<second>\d\d?)[-/](?<year>\d{4}|\d\d)(?!\d)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?(?<name>\p{L}{3,12})\.?,?[ -](?:de )?(?<year>\d{4})(?!\d)/iu,
  /^(?<name>\p{L}{3,12})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})(?!\d)/iu,
];
/** Near enough to a date to be a slip of the finger, as a version or "1-to-1" is not. */
const NEAR_DATES = [
  /^(?=(?:[^\s\d]{0,4}\d){4})[\dOl]\w{0,4}[-/]{1,2}\w{1,3}[-/.]{1,2}\w/,
  /^(?=\w?\d)(?:\w{4}\.\w\w?\.\w|\w\w?\.\w\w?\.\w{4})/,
  /^\w?\d[\w/., -]{3,12} \d\d?:\d\d/,
  /^(?:\d\w{0,3}\.? \p{L}{3,12}\.?|\p{L}{3,12}\.? \w?\d\w{0,2},) 2\w{3}\b/u,
];
const CLOCK = new RegExp(
  [
    /^(?:T|,? at |[\s,_–—-]{0,3})(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?/,
    /(?:\s?(?<half>[ap])\.?m\b\.?)?/,
    /(?<zone>\s?(?:Z|UTC|GMT)\b(?![+-]\d)|\s?(?:UTC|GMT)?(?<sign>[+-])(?<hours>1[0-4]|0?\d):?(?<minutes>\d\d)?(?![\w:]))?/,
  ]
    .map((pattern) => pattern.source)
    .join(""),
  "i",
);

/** The date that `text` starts with, if any. It is local unless it names a zone, and noon unless it has a time. */
export function leadingDate(text: string): LeadingDate | undefined {
  const dated = text.replace(WEEKDAY, "");
  for (const pattern of DATES) {
    const match = pattern.exec(dated);
    if (match?.groups) return readDate(match.groups, dated.slice(match[0].length));
  }
  return undefined;
}

/** For text where `leadingDate` found none: the problem, if a date seems to have been meant. */
export function mistypedDate(text: string): LeadingDate | undefined {
  const isNear = NEAR_DATES.some((pattern) => pattern.test(text.replace(WEEKDAY, "")));
  return isNear ? { problem: "the date cannot be read; write it as YYYY-MM-DD HH:MM" } : undefined;
}

function readDate(parts: Parts, afterDate: string): LeadingDate | undefined {
  const year = Number(parts.year?.padStart(4, "20"));
  let month = parts.name ? monthNumber(parts.name) : Number(parts.month);
  let day = Number(parts.day);
  if (month === undefined) return undefined;
  if (parts.first) {
    const numbers = [Number(parts.first), Number(parts.second)];
    [month, day] = [Math.min(...numbers), Math.max(...numbers)];
    if (parts.year?.length === 2 || (day <= 12 && day !== month)) {
      return { problem: "the date is ambiguous, as its day and month could be swapped; write it as YYYY-MM-DD" };
    }
  }
  const clock = CLOCK.exec(afterDate);
  const when = moment(year, month, day, clock?.groups ?? {});
  if (!when) return { problem: "there is no such date or time; write it as YYYY-MM-DD HH:MM" };
  return { ...when, hasClock: clock !== null, rest: afterDate.slice(clock?.[0].length) };
}

function moment(
  year: number,
  month: number,
  day: number,
  clock: Parts,
): Pick<ReadDate, "time" | "written"> | undefined {
  const [stated, minute, second] = [Number(clock.hour ?? NOON), Number(clock.minute ?? 0), Number(clock.second ?? 0)];
  const hour = clock.half && stated <= NOON ? (stated % NOON) + (/p/i.test(clock.half) ? NOON : 0) : stated;
  const dayExists = new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  if (!dayExists || hour > 23 || minute > 59 || second >= 61) return undefined;
  const milliseconds = Number(clock.second?.slice(3, 6).padEnd(3, "0") ?? 0);
  const fields = [year, month - 1, day, hour, minute, Math.trunc(second), milliseconds] as const;
  const written = new Date(Date.UTC(...fields)).toISOString().replace("Z", "");
  if (!clock.zone) return { time: new Date(...fields), written };
  const offsetMinutes = (Number(clock.hours ?? 0) * 60 + Number(clock.minutes ?? 0)) * (clock.sign === "-" ? -1 : 1);
  return { time: new Date(Date.UTC(...fields) - offsetMinutes * MINUTE), written };
}

let monthNames: string[][] | undefined;

/** The month that `word` names or shortens, unless it could be two. */
function monthNumber(word: string): number | undefined {
  monthNames ??= MONTH_LOCALES.map((locale) => {
    // Asking for the day too gives the form that the name takes in a date.
    const format = new Intl.DateTimeFormat(locale, { day: "numeric", month: "long" });
    return Array.from({ length: 12 }, (_, month) =>
      format
        .format(new Date(2000, month, 15))
        .toLowerCase()
        .replace(/15\.?|\bde\b|\s/g, ""),
    );
  });
  const start = word.toLowerCase();
  for (const names of monthNames) {
    const months = names.flatMap((name, index) => (name.startsWith(start) ? index + 1 : []));
    if (months.length === 1) return months[0];
  }
  return undefined;
}
