// Failures that are no friction: somebody stopped the call, or the tool did its job and the answer was "no".
import { stepsOf } from "./command.ts";
import type { Output } from "./output.ts";
import { anyOf, startingLine } from "./patterns.ts";

const STOPPED_AT_START =
  /^(?:The user doesn't want to|User (?:rejected|denied|cancell?ed)|(?:exec command |patch )?(?:rejected|aborted) by user|Sibling tool call errored|Cancelled: parallel tool call|(?:This o|The o|O)peration (?:was )?aborted|(?:Tool (?:call|execution)|Request) (?:was )?(?:aborted|cancell?ed|interrupted)|Skipped due to queued user message|Interrupted by user|aborted$|No (?:matches|files|results) found)/i;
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

/** Whether this is a test runner, compiler or linter saying what is wrong with the code. */
export function isCheckReport(text: string): boolean {
  return TEST_REPORT.test(text) || COMPILER_OR_LINT_REPORT.test(text);
}

export function runsCheck(command: string): boolean {
  return stepsOf(command).some(
    ([program = "", ...rest]) =>
      CHECKER.test(program) || (TASK_RUNNER.test(program) && rest.some((word) => CHECK_TASK.test(word))),
  );
}

export function endsInQuestion(command: string): boolean {
  return QUESTION.test(stepsOf(command).at(-1)?.join(" ") ?? "");
}
