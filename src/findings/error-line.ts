// Which line of a failed command's output names the cause. The lists run from the surest sign to the weakest.
import type { Output } from "../agents/log-format.ts";
import { distinctiveWords, wordsOf } from "../model/signatures.ts";
import { anyOf, atLineStart, captured, lineWith } from "../support/patterns.ts";
import { programThatPrinted, type ShellRun, type Step } from "./command.ts";
import { isProbe, isQuestion, isTestReport, printsFiles, runsCheck, runsTests } from "./ordinary.ts";
import { firstLine } from "./output.ts";

export interface CauseLine {
  line: string;
  /** The line may only tell of a mistake in the code being written. */
  isDoubtful: boolean;
}

const TIMEOUT_CODE = 124;
/** Exit codes that are an answer, not a failure: 1 is "no", and 8 is how `gh pr checks` says "not yet". */
const NO_CODES = [1, 8];

/** These count even inside a test or lint run, since no change to the code would help. */
const ENVIRONMENT_FAULT = anyOf(
  [
    atLineStart([
      /[Cc]ommand timed out|failed in sandbox|go: .*(?:requires go|dial tcp)/,
      /(?:E +)?ModuleNotFoundError: | {0,8}(?:Error[^:\n]{0,30}: )?Cannot find (?:module|package) '[@\w]/,
      /No test(?: file)?s found|E +\S*OperationalError: .*[Cc]onnect|\S+ pattern \S+: no matching files| *Option "\w+" was replaced/,
      /(?:pattern \S+ |go: )?(?:open|mkdir) \S+: (?:operation not permitted|permission denied|read-only file system)(?=\n.*setup failed)/,
      /(?:[\w-]{1,20}: ){0,2}(?:unknown (?:flag|option)|unrecognized (?:argument|option)|flag provided but not)/,
    ]),
    /: (?:[Cc]ommand not found(?:: \S+)?$|\d+: \S+: not found$|executable file not found in|error while loading shared libraries|No module named \w|address already in use)/,
    /is not recognized as|listen EADDRINUSE|\] Address already in use|No space left on device|heap out of memory/,
    /Cannot connect to the Docker daemon|Executable doesn't exist at|missing go\.sum entry|build constraints exclude all Go files/,
    /externally-managed-environment|linker `\S+` not found|: cannot load such file|Could not find a version that/,
    /Error: (?:Module not installed|Backend initialization required|Inconsistent dependency lock)/,
    /Gem::LoadError|Bundler::\w+|ImproperlyConfigured: |^error: set `[A-Z_]+` to /,
    /compiled against a different Node|find a valid Docker environment|: error (?:NETSDK|NU)\d{4}|^MSBUILD : error/,
  ],
  "m",
);
/** Faults that come from a test runner itself, and not from something that a test printed. */
const RUNNER_FAULT = /^(?:E {3}|package |go: |No test|Gem::|Bundler::)/;

/** Trouble that a failing test may also print on purpose, so it counts only outside a test or lint report. */
const TROUBLE = anyOf(
  [
    /permission (?:to .{1,200} )?denied|operation not permitted|read-only file system|access (?:is )?denied|\bE(?:ACCES|PERM)\b/,
    /could not resolve|temporary failure in name|connection (?:refused|reset|timed out)|(?:failed to|could ?n[o']t) connect/,
    /\bE(?:CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN|TIMEDOUT|RESOLVE unable|BADENGINE)\b.|network is unreachable|certificate (?:verify|problem|has)/,
    /unauthorized|forbidden|authentication (?:failed|required)|bad credentials|not (?:logged in|authenticated)|auth login/,
    /token (?:has |is )?expired|unable to locate credentials|rate limit|too many requests|quota exceeded|\(HTTP \d{3}\)/,
    /no such file or directory|(?:is|not) a directory$|no matches found:|bad interpreter|shared object|spawn \S+ ENOENT/,
    /(?:illegal|invalid|unknown|unrecognized|unexpected|no such|bad) (?:option|flag|switch|argument|(?:sub)?command)/,
    /missing script|no rule to make target|command "\S+" not found|no task \S+ found|could not find `|no go files in|does not contain main module/,
    /no matching distribution|unsupported engine|is incompatible with|requires (?:node|python|rustc)/,
    /JAVA_HOME|is not installed|are not trusted|(?:variable|_\w{1,30}) (?:is )?not set|already in use|outdated.lockfile|in sync\./,
    /^CONFLICT \(|^ ?! \[(?:remote )?rejected\]|paths are ignored by|^nothing (?:added )?to commit|^no changes added|\.lock': File exists/,
    /hook (?:error|declined|failed|exited)|^husky - |blocked by|not a (?:tty|terminal)|^(?:.*\d )?killed\b|segmentation fault/,
  ],
  "im",
);

/** `bash: …`, `/bin/sh: …` or zsh's `(eval):1: …`. */
const SHELL_LINE = /^(?:\(eval\)|(?:\/\S*\/)?(?:ba|z|da)?sh):/m;
const ERROR_LINE = anyOf(
  [
    /^(?:│ )?(?:fatal|error|Error|ERROR|FATAL|panic|E)(?:\[\w+\])?: ./, // error[E0432]: …
    /^(?:[\w.]+(?:Error|Exception)|Error)(?: \[\w+\])?: ./, // TypeError [ERR_INVALID_URL]: …
    /^npm (?:error|ERR!) (?!code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)\w|^\s?ERR_PNPM_\w+\s+\w/,
    /^(?:[\w<>:-]+: error: |\[ERROR\] [\w[]|Unknown (?:JSON )?field|\*\* \(Mix\))/,
    SHELL_LINE,
  ],
  "m",
);
/** The cause in a Gradle or Maven report. Gradle lists nested causes, and the innermost is captured. */
const BUILD_TOOL_CAUSE = /^\* What went wrong:\n(?:.+\n(?= *> ))*(?: *> )?(.+)|^\[ERROR\] (Failed to execute goal .+)/m;
const STATED_ERROR = anyOf([ERROR_LINE, BUILD_TOOL_CAUSE, /^GraphQL: /], "m");
/** A word that suggests an error, in a line that is not labelled as one. */
const COMPLAINT =
  /\b(?:error|fail(?:ed|ure)|cannot|can't|could ?n[o']t|unable|invalid|not found|denied|refus|missing|must|unknown|(?:is|does|did) ?n[o']t|required|unsupported|already)|^(?:usage:|(?:there is )?no )/im;
/** What runners and runtimes print around the cause. */
const BOILERPLATE = anyOf([
  /^(?:\s+at |\s*\+ |Node\.js v|hint:)/, // stack frames, traced commands and advice
  /^(?:(?:\[\S+\] )?[$>] |\W*$)/, // an echoed command, or a line with no words
  /^npm (?:error|ERR!) (?:code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)/,
  /^make\S* \*\*\* \[|ELIFECYCLE|RUN_FIRST_FAIL|task failed|: Failed$/, // only says that a task failed
]);
/** Words with which a runner says only that the run failed. */
const VERDICT_WORD =
  /^(?:build|compil|test|lint|check|task|recipe|exit|stop|occur|during|worker|process|problem|issue|some|were|fatal|finish|total|ran$|with|npm|pnpm|yarn|bun|turbo|ninja|make|cached|time|oops|went|wrong|warn|info|signal)/;
/** How a test runner's own errors start: `go: …`, ` ERR_PNPM…` or `Error: No…`. */
const RUNNER_LINE = /^(?:[a-z]+[: ]|\s?ERR_|Error: [A-Z])/;
/** The line of source that Node.js prints before an error, with the carets under it. */
const UNDERLINED_SOURCE = /^.*\n *\^+\n\n/m;
const SENTENCE = /[a-z] [a-z]+ [a-z]/;
/** An output of up to this many lines may be nothing but an error message. */
const SHORT_OUTPUT_LINES = 5;
const MAX_PIPED_LINES = 15;
/** What `head` and `tail` print when given no number. */
const DEFAULT_LINE_LIMIT = 10;

export function environmentFaultIn({ text, exitCode }: Output): string | undefined {
  return exitCode === TIMEOUT_CODE ? "Command timed out" : lineWith(ENVIRONMENT_FAULT, text);
}

/**
 * The line that says why a command failed, for an output with no fault of the environment in it.
 * Undefined when the failure is an ordinary part of the work.
 */
export function causeOf(run: ShellRun, exitCode: number | undefined): CauseLine | undefined {
  const { text, steps, command } = run;
  if (text === "") return silentExit(command, exitCode);
  if (text.startsWith("Background command exited")) return certain(text);

  // A search or a comparison prints the user's files, so only a line from the shell or the program itself counts.
  const last = steps.at(-1);
  const isAnswer = NO_CODES.includes(exitCode ?? 0) && last && isQuestion(last);
  if (isAnswer) return certain(lineWith(SHELL_LINE, text) ?? text.split("\n").find((line) => isFromStep(line, run)));

  const lines = informativeLines(run);
  const informative = lines.join("\n");
  const trouble = lineWith(TROUBLE, informative);
  if (trouble !== undefined) return certain(trouble);

  const stated =
    captured(BUILD_TOOL_CAUSE, text) ??
    lineWith(ERROR_LINE, informative) ??
    lines.find((line) => isFromStep(line, run)) ??
    lines.find((line) => COMPLAINT.test(line));
  const isCheck = steps.some(runsCheck);
  if (stated !== undefined) return { line: stated, isDoubtful: isCheck };
  const [first] = lines;
  if (exitCode === undefined && !isCheck) return certain(first);
  const isOnlyMessage = steps.length === 1 && lines.length <= SHORT_OUTPUT_LINES && SENTENCE.test(first ?? "");
  return isOnlyMessage ? doubtful(first) : undefined;
}

/** The line that says why a command failed although its exit code does not. Only the surest signs count. */
export function hiddenCause(run: ShellRun): CauseLine | undefined {
  const { text, steps } = run;
  const isStepError = (line: string): boolean =>
    /^(?:fatal|GraphQL|[\w-]+: error): /.test(line) && isFromStep(line, run);
  // Printed files may hold any error, so only the first line can be the command's own.
  if (steps.some(printsFiles)) return isStepError(firstLine(text)) ? certain(firstLine(text)) : undefined;
  if (steps.some(isProbe)) return undefined;
  const fault = lineWith(ENVIRONMENT_FAULT, text);
  if (isTestReport(text)) return fault && RUNNER_FAULT.test(fault) ? certain(fault) : undefined;
  if (fault !== undefined) return certain(fault);

  const isWhole = isWholeOutput(run);
  if (!isWhole && !STATED_ERROR.test(text)) return undefined;
  // A quiet test run prints no report, only what its tests logged, so only the runner's lines count.
  const isTestRun = steps.some(runsTests);
  const lines = informativeLines(run).filter((line) => !isTestRun || RUNNER_LINE.test(line));
  const ends = [lines[0] ?? "", lines.at(-1) ?? ""];
  const error = lines.find(isStepError) ?? ends.find((line) => ERROR_LINE.test(line) && TROUBLE.test(line));
  if (error !== undefined) return certain(error);
  return doubtful(captured(BUILD_TOOL_CAUSE, text) ?? (isWhole ? likelyError(lines) : undefined));
}

/** If the lines of a short output hold an error at all, the one that says most about it. */
function likelyError(lines: readonly string[]): string | undefined {
  const error = lines.find((line, index) => ERROR_LINE.test(line) || (index === 0 && COMPLAINT.test(line)));
  return error && (lineWith(TROUBLE, lines.join("\n")) ?? error);
}

/** Whether the output went through `head` or `tail`, which hides the exit code, but was too short to lose a line. */
function isWholeOutput({ steps, text }: ShellRun): boolean {
  const limits = steps.filter(({ isPiped }) => isPiped).map(linesLetThrough);
  return limits.length > 0 && text.split("\n").length < Math.min(MAX_PIPED_LINES, ...limits);
}

/** Any filter but `head` and `tail` may drop any line. */
function linesLetThrough({ program, args }: Step): number {
  if (program !== "head" && program !== "tail") return 0;
  return Number(/\d+/.exec(args.join())?.[0] ?? DEFAULT_LINE_LIMIT);
}

function certain(line: string | undefined): CauseLine | undefined {
  return line === undefined ? undefined : { line, isDoubtful: false };
}

function doubtful(line: string | undefined): CauseLine | undefined {
  return line === undefined ? undefined : { line, isDoubtful: true };
}

/** The output without traces, and without lines that only say that the run failed. */
function informativeLines({ text, steps, command }: ShellRun): string[] {
  const lines = withoutTrace(text)
    .split("\n")
    .filter((line) => !BOILERPLATE.test(line));
  if (!steps.some(runsCheck)) return lines;
  const commandWords = wordsOf(command);
  const isNews = (word: string): boolean => !commandWords.has(word) && !VERDICT_WORD.test(word);
  return lines.filter((line) => TROUBLE.test(line) || [...distinctiveWords(line)].some(isNews));
}

/** Whether one of the command's own programs printed this line as an error. */
function isFromStep(line: string, { steps }: ShellRun): boolean {
  const printer = programThatPrinted(line);
  return steps.some(({ program }) => program === printer);
}

/** A trace quotes source code, whose words are not the error's. Of chained Python errors, the last is the one raised. */
function withoutTrace(text: string): string {
  const traceback = text.lastIndexOf("Traceback (most recent call last):");
  if (traceback < 0) return text.replace(UNDERLINED_SOURCE, "");
  return text.slice(traceback).replace(/^(?: |Traceback).*/gm, "");
}

/** Exit code 1 with no output is a plain "no", as is any code when the command silences its errors. */
function silentExit(command: string, exitCode = 1): CauseLine | undefined {
  return exitCode === 1 || /2> ?\/dev\/null/.test(command)
    ? undefined
    : certain(`Command exited with code ${exitCode}`);
}
