// From a call and its result to the problems in it. Logs and live hooks both come through here.
import type { Call, Output } from "../agents/log-format.ts";
import { clean, clip } from "../membrane/text.ts";
import { isSpecific } from "../model/signatures.ts";
import { memoize } from "../support/memoize.ts";
import {
  causeOf,
  environmentFaultIn,
  hiddenCause,
  isCheckReport,
  isStopped,
  isTestReport,
  runsCheck,
} from "./cause.ts";
import { commandName, commandOf, folderOf, likeliestStep, parseSteps, type Step, toolName } from "./command.ts";
import { bareMessage, type Problem } from "./kinds.ts";
import { lintProblems } from "./lint-reports.ts";
import { readOutput } from "./output.ts";
import { isSearch, type ShellRun, shellProblem } from "./shell-problems.ts";
import { respell, toolMessage } from "./spellings.ts";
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

const MAX_MESSAGE = 120;
const MAX_LINE = 400;
const MAX_LINES_READ = 12;
const OWN_TOOL = /agent[_-]vent$/;
const TIMEOUT = /^command timed out/i;
const SCRIPT_ERROR = /^(?:[\w.]*(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name|Decode)Error\b|shell: |jq: )/;
const RUNTIME = /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|ruby|php|perl)$/;
const GIT_HOOK = /husky|lefthook|pre-(?:commit|push)|commit-msg|commitlint|lint-staged|^- hook id:/m;
/** Programs that print what a file, a log or a server holds, whatever errors that speaks of. */
const PRINTER =
  /^(?:cat|bat|sed|awk|nl|head|tail|less|strings|jq|curl|sqlite3|journalctl|Get-Content|git (?:show|diff|log|blame|grep)|gh (?:\w+ (?:view|diff)|api)|\S+ logs?|tmux \S+)$/;

const cleanLine = memoize((text) => clean(text, MAX_LINE));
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
  const run = { command: command ?? "", steps: parseSteps(command ?? ""), cwd: folder, text, isCause: false };
  const found = refusal
    ? { problems: [refusal], line: firstLine(text) }
    : command === undefined
      ? inTool(text, hasFailed, call, folder)
      : hasFailed
        ? inFailedCommand(output, run)
        : inUnflaggedCommand(run);
  if (!found || found.problems.length === 0) return undefined;

  const message = command === undefined ? messageOfTool(text, call) : messageOfCommand(found.line, run.steps);
  return {
    problems: found.problems.map(redacted),
    message: isSpecific(message) ? message : undefined,
    text,
    line: found.line,
  };
}

function inTool(text: string, hasFailed: boolean, call: Call, cwd: string): Found {
  const problem = hasFailed
    ? (toolProblem(text, call, cwd) ?? complaint(messageOfTool(text, call), call.tool, []))
    : emptySearch(text, call, cwd);
  return problem && { problems: [problem], line: firstLine(text) };
}

function inFailedCommand(output: Output, run: ShellRun): Found {
  const fault = environmentFaultIn(output);
  if (fault !== undefined) return fromCause(fault, run);
  const refusedByHook = hookRefusal(run);
  if (isCheckReport(output.text)) return inReport(run, refusedByHook);
  const tied = tiedLine(run);
  if (tied) return tied;
  const report = inReport(run, refusedByHook);
  if (report) return report;
  const line = causeOf(output, run.command);
  return line === undefined ? undefined : fromCause(line, run);
}

/** A pipe or a later step hid the exit code, or the agent gives none. */
function inUnflaggedCommand(run: ShellRun): Found {
  const { steps, text, command } = run;
  const printsFiles = steps.some(
    (step) => !step.isPiped && (isSearch(step.program) || PRINTER.test(commandName(step))),
  );
  const isTested = isTestReport(text);
  const tied = isTested ? undefined : tiedLine(run, printsFiles);
  if (tied) return tied;
  const line = hiddenCause(text, command, printsFiles);
  if (line !== undefined) return fromCause(line, run);
  return !printsFiles && runsCheck(command) ? inReport(run) : undefined;
}

/** The first line that names a part of the command itself as the thing that failed. */
function tiedLine(run: ShellRun, printsFiles = false): Found {
  const lines = run.text.split("\n").filter((line) => line.length < MAX_LINE * 2 && !isQuoted(line, printsFiles));
  const troubled = lines.filter(
    (line) => mayHideFailure(line) || /not match|ambiguous|parameter|not a \w+ command/.test(line),
  );
  for (const line of troubled.slice(0, MAX_LINES_READ)) {
    const problem = line.startsWith("warning: ") ? undefined : shellProblem(line, run);
    if (problem) return { problems: [problem], line };
  }
  return undefined;
}

/** A line of a search result, a diff or source code. */
function isQuoted(line: string, printsFiles: boolean): boolean {
  return (
    /^(?:[^\s:]+\.\w+[:-])?\s*\d+[:|\t-]/.test(line) ||
    (printsFiles && /^[\s+#/*>"'`-]|^[^\s:]+\.\w+:\S/.test(line) && !/^\/\S*sh: /.test(line))
  );
}

function inReport(run: ShellRun, hook?: Problem): Found {
  const checker =
    run.steps.findLast((step) => runsCheck(step.words.join(" "))) ?? run.steps.findLast(({ isPiped }) => !isPiped);
  const lint = lintProblems(run.text, checker ? commandName(checker) : "");
  const problems = hook ? [{ ...hook, detail: hookComplaint(run.text, lint) }, ...lint] : lint;
  const subject = lint[0]?.subject ?? "";
  return problems.length > 0
    ? { problems, line: run.text.split("\n").findLast((line) => line.includes(subject)) ?? "" }
    : undefined;
}

/** A commit or push that failed with a hook's name, or with a report that no step of its own asked for. */
function hookRefusal({ steps, text, command }: ShellRun): Problem | undefined {
  const verb = steps.flatMap(
    ({ words }) => /\bgit (?:-C \S+ )?(commit|push)\b/.exec(words.slice(0, 5).join(" "))?.[1] ?? [],
  )[0];
  if (!verb || !(GIT_HOOK.test(text) || (isCheckReport(text) && !runsCheck(command)))) return undefined;
  return { kind: "commit-hook", subject: `git ${/pre-push/.test(text) ? "push" : verb}`, source: "git" };
}

function hookComplaint(text: string, lint: readonly Problem[]): string | undefined {
  if (/commit-msg|commitlint/.test(text)) return "the commit message";
  if (lint.length > 0) return lint.every(({ kind }) => kind === "unformatted") ? "formatting" : "lint errors";
  if (/error TS\d/.test(text)) return "type errors";
  return isTestReport(text) ? "failing tests" : undefined;
}

function fromCause(line: string, run: ShellRun): Found {
  const problem = shellProblem(line, { ...run, isCause: true }) ?? problemOfMessage(line, run);
  return problem && { problems: [problem], line };
}

function problemOfMessage(line: string, { steps, command }: ShellRun): Problem | undefined {
  const leading = steps.filter(({ isPiped }) => !isPiped);
  if (TIMEOUT.test(line)) {
    const slow = leading.findLast((step) => runsCheck(step.words.join(" "))) ?? leading.at(-1);
    const name = slow ? commandName(slow) : (/\bsleep\b/.exec(command)?.[0] ?? "a command");
    return { kind: "timeout", subject: name, source: name };
  }
  const exitCode = /^Command exited with code (-?\d+)$/.exec(line)?.[1];
  const step = likeliestStep(steps, line);
  if (exitCode) {
    if (!step) return undefined;
    if (exitCode === "127" && steps.length === 1)
      return { kind: "missing-command", subject: step.program, source: step.program };
    return { kind: "silent-exit", subject: exitCode, source: step.program };
  }
  const message = messageOfCommand(line, steps);
  if (message === "git: merge conflict") return { kind: "conflict", subject: message, source: "git" };
  const isOneOff = SCRIPT_ERROR.test(message) && (/ -[ce] |<<|\bjq\b/.test(command) || message.startsWith("shell: "));
  if (isOneOff) return { kind: "script-error", subject: message, source: step?.program ?? "" };
  const script = step && ownScript(step);
  if (script) return { kind: "own-program", subject: message, source: script };
  return complaint(message, step ? commandName(step) : "shell", step?.args ?? []);
}

/** How a step names a script or program of the project's own, if it runs one. */
function ownScript({ words, program, args }: Step): string | undefined {
  const called = words[words.length - args.length - 1] ?? "";
  if (/^\.{0,2}\w*\//.test(called) && !called.startsWith("/")) return called;
  const runsFile = RUNTIME.test(program) && !/^(?:test|install|add|build|x|pm)$/.test(args[0] ?? "");
  const file = args.find((word) => /^[\w./-]+\.\w+$/.test(word));
  if (runsFile) return file ? `${program} ${file}` : program;
  return /^(?:go|cargo|dotnet|swift) run$/.test(`${program} ${args[0]}`) ? `${program} run` : undefined;
}

/** Its detail is the same for complaints that differ only in what they were given. */
function complaint(message: string, source: string, args: readonly string[]): Problem {
  const detail = bareMessage(message, source)
    .replace(/(?<!\w)['"`‘]([^'"`’]+)['"`’]/g, (quoted, value) => (args.includes(value) ? "…" : quoted))
    .replace(/<(?:path|text|id)>/g, "…");
  return { kind: "message", subject: message, source, detail };
}

// Redaction comes first: a secret whose digits were taken out would no longer be recognised.
function messageOfCommand(line: string, steps: readonly Step[]): string {
  const flag = /--[\w-]+/.exec(line)?.[0];
  const step = steps.find(({ args }) => args.some((word) => flag && word.startsWith(flag))) ?? steps[0];
  return respelled(`${cleanLine(step?.program ?? "shell")}\n${cleanLine(line)}`);
}

const respelled = memoize((lines) => {
  const [program = "", line = ""] = lines.split("\n");
  return clip(respell(line, program), MAX_MESSAGE);
});

/** A tool states its complaint first. A heading such as `Validation failed:` or a JSON body goes on below. */
function messageOfTool(text: string, { tool }: Call): string {
  const [first = "", second = ""] = text.split("\n", 2);
  const inJson =
    /^[[{]|with response: \[/.test(first) &&
    /"(?:message|error|detail|text)"\s*:\s*"((?:[^"\\\n]|\\.)+)"/.exec(text)?.[1];
  const isHeading = /^#|^\w+:$|(?:failed|error)(?: for tool \S+| due to [\w ]+)?:?$/i.test(first);
  return clip(
    toolMessage(cleanLine(inJson || (isHeading ? `${first} ${second}` : first)), cleanLine(toolName(tool))),
    MAX_MESSAGE,
  );
}

function redacted({ kind, subject, source, detail }: Problem): Problem {
  return {
    kind,
    subject: cleanLine(subject),
    source: cleanLine(source),
    detail: detail && clip(cleanLine(detail), MAX_MESSAGE),
  };
}

function firstLine(text: string): string {
  return text.split("\n", 1)[0] as string;
}
