// Failures that fit no particular kind. They are known by their error message.
import type { Call } from "../agents/log-format.ts";
import { clip } from "../membrane/text.ts";
import { unique } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import { anyOf, captured } from "../support/patterns.ts";
import { baseName, commandName, firstWord, likeliestSteps, type ShellRun, type Step, toolName } from "./command.ts";
import type { CauseLine } from "./error-line.ts";
import { runsCheck } from "./ordinary.ts";
import { cleanLine, firstLine } from "./output.ts";
import type { KindName, Problem } from "./problem.ts";
import { generalise, respell, toolMessage, withoutShellName } from "./spellings.ts";

const MAX_MESSAGE = 120;
const SCRIPT_ERROR = /^(?:[\w.]*(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name|Decode)Error\b|shell: |jq: )/;
const CONFLICT =
  /^git: (?:merge conflict|push rejected)|would be overwritten by|^error: could not apply|unmerged files/;
export const EMPTY_COMMIT = /^(?:nothing (?:added )?to commit|no changes added)/m;
const RUNTIME = /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|ruby|php|perl)$/;
/** Launchers that a framework puts into a project. Their errors are not the project's own. */
const FRAMEWORK = /^(?:gradlew|mvnw|rails|rake|artisan|manage\.py|bundle)$/;
/** What stands before an error message and only says that it is one, whose it is, or where it happened. */
const LABEL = anyOf([
  /[│*#\s]+|Result |(?:error|fatal|remote): |\[error\] /,
  /.*?: error (?=[A-Z]+\d+:)/, // "App.csproj : error " before "NU1101:"
  /Failed to execute goal .*?on project \S+ |ERR_\w+ |npm (?:error|ERR!) |\(Mix\) |E |(?!an )\w+ ERROR /,
  /(?:\w+ )?[^\s:]*[/…][^\s:]*(?::\d+)*: (?=(?:\S+ ){4})/, // "src/a.go:12: " before a sentence
]);
const LABELS = new RegExp(`^(?:${LABEL.source})+`, "i");
/** The `/home/ann/api/` of `/home/ann/api/main.go`. */
const ABSOLUTE_FOLDER = /(?<=^|[\s'"`‘(=])(?:[A-Z]:)?(?:[/\\][^\s'"`’/\\]+){2,}[/\\]/g;
/** A quoted name, a placeholder such as `<path>`, or the last word of "unknown field: color". */
const NAME_IN_MESSAGE = /(?<!\w)['"`‘][^'"`’]+['"`’](?!\w)|<(?:path|text|id|n|time)>|(?<=\w \w+: )[\w.@-]+$/g;
/** Long further sentences, a "see https://…", or MSBuild's "[App.csproj]". */
const AFTERWORD = /(?<=^.{20,})\. (?=.{50}).*|,? see:? http.*| \[\S+proj\]$/;
const ONLY_EXIT_CODE = /^(?:Command|(Background) command) exited with code (-?\d+)$/;
const NOT_FOUND_CODE = "127";
const JSON_BODY = /^[[{]|with response: \[/;
const MESSAGE_IN_JSON = /"(?:message|error|detail|text)"\s*:\s*"((?:[^"\\\n]|\\.)+)"/;
/** A line such as "Validation failed:", whose message is on the next line. */
const HEADING = /^#|^\w+:$|(?:failed|error)(?: for tool \S+| due to [\w ]+)?:?$/i;

/** Undefined when only an exit code is known, and it shows no friction. */
export function complaintOfCommand({ line, isDoubtful }: CauseLine, run: ShellRun): Problem | undefined {
  const { steps, command, text, cwd } = run;
  if (/^command timed out/i.test(line)) return timeoutProblem(run);
  const after = text.slice(text.indexOf(line) + line.length);
  const suspects = likeliestSteps(steps, line, after);
  const [step] = suspects;
  const [, background, exitCode] = ONLY_EXIT_CODE.exec(line) ?? [];
  if (exitCode) return step && exitCodeProblem(exitCode, step, steps, Boolean(background));

  const subject = messageOfCommand(line, steps);
  const script = step && ownScript(step);
  const source = script?.replace(`${cwd}/`, "") ?? nameOf(suspects);
  const printed = withoutShellName(cleanLine(line.replaceAll(`${cwd}/`, "")));
  // A message that ends in a colon goes on in the next line.
  const rest = line.endsWith(":") ? cleanLine(firstLine(after.trim())) : "";
  // `respell` cuts a file error down to "<path>: Permission denied". The detail keeps what was being done.
  const wording = subject.includes("<path>: ") ? generalise(printed) : subject;
  return {
    kind: slipKind(subject, command) ?? (script ? "own-program" : "message"),
    subject,
    source,
    detail: withNamesBlanked(wording, source),
    quote: quoteOf(`${printed} ${rest}`.trim(), source),
    isDoubtful,
  };
}

function timeoutProblem({ steps, command }: ShellRun): Problem {
  const unpiped = steps.filter(({ isPiped }) => !isPiped);
  const slow = unpiped.findLast(runsCheck) ?? unpiped.at(-1);
  const fallback = /\bsleep\b/.test(command) ? "sleep" : "a command";
  const name = slow ? commandName(slow) : fallback;
  return { kind: "timeout", subject: name, source: name };
}

function exitCodeProblem(code: string, step: Step, steps: readonly Step[], isBackground: boolean): Problem | undefined {
  const source = step.program;
  if (code === NOT_FOUND_CODE && steps.length === 1) return { kind: "missing-command", subject: source, source };
  if (!isBackground) return { kind: "silent-exit", subject: code, source };
  return steps.some(runsCheck) ? undefined : { kind: "background", subject: commandName(step), source };
}

/** The kind of routine slip that a message tells of, if any. */
function slipKind(message: string, command: string): KindName | undefined {
  if (CONFLICT.test(message)) return "conflict";
  if (EMPTY_COMMIT.test(message)) return "empty-commit";
  if (/ (?:runner|tinker|eval) /.test(command)) return "script-error";
  const isInlineScript = / -[ce] |<<|\bjq\b/.test(command) || message.startsWith("shell: ");
  return isInlineScript && SCRIPT_ERROR.test(message) ? "script-error" : undefined;
}

export function complaintOfTool(text: string, call: Call): Problem {
  const { tool: source } = call;
  const subject = messageOfTool(text, call);
  const detail = withNamesBlanked(subject, toolName(source));
  return { kind: "message", subject, source, detail, quote: quoteOf(cleanLine(toolLine(text)), source) || detail };
}

/** An error line of a command, worded the same whichever shell or system printed it. */
export function messageOfCommand(line: string, steps: readonly Step[]): string {
  const flag = /--[\w-]+/.exec(line)?.[0];
  const step = steps.find(({ args }) => args.some((word) => flag && word.startsWith(flag))) ?? steps[0];
  // Redaction comes first: a secret whose digits were taken out would no longer be recognised.
  return respelled(`${cleanLine(step?.program ?? "shell")}\n${cleanLine(line)}`);
}

export function messageOfTool(text: string, { tool }: Call): string {
  return clip(toolMessage(cleanLine(toolLine(text)), cleanLine(toolName(tool))), MAX_MESSAGE);
}

/** `respell`, cached. The cache takes one text, so the program and the line come as two lines of it. */
const respelled = memoize((lines) => {
  const [program = "", line = ""] = lines.split("\n");
  return clip(respell(line, program), MAX_MESSAGE);
});

/** A tool's error message: its first line, unless that is a heading or the start of a JSON body. */
function toolLine(text: string): string {
  const [first = "", second = ""] = text.split("\n", 2);
  const inJson = JSON_BODY.test(first) && captured(MESSAGE_IN_JSON, text);
  if (inJson) return inJson;
  return HEADING.test(first) ? `${first} ${second}` : first;
}

/** If either step of `git add && git commit` may have failed, the name is just `git`. */
function nameOf(suspects: readonly Step[]): string {
  const [first] = suspects;
  if (!first) return "shell";
  const names = unique(suspects.filter(({ program }) => program === first.program).map(commandName));
  return names.length > 1 ? first.program : commandName(first);
}

/** The project's own script or program, if the step runs one: `./build.sh`, `python tools/seed.py` or `go run`. */
function ownScript({ words, program, args }: Step): string | undefined {
  if (FRAMEWORK.test(program)) return undefined;
  const path = words[words.length - args.length - 1] ?? "";
  const isRelative = /^\.{0,2}\w*\//.test(path) && !path.startsWith("/");
  if (isRelative && !/(?:venv|vendor|node_modules)\//.test(path)) return path;

  const [subcommand = ""] = args;
  if (/^(?:go|cargo|dotnet|swift)$/.test(program) && subcommand === "run") return `${program} run`;
  if (!RUNTIME.test(program) || /^(?:test|install|add|build|x|pm)$/.test(subcommand)) return undefined;
  const file = args.find((word) => /^[\w./-]+\.[a-z]+$/.test(word));
  if (file) return `${program} ${file}`;
  // `bun run lint` runs a task, not a file.
  return subcommand === "run" ? undefined : program;
}

/** The message with `…` for each name, so that messages about different files or values compare equal. */
function withNamesBlanked(message: string, source: string): string {
  return withoutLabels(message.replace(NAME_IN_MESSAGE, "…").replace(/…+/g, "…"), source);
}

/** The message's first sentence as it was printed, with long paths cut to their last name. */
function quoteOf(line: string, source: string): string {
  return withoutLabels(line.replace(ABSOLUTE_FOLDER, "…/"), source)
    .replace(AFTERWORD, "")
    .replace(/[\s.:]+$/, "");
}

function withoutLabels(message: string, source: string): string {
  const [opening = ""] = /^\S+ /.exec(message) ?? [];
  const opensWithProgram = baseName(opening).toLowerCase() === `${firstWord(source).toLowerCase()}: `;
  const rest = opensWithProgram ? message.slice(opening.length) : message;
  return rest.replace(LABELS, "") || rest;
}
