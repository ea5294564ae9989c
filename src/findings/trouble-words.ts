// Hooks ask this of every successful call before they load anything else, so it imports nothing.
const TROUBLE = /not found|no such|error|fatal|denied|invalid|unknown|unrecognized|illegal|fail|timed out|background/i;

/** A cheap look at an output that was not flagged as failed. It may be wrong only by saying yes. */
export function mayHideFailure(output: string): boolean {
  return TROUBLE.test(output);
}
