// Hooks ask this of every successful call before they load anything else, so it imports nothing.
const TROUBLE = new RegExp(
  [
    /ot found|ot recognized|o such |No (?:module|rule|files f|test)|no matches f|issing script|annot (?:find|connect|load)/,
    /(?:llegal|nvalid|nknown|nrecognized|nexpected) (?:option|flag|argument|switch|(?:sub)?command|predicate|primary|JSON)/,
    /fatal: |rror(?:\[\w+\])?: |ERROR: |ERR_PNPM|went wrong:|GraphQL: |HTTP [45]|ion denied|not permitted|only file sy/,
    /timed out|exceeded the timeout|the background|exclude all|already in use|No space left|provided but not|not installed/,
    /only variable|sed: 1: |overwrit\w+ \S+\?|rm: remove/,
    // The reports of linters and formatters.
    /:\d+:\d+|\d:\d+ +(?:error|warning)|: error [A-Z]|Formatter would|ould reformat|style issues|Diff in |SC\d{4}|clippy::/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** A cheap look at an output that was not flagged as failed, as text or as JSON. It may be wrong only by saying yes. */
export function mayHideFailure(output: string): boolean {
  return TROUBLE.test(output);
}
