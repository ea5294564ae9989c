// A cheap test for errors in an output that was not flagged as failed. It runs on nearly every output in a log, and
// hooks run it on every successful call before they load anything else, so it must stay fast and import little.
import { anyOf } from "../support/patterns.ts";

/** Many words lack their first letter, so that they match in either case without the slower `i` flag. */
const TROUBLE_WORDS = anyOf([
  /ot found|ot recognized|o such |No (?:module|rule|files f|test)|no matches f|issing script|annot (?:find|connect|load)/,
  /(?:llegal|nvalid|nknown|nrecognized|nexpected) (?:option|flag|argument|switch|(?:sub)?command|predicate|primary)/,
  /ERR_PNPM|HTTP [45]|ion denied|not permitted|only file sy|timed out|exceeded the timeout|the background/,
  /[Ee]rror (?:[a-z]+ing|in|when) |is not running|nable to |ss is denied|has expired|onnection refused|SQLSTATE/,
  /already in use|No space left|not installed|overwrit\w+ \S+\?|ould (?:be )?reformat|style issues|script failed/,
]);
/** Each is tried just after a colon, and may look back past it. */
const AFTER_COLON = anyOf([
  // "fatal:", "TypeError:"
  /(?<=(?:fatal|rror|rror\[E\d{4}\]|ERROR|GraphQL|went wrong|following content|flag|JSON field|ing script|not defined|hook id|violations|on project [\w.-]{1,40}):)/,
  // "a.txt: No such file", "grep: invalid option"
  / (?:[Nn]o (?:such|module|matches)|(?:command )?[Nn]ot [Ff]ound|[Pp]ermission d|[Oo]peration not|[Rr]ead-only|The term)/,
  / (?:illegal |invalid o|unknown [op]|unrecognized |[Cc]annot [af]|build constr|\*\*\* No|error [A-Z]|1: \\?"|remove |=+ not)/,
  // A linter's "a.go:12:5:", "a.py:12: E501" or "12:5  error"
  /\d+(?::\d+(?:[: \n\\]|$)(?<=\.[a-z]+:\d+:\d+\W?)|:\d*:? [A-Z]+[\d:]| +(?:error|warning)|:(?<=\.rs:\d+:))/,
  // "clippy::", golangci-lint's "* errcheck: 3", ShellCheck's "SC2086 (info):"
  /:(?<=clippy::)| \d+(?<=\* [a-z]+: \d+)|(?<=SC\d{4} \(\w+\):)/,
]);
/** Starting at a colon makes this four times as fast as a search for words. */
const TROUBLE_AT_COLON = new RegExp(`:(?=[ \\d\\n\\\\:]|$)(?:${AFTER_COLON.source})`);

/** A hidden failure shows near one end of an output, so only this many characters of each end are searched. */
export const SEARCHED_EDGE = 1000;
/** A complaint with no colon in it is searched for only at the very end. */
const LAST_WORDS = 300;

/** True means only that the output is worth a closer look. */
export function mayHideFailure(output: string): boolean {
  const isLong = output.length > 2 * SEARCHED_EDGE;
  return hasTrouble(isLong ? `${output.slice(0, SEARCHED_EDGE)}\n${output.slice(-SEARCHED_EDGE)}` : output);
}

/** The same for an output whose middle is already left out, as text or as JSON. */
export function hasTrouble(ends: string): boolean {
  return TROUBLE_AT_COLON.test(ends) || TROUBLE_WORDS.test(ends.slice(-LAST_WORDS));
}
