// From a call and its result to the problems in it. Logs and live hooks both come through here.
import type { Call, Output } from "../agents/log-format.ts";
import { clip } from "../membrane/text.ts";
import { isSpecific } from "../model/signatures.ts";
import { memoize } from "../support/memoize.ts";
import { type CauseLine, causeOf, environmentFaultIn, hiddenCause } from "./cause.ts";
import { commandName, commandOf, folderOf, parseSteps, type ShellRun, toolName } from "./command.ts";
import { complaintOfCommand, complaintOfTool, EMPTY_COMMIT, messageOfCommand, messageOfTool } from "./complaints.ts";
import { KINDS } from "./kinds.ts";
import { lintProblems } from "./lint-reports.ts";
import { isCheckReport, isStopped, isTestReport, printsFiles, runsCheck, runsOnlyTests } from "./ordinary.ts";
import { cleanLine, lineWith, readOutput } from "./output.ts";
import type { Problem } from "./problem.ts";
import { shellProblem } from "./shell-problems.ts";
import { emptySearch, refusalIn, toolProblem } from "./tool-problems.ts";
import { mayHideFailure } from "./trouble-words.ts";

export interface Diagnosis {
  /** At least one. Only a linter's report has several. */
  problems: Problem[];
  /** The cause in the tool's own words, without particulars. A wider signature of the failure, if it names one cause. */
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

type Found = { problems: Problem[]; line: string } | undefined;

const MAX_DETAIL = 140;
const MAX_LINE = 800;
const MAX_LINES_READ = 12;
const OWN_TOOL = /agent[_-]vent$/;
const GIT_HOOK = /husky|lefthook|pre-(?:commit|push)|commit-msg|commitlint|lint-staged|^- hook id:/m;
const HOOK_FAILURE = /^husky - |hook (?:error|declined|failed|exited)|^- hook id:/m;
/** Trouble that never comes with a clean exit code, and so is not among the words that every output is searched for. */
const FLAGGED_TROUBLE = /not match|ambiguous|parameter|not a \w+ command|separator|redirection|\.ps1 cannot/;

const unwrap = memoize(readOutput);

/**
 * Undefined when the call succeeded, or failed as an ordinary part of the work.
 * Most results show that in their output alone, so the call, which a scan has to search for, is asked for only after that.
 */
export function diagnose({ output: printed, isError, cwd }: CallResult, findCall: () => Call): Diagnosis | undefined {
  if (!isError && !mayHideFailure(printed)) return undefined;
  const output = unwrap(printed);
  const { text } = output;
  const call = findCall();
  if (OWN_TOOL.test(toolName(call.tool))) return undefined;

  const command = commandOf(call);
  const folder = folderOf(call, cwd);
  const hasFailed = isError || Boolean(output.exitCode);
  const refusal = hasFailed && output.exitCode === undefined ? refusalIn(text, call) : undefined;
  if (!refusal && hasFailed && isStopped(output)) return undefined;
  const run = { command: command ?? "", steps: parseSteps(command ?? ""), cwd: folder, text };
  const found = refusal
    ? { problems: [refusal], line: firstLine(text) }
    : command === undefined
      ? inTool(text, hasFailed, call, folder)
      : hasFailed
        ? inFailedCommand(output, run)
        : inUnflaggedCommand(run);
  if (!found || found.problems.length === 0) return undefined;

  const isWorded = !found.problems.every(({ kind }) => KINDS[kind].isPath || kind === "lint-rule");
  const message = !isWorded
    ? ""
    : command === undefined
      ? messageOfTool(text, call)
      : messageOfCommand(found.line, run.steps);
  return {
    problems: found.problems.map(redacted),
    message: isWorded && isSpecific(message) ? message : undefined,
    text,
    line: found.line,
  };
}

function inTool(text: string, hasFailed: boolean, call: Call, cwd: string): Found {
  const problem = hasFailed
    ? (toolProblem(text, call, cwd) ?? complaintOfTool(text, call))
    : emptySearch(text, call, cwd);
  return problem && { problems: [problem], line: firstLine(text) };
}

function inFailedCommand(output: Output, run: ShellRun): Found {
  const refusedByHook = hookRefusal(run);
  const fault = environmentFaultIn(output);
  // What a hook's tests print says nothing of the machine.
  if (refusedByHook && isTestReport(run.text)) return inReport(run, refusedByHook, fault);
  if (fault !== undefined) return fromCause({ line: fault, isDoubtful: false }, run);
  if (isCheckReport(run.text)) return inReport(run, refusedByHook);
  return tiedLine(run, false) ?? inReport(run, refusedByHook) ?? fromCause(causeOf(run, output.exitCode), run);
}

/** A pipe or a later step hid the exit code, or the agent gives none. */
function inUnflaggedCommand(run: ShellRun): Found {
  const showsFiles = run.steps.some(printsFiles);
  const refusedByHook = !showsFiles && /^husky - |^- hook id:/m.test(run.text) && hookRefusal(run);
  if (refusedByHook) return inReport(run, refusedByHook);
  // Once the tests have started, the errors are theirs.
  const tied = tiedLine(isTestReport(run.text) ? { ...run, text: firstLine(run.text) } : run, showsFiles);
  if (tied) return tied;
  const cause = hiddenCause(run);
  if (cause && !cause.isDoubtful) return fromCause(cause, run);
  const report = !showsFiles && run.steps.some(runsCheck) ? inReport(run) : undefined;
  return report ?? (cause && !isCheckReport(run.text) ? fromCause(cause, run) : undefined);
}

/** The first line that names a part of the command itself as the thing that failed. */
function tiedLine(run: ShellRun, showsFiles: boolean): Found {
  const lines = run.text.split("\n").filter((line) => line.length < MAX_LINE && !isQuoted(line, showsFiles));
  const troubled = lines.filter((line) => mayHideFailure(line) || FLAGGED_TROUBLE.test(line));
  for (const line of troubled.slice(0, MAX_LINES_READ)) {
    const problem = line.startsWith("warning: ") ? undefined : shellProblem(line, run, false);
    if (problem) return { problems: [problem], line };
  }
  return undefined;
}

/** A line of a search result, a diff or source code. */
function isQuoted(line: string, showsFiles: boolean): boolean {
  return (
    /^(?:[^\s:]+\.\w+[:-])?\s*\d+[:|\t-]/.test(line) ||
    (showsFiles && /^[\s+#/*>"'`-]|^[^\s:]+\.\w+:\S/.test(line) && !/^\/\S*sh: /.test(line))
  );
}

function inReport({ steps, text }: ShellRun, hook?: Problem, fault?: string): Found {
  const checker = steps.findLast(runsCheck) ?? steps.findLast(({ isPiped }) => !isPiped);
  const lint = checker && runsOnlyTests(checker) ? [] : lintProblems(text, checker ? commandName(checker) : "");
  const problems = hook ? [{ ...hook, detail: hookComplaint(text, lint) }, ...lint] : lint;
  if (problems.length === 0) return undefined;
  const naming = lint[0] && text.split("\n").find((line) => line.includes(lint[0]?.subject ?? ""));
  return { problems, line: fault ?? naming ?? lineWith(HOOK_FAILURE, text) ?? lineWith(/^error: /m, text) ?? "" };
}

/** A commit or push that failed with a hook's name, or with a report that no step of its own asked for. */
function hookRefusal({ steps, text }: ShellRun): Problem | undefined {
  const verb = steps.flatMap(
    ({ words }) => /\bgit (?:-C \S+ )?(commit|push)\b/.exec(words.slice(0, 5).join(" "))?.[1] ?? [],
  )[0];
  if (!verb || EMPTY_COMMIT.test(text) || !(GIT_HOOK.test(text) || (isCheckReport(text) && !steps.some(runsCheck))))
    return undefined;
  return { kind: "commit-hook", subject: `git ${/pre-push/.test(text) ? "push" : verb}`, source: "git" };
}

function hookComplaint(text: string, lint: readonly Problem[]): string | undefined {
  if (/commit-msg|commitlint/.test(text)) return "the commit message";
  if (lint.length > 0) return lint.every(({ kind }) => kind === "unformatted") ? "formatting" : "lint errors";
  if (/error TS\d/.test(text)) return "type errors";
  if (isTestReport(text) && /test|spec|example|\(fail\)/i.test(text)) return "failing tests";
  const check = /Failed\n- hook id: (\S+)/.exec(text)?.[1];
  return (
    check && (text.includes("files were modified by") ? `files that \`${check}\` rewrites` : `its \`${check}\` check`)
  );
}

function fromCause(cause: CauseLine | undefined, run: ShellRun): Found {
  if (!cause) return undefined;
  const problem = shellProblem(cause.line, run, true) ?? complaintOfCommand(cause, run);
  return problem && { problems: [problem], line: cause.line };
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

function firstLine(text: string): string {
  return text.split("\n", 1)[0] as string;
}
