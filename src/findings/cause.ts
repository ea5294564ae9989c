// Which line of a failed command's output names the cause. The lists run from the surest sign to the weakest.
import type { Output } from "../agents/log-format.ts";
import { distinctiveWords, wordsOf } from "../model/signatures.ts";
import { type ShellRun, speakerOf } from "./command.ts";
import { isProbe, isQuestion, isTestReport, printsFiles, runsCheck, runsTests } from "./ordinary.ts";
import { anyOf, lineWith, startingLine } from "./output.ts";

export interface CauseLine {
  line: string;
  /** It may only tell of a mistake in the code, in a form that we do not know. */
  isDoubtful: boolean;
}

const TIMEOUT_CODE = 124;
/** How a question is answered with "no", and how `gh` says "not yet". */
const NO_CODES = [1, 8];

/** These count even inside a test or lint run, since no change to the code would help. */
const ENVIRONMENT_FAULT = anyOf([
  startingLine([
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
]);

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
  "i",
);

const SHELL_LINE = /^(?:\(eval\)|(?:\/\S*\/)?(?:ba|z|da)?sh):/m;
const ERROR_LINE = anyOf([
  /^(?:│ )?(?:fatal|error|Error|ERROR|FATAL|panic|E)(?:\[\w+\])?: ./,
  /^(?:[\w.]+(?:Error|Exception)|Error)(?: \[\w+\])?: ./,
  /^npm (?:error|ERR!) (?!code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)\w|^\s?ERR_PNPM_\w+\s+\w/,
  /^(?:[\w<>:-]+: error: |\[ERROR\] [\w[]|Unknown (?:JSON )?field|\*\* \(Mix\))/,
  SHELL_LINE,
]);
/** Gradle and Maven announce their cause. Gradle's is the innermost of a list. */
const ANNOUNCED = /^\* What went wrong:\n(?:.+\n(?= *> ))*(?: *> )?(.+)|^\[ERROR\] (Failed to execute goal .+)/m;
const STATED = anyOf([ERROR_LINE, ANNOUNCED, /^GraphQL: /]);
const COMPLAINT =
  /\b(?:error|fail(?:ed|ure)|cannot|can't|could ?n[o']t|unable|invalid|not found|denied|refus|missing|must|unknown|(?:is|does|did) ?n[o']t|required|unsupported|already)|^(?:usage:|(?:there is )?no )/im;
/** What runners and runtimes print around the cause. */
const SURROUNDING =
  /^(?:\s+at |\s*\+ |Node\.js v|make\S* \*\*\* \[|npm (?:error|ERR!) (?:code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)|hint:|(?:\[\S+\] )?[$>] |\W*$)|ELIFECYCLE|RUN_FIRST_FAIL|task failed|: Failed$/;
/** Words with which a runner says only that the run failed. */
const VERDICT_WORD =
  /^(?:build|compil|test|lint|check|task|recipe|exit|stop|occur|during|worker|process|problem|issue|some|were|fatal|finish|total|ran$|with|npm|pnpm|yarn|bun|turbo|ninja|make|cached|time|oops|went|wrong|warn|info|signal)/;
const SENTENCE = /[a-z] [a-z]+ [a-z]/;
/** A longer output has more in it than one complaint. */
const SHORT_OUTPUT_LINES = 5;
const MAX_PIPED_LINES = 15;

export function environmentFaultIn({ text, exitCode }: Output): string | undefined {
  return exitCode === TIMEOUT_CODE ? "Command timed out" : lineWith(ENVIRONMENT_FAULT, text);
}

/** The line that says why a command failed, short of a fault in the environment. Undefined when the failure is an ordinary part of the work. */
export function causeOf(run: ShellRun, exitCode: number | undefined): CauseLine | undefined {
  const { text, steps, command } = run;
  if (text === "") return silentExit(command, exitCode);

  if (text.startsWith("Background command exited")) return sure(text);

  // What a search or a comparison prints is the user's text, whatever errors it speaks of.
  const last = steps.at(-1);
  if (NO_CODES.includes(exitCode ?? 0) && last && isQuestion(last))
    return sure(lineWith(SHELL_LINE, text) ?? ownLine(text, run));
  const lines = tellingLines(run);
  const said = lines.join("\n");
  const trouble = lineWith(TROUBLE, said);
  if (trouble !== undefined) return sure(trouble);

  const stated =
    announcedCause(text) ??
    lineWith(ERROR_LINE, said) ??
    ownLine(said, run) ??
    lines.find((line) => COMPLAINT.test(line));
  const isCheck = steps.some(runsCheck);
  if (stated !== undefined) return { line: stated, isDoubtful: isCheck };
  const [first] = lines;
  if (exitCode === undefined && !isCheck) return sure(first);
  if (steps.length === 1 && lines.length <= SHORT_OUTPUT_LINES && SENTENCE.test(first ?? ""))
    return { line: first ?? "", isDoubtful: true };
  return undefined;
}

/**
 * The line that says why a command failed although its exit code does not. Only the surest signs count.
 * Where the command prints files, that is a first line which only one of its own programs would write.
 */
export function hiddenCause(run: ShellRun): CauseLine | undefined {
  const { text, steps } = run;
  const isOwn = (line: string): boolean => /^(?:fatal|GraphQL|[\w-]+: error): /.test(line) && isSpokenBy(line, run);
  if (steps.some(printsFiles)) return sure(text.split("\n", 1).find(isOwn));
  if (steps.some(isProbe)) return undefined;
  const fault = lineWith(ENVIRONMENT_FAULT, text);
  // A test may print any of these on purpose, but not its runner's own lines.
  if (isTestReport(text))
    return fault && /^(?:E {3}|package |go: |No test|Gem::|Bundler::)/.test(fault) ? sure(fault) : undefined;
  if (fault !== undefined) return sure(fault);

  const isWhole = isWholeOutput(run);
  if (!isWhole && !STATED.test(text)) return undefined;
  // A quiet test run shows no report, only what its tests logged. Its runner's complaints start in lower case.
  const isTested = steps.some(runsTests);
  const lines = tellingLines(run).filter((line) => !isTested || /^(?:[a-z]+[: ]|\s?ERR_|Error: [A-Z])/.test(line));
  const ends = [lines[0] ?? "", lines.at(-1) ?? ""].filter((line) => ERROR_LINE.test(line));
  const certain = lines.find(isOwn) ?? ends.find((line) => TROUBLE.test(line));
  if (certain !== undefined) return sure(certain);
  const complaints = isWhole
    ? lines.filter((line, index) => ERROR_LINE.test(line) || (index === 0 && COMPLAINT.test(line)))
    : [];
  const line =
    announcedCause(text) ??
    (complaints.length > 0 ? (lineWith(TROUBLE, lines.join("\n")) ?? complaints[0]) : undefined);
  return line === undefined ? undefined : { line, isDoubtful: true };
}

/** Whether `head` or `tail` hid a short output's exit code and none of its lines. Then it reads as a failure's would. */
function isWholeOutput({ steps, text }: ShellRun): boolean {
  const filters = steps.filter(({ isPiped }) => isPiped);
  const limits = filters.map(({ program, args }) =>
    /^(?:head|tail)$/.test(program) ? Number(/\d+/.exec(args.join())?.[0] ?? 10) : 0,
  );
  return filters.length > 0 && text.split("\n").length < Math.min(MAX_PIPED_LINES, ...limits);
}

function announcedCause(text: string): string | undefined {
  return ANNOUNCED.exec(text)?.slice(1).find(Boolean);
}

function sure(line: string | undefined): CauseLine | undefined {
  return line === undefined ? undefined : { line, isDoubtful: false };
}

/** The output without traces, and without lines that only say that the run failed. */
function tellingLines({ text, steps, command }: ShellRun): string[] {
  const lines = withoutTrace(text)
    .split("\n")
    .filter((line) => !SURROUNDING.test(line));
  if (!steps.some(runsCheck)) return lines;
  const asked = wordsOf(command);
  return lines.filter(
    (line) =>
      TROUBLE.test(line) || [...distinctiveWords(line)].some((word) => !asked.has(word) && !VERDICT_WORD.test(word)),
  );
}

function ownLine(text: string, run: ShellRun): string | undefined {
  return text.split("\n").find((line) => isSpokenBy(line, run));
}

function isSpokenBy(line: string, { steps }: ShellRun): boolean {
  const speaker = speakerOf(line);
  return steps.some(({ program }) => program === speaker);
}

/** A trace quotes source code, whose words are not the error's. Of chained Python errors, the last is the one raised. */
function withoutTrace(text: string): string {
  const traceback = text.lastIndexOf("Traceback (most recent call last):");
  return traceback < 0
    ? text.replace(/^.*\n *\^+\n\n/m, "")
    : text.slice(traceback).replace(/^(?: |Traceback).*/gm, "");
}

/** Exit code 1 with no complaint is a plain "no", as is any code where errors were silenced. */
function silentExit(command: string, exitCode = 1): CauseLine | undefined {
  return exitCode === 1 || /2> ?\/dev\/null/.test(command) ? undefined : sure(`Command exited with code ${exitCode}`);
}
