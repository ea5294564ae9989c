// Which line of a failed command's output names the cause. The lists run from the surest sign to the weakest.

import type { Output } from "../agents/log-format.ts";
import { stepsOf } from "./command.ts";

const TIMEOUT_CODE = 124;

/** These count even inside a test or lint run, since no change to the code would help. */
const ENVIRONMENT_FAULT = anyOf([
  startingLine([
    /[Cc]ommand timed out|failed in sandbox|go: .*(?:requires go|dial tcp)/,
    /(?:E +)?ModuleNotFoundError: | {0,8}(?:Error[^:\n]{0,30}: )?Cannot find (?:module|package) '[@\w]/,
    /(?:[\w-]{1,20}: ){0,2}(?:unknown (?:flag|option)|unrecognized (?:argument|option)|flag provided but not)/,
  ]),
  /: (?:[Cc]ommand not found(?:: \S+)?$|\d+: \S+: not found$|executable file not found in|error while loading shared libraries|No module named \w|address already in use)/,
  /is not recognized as|listen EADDRINUSE|\] Address already in use|No space left on device|heap out of memory/,
  /Cannot connect to the Docker daemon|Executable doesn't exist at|missing go\.sum entry|build constraints exclude all Go files/,
  /externally-managed-environment|linker `\S+` not found|: cannot load such file|Could not find a version that/,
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
    /JAVA_HOME|is not installed|(?:variable|_\w{1,30}) (?:is )?not set|already in use|outdated.lockfile|in sync\./,
    /^CONFLICT \(|^ ?! \[(?:remote )?rejected\]|paths are ignored by|^nothing (?:added )?to commit|^no changes added|\.lock': File exists/,
    /hook (?:error|declined|failed|exited)|^husky - |blocked by|not a (?:tty|terminal)|^(?:.*\d )?killed\b|segmentation fault/,
  ],
  "i",
);

const SHELL_LINE = /^(?:\(eval\)|(?:\/\S*\/)?(?:ba|z|da)?sh):/m;
const ERROR_LINE = anyOf([
  /^(?:fatal|error|Error|ERROR|FATAL|panic|E)(?:\[\w+\])?: ./,
  /^(?:[\w.]+(?:Error|Exception)|Error)(?: \[\w+\])?: ./,
  /^npm (?:error|ERR!) (?!code|errno|syscall|path|A complete|Lifecycle|command|workspace|location)\w/,
  SHELL_LINE,
]);
const COMPLAINT =
  /\b(?:error|fail(?:ed|ure)|cannot|can't|could ?n[o']t|unable|invalid|not found|denied|refus|missing|must|unknown|(?:is|does|did) ?n[o']t|required|unsupported)|^(?:usage:|(?:there is )?no )/im;
const OWN_COMPLAINTS: Record<string, RegExp> = { git: /^fatal: ./m, gh: /^GraphQL: ./m };
/** What runners and runtimes print after the cause. */
const AFTERWORD =
  /^(?:\s+at |Node\.js v|make\S* \*\*\* \[|npm (?:error|ERR!)|hint:|exit status|\W*$)|ELIFECYCLE|task failed/;

export function environmentFaultIn({ text, exitCode }: Output): string | undefined {
  return exitCode === TIMEOUT_CODE ? "Command timed out" : lineWith(ENVIRONMENT_FAULT, text);
}

/** The line that says why a command failed, short of a fault in the environment. Undefined when the failure is an ordinary part of the work. */
export function causeOf({ text, exitCode }: Output, command: string): string | undefined {
  if (text === "") return silentExit(exitCode);

  // What a search or a comparison prints is the user's text, whatever errors it speaks of.
  if (exitCode === 1 && endsInQuestion(command)) return lineWith(SHELL_LINE, text) ?? signedLine(text, command);
  const said = withoutTrace(text);
  const trouble = lineWith(TROUBLE, said);
  if (trouble !== undefined) return trouble;
  if (runsCheck(command)) return undefined;

  const lines = said.split("\n").filter((line) => !AFTERWORD.test(line));
  return (
    lineWith(ERROR_LINE, said) ??
    signedLine(lines.join("\n"), command) ??
    lines.find((line) => COMPLAINT.test(line)) ??
    (exitCode === undefined ? lines[0] : silentExit(exitCode))
  );
}

/**
 * The line that says why a command failed although its exit code does not. Only the surest signs count.
 * Where the command prints files, that is a line which only one of its own programs would write.
 */
export function hiddenCause(text: string, command: string, printsFiles: boolean): string | undefined {
  const programs = stepsOf(command).map(([program]) => program);
  const ownLine = Object.entries(OWN_COMPLAINTS).flatMap(([program, pattern]) =>
    programs.includes(program) ? (lineWith(pattern, text) ?? []) : [],
  )[0];
  if (printsFiles) return ownLine !== undefined && text.startsWith(ownLine) ? ownLine : undefined;
  const fault = lineWith(ENVIRONMENT_FAULT, text);
  // A test may print any of these on purpose, but not its runner's own lines.
  if (isTestReport(text) || runsCheck(command))
    return fault && (!isTestReport(text) || /^(?:E {3}|package |go: )/.test(fault)) ? fault : undefined;
  const lines = withoutTrace(text).trim().split("\n");
  const [first = "", last = ""] = [lines[0], lines.findLast((line) => !AFTERWORD.test(line))];
  // A program of the project's own may be printing errors because it is being tried out.
  return fault ?? ownLine ?? [first, last].find((line) => ERROR_LINE.test(line) && TROUBLE.test(line));
}

/** By custom a program puts its own name before a complaint. */
function signedLine(text: string, command: string): string | undefined {
  const names = stepsOf(command).map(([program]) => `${program}: `);
  return text.split("\n").find((line) => names.some((name) => line.startsWith(name)));
}

/** A trace quotes source code, whose words are not the error's. Of chained Python errors, the last is the one raised. */
function withoutTrace(text: string): string {
  const traceback = text.lastIndexOf("Traceback (most recent call last):");
  return traceback < 0
    ? text.replace(/^.*\n *\^+\n\n/m, "")
    : text.slice(traceback).replace(/^(?: |Traceback).*/gm, "");
}

/** Exit code 1 with no complaint is a plain "no". Any other code says at least something about the cause. */
function silentExit(exitCode = 1): string | undefined {
  return exitCode === 1 ? undefined : `Command exited with code ${exitCode}`;
}

// Failures that are no friction: somebody stopped the call, or the tool did its job and the answer was "no".

const STOPPED_AT_START =
  /^(?:The user doesn't want to|User (?:rejected|denied|cancell?ed)|(?:exec command |patch )?(?:rejected|aborted) by user|Sibling tool call errored|Cancelled: parallel tool call|(?:This o|The o|O)peration (?:was )?aborted|(?:Tool (?:call|execution)|Request) (?:was )?(?:aborted|cancell?ed|interrupted)|Skipped due to queued user message|Interrupted by user|Permission for this tool use was denied|\[Operation Cancelled\]|aborted$|No (?:matches|files|results) found)/i;
const STOPPED_AT_END = /(?:Command (?:was )?aborted(?: before completion)?|\[Request interrupted by user[\w ]*\])$/;
/** SIGINT and SIGPIPE. */
const STOPPED_CODES = [130, 141];

const TEST_REPORT = anyOf([
  startingLine([
    /[ \t]{0,8}(?:--- FAIL|FAIL(?:ED|URES)?\b|not ok \d|[✗✖✕●] )/, // Go, Jest, Vitest, pytest, PHPUnit, TAP
    /(?:# |ℹ )fail [1-9]|\(fail\) |test result: FAILED|error: test failed|E {3}|Failed! |Failures:/,
    /[ =]{0,80}(?:(?:Tests?:?|Test Files|Test Suites:) +)?\d+ (?:failed|failing)\b/,
  ]),
  /AssertionError|[Aa]ssertion (?:`.{1,40}` )?failed|tests? failed/,
  /, \d+ failures?|Tests run: \d|tests completed, \d+ failed/, // RSpec, Minitest, ExUnit, JUnit
]);
/** A run may be cut before its verdict, or pass and still print errors. */
const TEST_PROGRESS =
  /^(?:=== RUN|\(pass\) | *\d+ pass(?:ed|ing)?\b|bun test v|running \d+ tests?| RUN +v\d|=+ test session)/m;
const COMPILER_OR_LINT_REPORT = anyOf([
  startingLine([
    /error\[E\d|error: could not compile| {0,8}(?:--> \S+:\d|\d+:\d+ +(?:error|warning) )/, // Rust, Ruff, ESLint
    /Found \d+ (?:error|warning)|\d+ issues?:|In \S+ line \d+:$|Diff in |- hook id: |Undefined symbols|PHP Parse error/,
    // file:line:column, but not as the frame of a stack trace.
    /(?:[ew]: |\[ERROR\] |vet: )?[^\s(]{1,300}\.[a-z]{1,6}(?::\d+:\d+:? |:\d+: (?:error|warning|\d)|\(\d+,\d+\): |:\[\d+,)/,
  ]),
  /error TS\d| problems? \(\d|offenses? detected|ould (?:reformat|be reformatted)|Code style issues|Some errors were emitted/,
  /COMPILATION ERROR|Compilation (?:failed|error)|Failed to compile|CompileError|uild failed with \d/,
  /undefined reference to| errors? generated/,
]);

const CHECKER =
  /^(?:pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|bats|tsc|tsgo|vue-tsc|mypy|pyright|ruff|flake8|pylint|black|isort|eslint|biome|oxlint|prettier|stylelint|rubocop|phpstan|shellcheck|golangci-lint|gofmt|rustc|javac|gcc|g\+\+|clang|swiftlint|pre-commit)$/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|node|make|just|mise|task|turbo|nx|go|cargo|mvnw?|gradlew?|dotnet|mix|rake|rails|swift|zig|flutter|dart|composer|sbt|bazel|playwright)$/;
const CHECK_TASK = /^(?:--)?(?:test|lint|check|typecheck|type-check|build|compile|vet|clippy|fmt|format|verify)s?\b/;
/** Programs whose exit code 1 is an answer: no match, a difference, not there, not green yet. */
const QUESTION =
  /^(?:[ef]?grep|rg|ag|ack|pgrep|pkill|lsof|diff|cmp|test|\[\[?|which|type|command|git (?:grep|diff|check-ignore)|gh pr checks|gh run watch|npm (?:outdated|ls))(?: |$)/;

/** A person's rejection or abort, a call cancelled with its sibling, or a search tool that found nothing. */
export function isStopped({ text, exitCode }: Output): boolean {
  return (
    STOPPED_AT_END.test(text.slice(-60)) ||
    (exitCode === undefined ? STOPPED_AT_START.test(text) : STOPPED_CODES.includes(exitCode))
  );
}

export function isTestReport(text: string): boolean {
  return TEST_REPORT.test(text) || TEST_PROGRESS.test(text);
}

/** Whether this is a test runner, compiler or linter saying what is wrong with the code. */
export function isCheckReport(text: string): boolean {
  return isTestReport(text) || COMPILER_OR_LINT_REPORT.test(text);
}

export function runsCheck(command: string): boolean {
  return stepsOf(command).some(
    ([program = "", ...rest]) =>
      CHECKER.test(program) || (TASK_RUNNER.test(program) && rest.some((word) => CHECK_TASK.test(word))),
  );
}

function endsInQuestion(command: string): boolean {
  return QUESTION.test(stepsOf(command).at(-1)?.join(" ") ?? "");
}

/** One expression that matches wherever any of `patterns` does, with `^` and `$` at each line. */
function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), `m${flags}`);
}

/** Any of `patterns` at the start of a line. One shared anchor is much faster than one for each. */
function startingLine(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(?:${anyOf(patterns).source})`);
}

/** The whole line on which `pattern` first matches. */
function lineWith(pattern: RegExp, text: string): string | undefined {
  const at = text.search(pattern);
  if (at < 0) return undefined;
  const end = text.indexOf("\n", at);
  return text.slice(text.lastIndexOf("\n", at) + 1, end < 0 ? undefined : end);
}
