// Failures that are no friction: somebody stopped the call, or the tool did its job and the answer was "no".
import { stepsOf } from "./command.ts";
import type { Output } from "./output.ts";
import { anyOf } from "./patterns.ts";

const STOPPED_AT_START =
  /^(?:The user doesn't want to|User (?:rejected|denied|cancell?ed)|(?:exec command |patch )?(?:rejected|aborted) by user|Sibling tool call errored|Cancelled: parallel tool call|(?:This o|The o|O)peration (?:was )?aborted|(?:Tool (?:call|execution)|Request) (?:was )?(?:aborted|cancell?ed|interrupted)|Skipped due to queued user message|Interrupted by user|aborted$|No (?:matches|files|results) found)/i;
const STOPPED_AT_END = /(?:Command (?:was )?aborted(?: before completion)?|\[Request interrupted by user[\w ]*\])$/;
/** SIGINT and SIGPIPE. */
const STOPPED_CODES = [130, 141];

const TEST_REPORTS = [
  /^\s{0,8}(?:--- FAIL|FAIL(?:ED)?\b|not ok \d|[✗✖✕×●] )/, // Go, Jest, Vitest, pytest, TAP, node:test
  /^(?:# |ℹ )fail [1-9]|^\(fail\) |^test result: FAILED|^error: test failed|^E {3}/,
  /^[\s=]{0,80}(?:Tests?:?|Test Files|Test Suites:)?\s{0,8}\d+ (?:failed|failing)\b/,
  /AssertionError|[Aa]ssertion (?:`.{1,40}` )?failed|^FAILURES!|^Failed! |^Failures:|tests? failed/,
  /\d (?:examples?|tests?|assertions), \d+ failures?|Tests run: \d|tests completed, \d+ failed/, // RSpec, ExUnit, JUnit
];
const COMPILER_AND_LINT_REPORTS = [
  /\.[a-z]{1,6}(?::\d+:\d+:? |:\d+: (?:error|warning|note|\d)|\(\d+,\d+\): |:\[\d+,\d+\] )/, // file:line:column
  /error TS\d|^error\[E\d|^error: could not compile|^\s{1,8}--> \S+:\d|^\s{1,8}\d+:\d+\s+(?:error|warning) /,
  /^Found \d+ (?:errors?|warnings?)|^\d+ issues?:|\d+ problems? \(|offenses? detected|^In \S+ line \d+:$/,
  /[Ww]ould (?:reformat|be reformatted)|Code style issues|^Diff in |Some errors were emitted|^- hook id: /,
  /COMPILATION ERROR|Compilation (?:failed|error)|Failed to compile|CompileError|[Bb]uild failed with \d/,
  /undefined reference to|^Undefined symbols|\d+ errors? generated|^PHP Parse error|^\d+ \w* ?vulnerabilit/,
];
const CHECK_REPORT = anyOf([...TEST_REPORTS, ...COMPILER_AND_LINT_REPORTS]);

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
  return CHECK_REPORT.test(text);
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
