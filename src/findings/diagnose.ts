// From a call and its result to the problems in it. Logs and live hooks both come through here.
import type { Call, Output } from "../agents/log-format.ts";
import { clip } from "../membrane/text.ts";
import { memoize } from "../support/memoize.ts";
import { captured, lineWith } from "../support/patterns.ts";
import { commandName, commandOf, folderOf, parseSteps, type ShellRun, toolName } from "./command.ts";
import { complaintOfCommand, complaintOfTool, EMPTY_COMMIT, messageOfCommand, messageOfTool } from "./complaints.ts";
import { type CauseLine, causeOf, environmentFaultIn, hiddenCause } from "./error-line.ts";
import { KINDS } from "./kinds.ts";
import { lintProblems } from "./lint-reports.ts";
import { isCheckReport, isStopped, isTestReport, printsFiles, runsCheck, runsOnlyTests } from "./ordinary.ts";
import { cleanLine, firstLine, readOutput } from "./output.ts";
import type { Problem } from "./problem.ts";
import { refusalIn } from "./refusals.ts";
import { shellProblem } from "./shell-problems.ts";
import { emptySearch, toolProblem } from "./tool-problems.ts";
import { mayHideFailure } from "./trouble-words.ts";

export interface Diagnosis {
  /** At least one. Only a linter's report has several. */
  problems: Problem[];
  /** The error message without its paths, ids and numbers. It serves as a further signature. */
  message: string | undefined;
  /** The output without its wrapping, and the line of it that gave the cause. Neither is redacted. */
  text: string;
  line: string;
}

interface CallResult {
  output: string;
  /** Undefined where the agent does not say. */
  isError: boolean | undefined;
  cwd: string;
}

/** Problems, and the line of output that shows them. */
interface Found {
  problems: Problem[];
  line: string;
}

const MAX_DETAIL = 140;
const MAX_LINE = 800;
const MAX_LINES_READ = 12;
const OWN_TOOL = /agent[_-]vent$/;
const COMMIT_OR_PUSH = /\bgit (?:-C \S+ )?(commit|push)\b/;
const GIT_HOOK = /husky|lefthook|pre-(?:commit|push)|commit-msg|commitlint|lint-staged|^- hook id:/m;
const HOOK_FAILURE = /^husky - |hook (?:error|declined|failed|exited)|^- hook id:/m;
/** What husky and pre-commit print only when a hook fails, so it needs no exit code to confirm it. */
const CERTAIN_HOOK_FAILURE = /^husky - |^- hook id:/m;
/** Errors that always come with a failing exit code, which is why `mayHideFailure` does not look for them. */
const FLAGGED_TROUBLE = /not match|ambiguous|parameter|not a \w+ command|separator|redirection|\.ps1 cannot/;
/** `src/a.ts:12:text` or `  12| text`, as searches and file viewers print. */
const NUMBERED_LINE = /^(?:[^\s:]+\.\w+[:-])?\s*\d+[:|\t-]/;
/** Indented text, a comment, a line of a diff, or `src/a.ts:text`. */
const SOURCE_LINE = /^[\s+#/*>"'`-]|^[^\s:]+\.\w+:\S/;
/** `/bin/sh: …`, which starts with a slash as a comment does. */
const SHELL_BY_PATH = /^\/\S*sh: /;

const readOutputCached = memoize(readOutput);

/**
 * Undefined when the call succeeded, or failed as an ordinary part of the work.
 * The call is passed as a function because a scan has to search the log for it, and most results do not need it.
 */
export function diagnose({ output: printed, isError, cwd }: CallResult, findCall: () => Call): Diagnosis | undefined {
  if (!isError && !mayHideFailure(printed)) return undefined;
  const output = readOutputCached(printed);
  const call = findCall();
  if (OWN_TOOL.test(toolName(call.tool))) return undefined;

  const hasFailed = isError || Boolean(output.exitCode);
  const found = hasFailed ? inFailedCall(output, call, cwd) : inUnflaggedCall(output, call, cwd);
  if (!found) return undefined;
  return {
    problems: found.problems.map(redacted),
    message: messageOf(found, output.text, call),
    text: output.text,
    line: found.line,
  };
}

function inFailedCall(output: Output, call: Call, cwd: string): Found | undefined {
  const { text, exitCode } = output;
  const refusal = exitCode === undefined ? refusalIn(text, call) : undefined;
  if (refusal) return onFirstLine(refusal, text);
  if (isStopped(output)) return undefined;
  const run = shellRunOf(call, cwd, text);
  if (run) return inFailedCommand(output, run);
  return onFirstLine(toolProblem(text, call, folderOf(call, cwd)) ?? complaintOfTool(text, call), text);
}

function inUnflaggedCall({ text }: Output, call: Call, cwd: string): Found | undefined {
  const run = shellRunOf(call, cwd, text);
  if (run) return inUnflaggedCommand(run);
  const problem = emptySearch(text, call, folderOf(call, cwd));
  return problem && onFirstLine(problem, text);
}

/** Undefined for any tool but a shell. */
function shellRunOf(call: Call, cwd: string, text: string): ShellRun | undefined {
  const command = commandOf(call);
  return command === undefined ? undefined : { command, steps: parseSteps(command), cwd: folderOf(call, cwd), text };
}

function onFirstLine(problem: Problem, text: string): Found {
  return { problems: [problem], line: firstLine(text) };
}

function inFailedCommand(output: Output, run: ShellRun): Found | undefined {
  const refusedByHook = hookRefusal(run);
  const fault = environmentFaultIn(output);
  // Tests that a hook runs may print such a fault on purpose, so the hook's refusal is the problem.
  if (refusedByHook && isTestReport(run.text)) return inReport(run, refusedByHook, fault);
  if (fault !== undefined) return fromCause({ line: fault, isDoubtful: false }, run);
  if (isCheckReport(run.text)) return inReport(run, refusedByHook);
  return (
    inLineAboutCommand(run, { showsFiles: false }) ??
    inReport(run, refusedByHook) ??
    fromCause(causeOf(run, output.exitCode), run)
  );
}

/** A pipe or a later step hid the exit code, or the agent gives none. */
function inUnflaggedCommand(run: ShellRun): Found | undefined {
  const showsFiles = run.steps.some(printsFiles);
  const refusedByHook = !showsFiles && CERTAIN_HOOK_FAILURE.test(run.text) && hookRefusal(run);
  if (refusedByHook) return inReport(run, refusedByHook);
  // In a test report, errors past the first line were printed by the tests.
  const text = isTestReport(run.text) ? firstLine(run.text) : run.text;
  const found = inLineAboutCommand({ ...run, text }, { showsFiles });
  if (found) return found;
  const cause = hiddenCause(run);
  if (cause && !cause.isDoubtful) return fromCause(cause, run);
  const report = !showsFiles && run.steps.some(runsCheck) ? inReport(run) : undefined;
  if (report) return report;
  return cause && !isCheckReport(run.text) ? fromCause(cause, run) : undefined;
}

/** Looks for the first line that names a part of the command itself as the thing that failed. */
function inLineAboutCommand(run: ShellRun, { showsFiles }: { showsFiles: boolean }): Found | undefined {
  const lines = run.text.split("\n").filter((line) => line.length < MAX_LINE && !isFileContent(line, showsFiles));
  const troubled = lines.filter((line) => mayHideFailure(line) || FLAGGED_TROUBLE.test(line));
  for (const line of troubled.slice(0, MAX_LINES_READ)) {
    const problem = line.startsWith("warning: ") ? undefined : shellProblem(line, run, { isCause: false });
    if (problem) return { problems: [problem], line };
  }
  return undefined;
}

function isFileContent(line: string, showsFiles: boolean): boolean {
  return NUMBERED_LINE.test(line) || (showsFiles && SOURCE_LINE.test(line) && !SHELL_BY_PATH.test(line));
}

/** The lint problems in a report, after the refusal of the git hook that ran the linter, if one did. */
function inReport({ steps, text }: ShellRun, hook?: Problem, fault?: string): Found | undefined {
  const checker = steps.findLast(runsCheck) ?? steps.findLast(({ isPiped }) => !isPiped);
  const source = checker ? commandName(checker) : "";
  const lint = checker && runsOnlyTests(checker) ? [] : lintProblems(text, source);
  const problems = hook ? [{ ...hook, detail: hookComplaint(text, lint) }, ...lint] : lint;
  if (problems.length === 0) return undefined;
  const [firstRule] = lint;
  const ruleLine = firstRule && text.split("\n").find((line) => line.includes(firstRule.subject));
  return { problems, line: fault ?? ruleLine ?? lineWith(HOOK_FAILURE, text) ?? lineWith(/^error: /m, text) ?? "" };
}

/** A commit or push whose output names a hook, or holds a check's report although the command ran no check. */
function hookRefusal({ steps, text }: ShellRun): Problem | undefined {
  const verb = steps.map(({ words }) => captured(COMMIT_OR_PUSH, words.slice(0, 5).join(" "))).find(Boolean);
  if (!verb || EMPTY_COMMIT.test(text)) return undefined;
  const ranHook = GIT_HOOK.test(text) || (isCheckReport(text) && !steps.some(runsCheck));
  if (!ranHook) return undefined;
  return { kind: "commit-hook", subject: `git ${text.includes("pre-push") ? "push" : verb}`, source: "git" };
}

/** What the hook objected to, in words that follow "refused over". */
function hookComplaint(text: string, lint: readonly Problem[]): string | undefined {
  if (/commit-msg|commitlint/.test(text)) return "the commit message";
  if (lint.length > 0) return lint.every(({ kind }) => kind === "unformatted") ? "formatting" : "lint errors";
  if (/error TS\d/.test(text)) return "type errors";
  if (isTestReport(text) && /test|spec|example|\(fail\)/i.test(text)) return "failing tests";
  const check = captured(/Failed\n- hook id: (\S+)/, text);
  if (!check) return undefined;
  return text.includes("files were modified by") ? `files that \`${check}\` rewrites` : `its \`${check}\` check`;
}

function fromCause(cause: CauseLine | undefined, run: ShellRun): Found | undefined {
  if (!cause) return undefined;
  const problem = shellProblem(cause.line, run, { isCause: true }) ?? complaintOfCommand(cause, run);
  return problem && { problems: [problem], line: cause.line };
}

function messageOf({ problems, line }: Found, text: string, call: Call): string | undefined {
  // A path or a lint rule is known by its name, whatever the message says.
  if (problems.every(({ kind }) => KINDS[kind].isPath || kind === "lint-rule")) return undefined;
  const command = commandOf(call);
  return (command === undefined ? messageOfTool(text, call) : messageOfCommand(line, parseSteps(command))) || undefined;
}

function redacted({ kind, subject, source, detail, quote, isDoubtful }: Problem): Problem {
  const short = (text: string | undefined): string | undefined => text && clip(cleanLine(text), MAX_DETAIL);
  return {
    kind,
    subject: cleanLine(subject),
    source: cleanLine(source),
    detail: short(detail),
    quote: short(quote),
    isDoubtful: isDoubtful || undefined,
  };
}
