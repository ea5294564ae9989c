// A cheap look at an output that was not flagged as failed. Nearly every byte of a command's output in a log passes
// through here, and hooks ask it of every successful call before they load anything else, so it imports nothing.

const joined = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");

const TROUBLE_WORDS = new RegExp(
  joined(
    /ot found|ot recognized|o such |No (?:module|rule|files f|test)|no matches f|issing script|annot (?:find|connect|load)/,
    /(?:llegal|nvalid|nknown|nrecognized|nexpected) (?:option|flag|argument|switch|(?:sub)?command|predicate|primary)/,
    /ERR_PNPM|HTTP [45]|ion denied|not permitted|only file sy|timed out|exceeded the timeout|the background/,
    /[Ee]rror (?:[a-z]+ing|in|when) |is not running|nable to |ss is denied|has expired|onnection refused|SQLSTATE/,
    /already in use|No space left|not installed|overwrit\w+ \S+\?|ould (?:be )?reformat|style issues|script failed/,
  ),
);
/** Starting at a colon makes this four times as fast as a search for words. */
const TROUBLE_AT_COLON = new RegExp(
  `:(?=[ \\d\\n\\\\:]|$)(?:${joined(
    /(?<=(?:fatal|rror|rror\[E\d{4}\]|ERROR|GraphQL|went wrong|following content|flag|JSON field|ing script|not defined|hook id|violations|on project [\w.-]{1,40}):)/,
    / (?:[Nn]o (?:such|module|matches)|(?:command )?[Nn]ot [Ff]ound|[Pp]ermission d|[Oo]peration not|[Rr]ead-only|The term)/,
    / (?:illegal |invalid o|unknown [op]|unrecognized |[Cc]annot [af]|build constr|\*\*\* No|error [A-Z]|1: \\?"|remove |=+ not)/,
    // The reports of linters.
    /\d+(?::\d+(?:[: \n\\]|$)(?<=\.[a-z]+:\d+:\d+\W?)|:\d*:? [A-Z]+[\d:]| +(?:error|warning)|:(?<=\.rs:\d+:))/,
    /:(?<=clippy::)| \d+(?<=\* [a-z]+: \d+)|(?<=SC\d{4} \(\w+\):)/,
  )})`,
);

/** A hidden failure shows near one end of an output: so many characters of each are searched. */
export const SEARCHED_EDGE = 1000;
/** A complaint with no colon in it is searched for only at the very end. */
const LAST_WORDS = 300;

/** A yes is only a suspicion. */
export function mayHideFailure(output: string): boolean {
  const isLong = output.length > 2 * SEARCHED_EDGE;
  return hasTrouble(isLong ? `${output.slice(0, SEARCHED_EDGE)}\n${output.slice(-SEARCHED_EDGE)}` : output);
}

/** The same for an output whose middle is already left out, as text or as JSON. */
export function hasTrouble(ends: string): boolean {
  return TROUBLE_AT_COLON.test(ends) || TROUBLE_WORDS.test(ends.slice(-LAST_WORDS));
}
