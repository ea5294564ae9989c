// Failures that are no friction: somebody stopped the call, or the tool did its job and the answer was "no".
import type { Output } from "../agents/log-format.ts";
import { anyOf, atLineStart } from "../support/patterns.ts";
import { commandName, type Step } from "./command.ts";

const STOPPED_AT_START = anyOf(
  [
    /^(?:The user doesn't want to|User (?:rejected|denied|cancell?ed)|Permission for this tool use was denied)/,
    /^(?:(?:exec command |patch )?(?:rejected|aborted) by user|Interrupted by user|aborted$)/,
    /^(?:Sibling tool call errored|Cancelled: parallel tool call|Skipped due to queued user message)/,
    /^(?:(?:This |The )?operation (?:was )?aborted|\[Operation Cancelled\])/,
    /^(?:Tool (?:call|execution)|Request) (?:was )?(?:aborted|cancell?ed|interrupted)/,
    /^No (?:matches|files|results) found/,
  ],
  "i",
);
const STOPPED_AT_END = /(?:Command (?:was )?aborted(?: before completion)?|\[Request interrupted by user[\w ]*\])$/;
/** An agent ends a server that it started in the background by killing it. */
const KILLED_IN_BACKGROUND = /^Background command exited with code 1(?:37|4[34])$/;
/** SIGINT and SIGPIPE. */
const STOPPED_CODES = [130, 141];

const TEST_REPORT = anyOf(
  [
    atLineStart([
      /[ \t]{0,8}(?:--- FAIL|FAIL(?:ED|URES)?\b|not ok \d|[✗✖✕●] )/, // Go, Jest, Vitest, pytest, PHPUnit, TAP
      /(?:# |ℹ )fail [1-9]|\(fail\) |test result: FAILED|error: test failed|E {3}|Failed! |Failures:/,
      /[ =]{0,80}(?:(?:Tests?:?|Test Files|Test Suites:) +)?\d+ (?:failed|failing)\b/,
    ]),
    /AssertionError|[Aa]ssertion (?:`.{1,40}` )?failed|tests? failed/,
    /, [1-9]\d* failures?|Tests run: \d|tests completed, \d+ failed|There were failing tests|There are test failures/, // RSpec, Minitest, ExUnit, JUnit
  ],
  "m",
);
/** The other lines of a test run, which may be cut off before its verdict, or pass and still print errors. */
const TEST_PROGRESS =
  /^(?:=== RUN|\(pass\) | *\d+ pass(?:ed|ing)?\b|bun test v|running \d+ tests?| RUN +v\d|=+ test session|test result: | *Test(?:s:?| Files) +\d|\s*Executed \d+ tests|.*\b[1-9]\d* (?:examples|runs|tests), )/m;
const COMPILER_OR_LINT_REPORT = anyOf(
  [
    atLineStart([
      /error\[E\d|error: could not compile| {0,8}(?:--> \S+:\d|\d+:\d+ +(?:error|warning) )/, // Rust, Ruff, ESLint
      /Found \d+ (?:error|warning)|\d+ issues?:|In \S+ line \d+:$|Diff in |- hook id: |Undefined symbols|PHP Parse error/,
      // file:line:column, but not as the frame of a stack trace.
      /(?:[ew]: |\[ERROR\] |vet: )?[^\s(]{1,300}\.[a-z]{1,6}(?::\d+:\d+:? |:\d+: (?:error|warning|\d)|\(\d+,\d+\): |:\[\d+,)/,
    ]),
    /error (?:TS|CS)\d| problems? \(\d|offenses? detected|ould (?:reformat|be reformatted)|Code style issues|Some errors were emitted/,
    /COMPILATION ERROR|Compilation (?:failed|error)|Failed to compile|CompileError|uild failed with \d/,
    /undefined reference to|chart\(s\) linted|template: \S+:\d+:\d+|│ +on \S+\.tf line \d|import cycle not allowed| errors? generated|[Ff]ailed to resolve import|Module not found: | issues? found\./,
  ],
  "m",
);

const CHECKER =
  /^(?:pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|bats|tsc|tsgo|vue-tsc|mypy|pyright|ruff|flake8|pylint|black|isort|eslint|biome|oxlint|prettier|stylelint|rubocop|phpstan|shellcheck|golangci-lint|gofmt|rustc|javac|gcc|g\+\+|clang|swiftlint|pre-commit)$/;
const TASK_RUNNER =
  /^(?:npm|pnpm|yarn|bun|deno|node|make|just|mise|task|turbo|nx|go|cargo|mvnw?|gradlew?|dotnet|mix|rake|rails|swift|zig|flutter|dart|composer|sbt|bazel|playwright|xcodebuild|cmake|helm|terraform|tofu)$/;
const CHECK_TASK =
  /^(?:--)?(?:test|lint|check|typecheck|type-check|build|compile|vet|clippy|fmt|format|verify|validate)s?\b/;
/** Programs whose exit code 1 is an answer: no match, a difference, not there, not green yet. */
const QUESTION =
  /^(?:[ef]?grep|rg|ag|ack|ps|pgrep|pkill|lsof|diff|cmp|test|\[\[?|which|where|Get-Command|type|command|git (?:grep|diff|check-ignore)|gh pr checks|gh run watch|npm (?:outdated|ls))(?: |$)/;

const SEARCH = /^(?:[ef]?grep|rg|ag|ack)$/;
const PRINTER =
  /^(?:cat|bat|sed|awk|nl|head|tail|less|strings|jq|curl|sqlite3|journalctl|Get-Content|git (?:show|diff|log|blame|grep)|gh (?:\w+ (?:view|diff)|api)|\S+ logs?|tmux \S+)$/;

/** A person's rejection or abort, a call cancelled with its sibling, or a search tool that found nothing. */
export function isStopped({ text, exitCode }: Output): boolean {
  return (
    STOPPED_AT_END.test(text.slice(-60)) ||
    KILLED_IN_BACKGROUND.test(text) ||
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

export function runsCheck({ program, args }: Step): boolean {
  return (
    CHECKER.test(program) ||
    (TASK_RUNNER.test(program) && args.some((word) => CHECK_TASK.test(word) || CHECKER.test(word)))
  );
}

export function runsTests(step: Step): boolean {
  return runsCheck(step) && step.words.some((word) => /test|spec|jest|unit|verify/i.test(word));
}

export function runsOnlyTests(step: Step): boolean {
  return /^(?:pytest|jest|vitest|rspec|(?:go|bun) test)\b/.test(commandName(step));
}

export function isQuestion({ program, args }: Step): boolean {
  return QUESTION.test([program, ...args].join(" "));
}

/** Whether a step only asks if something is installed. */
export function isProbe({ args, hasFallback }: Step): boolean {
  return args.join() === "--version" || (hasFallback && /^-[ce]$/.test(args[0] ?? ""));
}

export function isSearch({ program }: Step): boolean {
  return SEARCH.test(program);
}

/** Whether a step prints what a file, a log or a server holds, whatever errors that speaks of. */
export function printsFiles(step: Step): boolean {
  return !step.isPiped && (isSearch(step) || PRINTER.test(commandName(step)));
}
