// Which line of a failed command's output names the cause. The lists run from the surest sign to the weakest.
import { endsInQuestion, isCheckReport, runsCheck } from "./noise.ts";
import type { Output } from "./output.ts";
import { anyOf, lineWith } from "./patterns.ts";

/** The surroundings failed. These count even inside a test or lint run, since no change to the code would help. */
const WALL = anyOf([
  /: (?:[Cc]ommand not found(?:: \S+)?|\d+: \S+: not found)$|is not recognized as (?:an internal|the name|a name)/,
  /^(?:Command timed out after|command timed out|failed in sandbox)/,
  /^(?:E +)?ModuleNotFoundError: |^\S*python[\d.]*: No module named|^\s{0,8}(?:Error[^:\n]{0,30}: )?Cannot find (?:module|package) '[@\w]/,
  /listen EADDRINUSE|bind: address already in use|\] Address already in use|No space left on device|heap out of memory/,
  /Cannot connect to the Docker daemon|Executable doesn't exist at|missing go\.sum entry|^go: .*(?:requires go|dial tcp)/,
  /^(?:[Ee]rror: |fatal: |\w+: (?:error: )?)?(?:unknown (?:flag|option)|unrecognized (?:argument|option)|flag provided but not)/,
]);

/** Trouble that a failing test may also print on purpose, so it counts only outside a test or lint report. */
const TROUBLE = anyOf(
  [
    /permission (?:to .{1,200} )?denied|operation not permitted|read-only file system|access (?:is )?denied|\bE(?:ACCES|PERM)\b/,
    /could not resolve|temporary failure in name|connection (?:refused|reset|timed out)|(?:failed to|could ?n[o']t) connect/,
    /\bE(?:CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN|TIMEDOUT|RESOLVE unable|BADENGINE)\b.|network is unreachable|certificate (?:verify|problem|has)/,
    /unauthorized|forbidden|authentication (?:failed|required)|bad credentials|not (?:logged in|authenticated)|auth login/,
    /token (?:has |is )?expired|unable to locate credentials|rate limit|too many requests|quota exceeded|\(HTTP \d{3}\)/,
    /no such file or directory|(?:is|not) a directory$|no matches found:|bad interpreter|shared (?:object|librar)|cannot load such file/,
    /(?:illegal|invalid|unknown|unrecognized|unexpected|no such|bad) (?:option|flag|switch|argument|(?:sub)?command)/,
    /missing script|no rule to make target|command "\S+" not found|no task \S+ found|could not find `|no go files in|does not contain main module/,
    /externally-managed-environment|no matching distribution|unsupported engine|is incompatible with|requires (?:node|python|rustc)/,
    /JAVA_HOME|linker `\S+` not found|is not installed|(?:variable|[A-Z]_\w+) (?:is )?not set|already in use|outdated.lockfile|in sync\./,
    /^CONFLICT \(|^ ! \[(?:remote )?rejected\]|paths are ignored by|^nothing (?:added )?to commit|^no changes added|\.lock': File exists/,
    /hook (?:error|declined|failed|exited)|pre-(?:commit|push) script failed|blocked by|not a (?:tty|terminal)|^(?:.*\d )?killed\b|segmentation fault/,
  ],
  "i",
);

const ERROR_LINE = anyOf([
  /^(?:fatal|error|Error|ERROR|FATAL|panic|E)(?:\[\w+\])?: ./,
  /^(?:[\w.]+(?:Error|Exception)|Error)(?: \[\w+\])?: ./,
  /^npm (?:error|ERR!) (?!code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)\w/,
  /^(?:\(eval\)|\S*sh|[ef]?grep|rg|diff):/,
]);
const COMPLAINT =
  /\b(?:error|fail(?:ed|ure)|cannot|can't|could ?n[o']t|unable|invalid|not found|denied|refus|missing|must|unknown)|^usage:/im;
/** What runners and runtimes print after the cause. */
const AFTERWORD =
  /^(?:\s+at |Node\.js v|make.*\*\*\*|npm (?:error|ERR!)|hint:|exit status|\W*$)|ELIFECYCLE|task failed/;

/** The line that says why a command failed. Undefined when the failure is an ordinary part of the work. */
export function causeOf({ text, exitCode }: Output, command: string): string | undefined {
  const wall = lineWith(WALL, text);
  if (wall !== undefined) return wall;
  if (exitCode === 124) return "Command timed out";
  if (isCheckReport(text)) return undefined;
  if (text === "") return exitCode === 1 || exitCode === undefined ? undefined : silentExit(exitCode);

  // What a search or a comparison prints is the user's text, whatever errors it speaks of.
  if (exitCode === 1 && endsInQuestion(command)) return lineWith(/^(?:\(eval\)|\S*sh|cd|cat|ls|fatal): ?\S/m, text);
  const trouble = lineWith(TROUBLE, text);
  if (trouble !== undefined) return trouble;
  if (runsCheck(command)) return undefined;

  const lines = text.split("\n").filter((line) => !AFTERWORD.test(line));
  return (
    lineWith(ERROR_LINE, text) ??
    lines.find((line) => COMPLAINT.test(line)) ??
    (exitCode === undefined ? lines[0] : silentExit(exitCode))
  );
}

function silentExit(exitCode: number): string {
  return `Command exited with code ${exitCode}`;
}
