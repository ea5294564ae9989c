// A failure that is of no kind with a subject, put in the words of whatever complained.
import type { Call } from "../agents/log-format.ts";
import { clip } from "../membrane/text.ts";
import { unique } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import type { CauseLine } from "./cause.ts";
import { baseName, commandName, likeliestSteps, type ShellRun, type Step, toolName } from "./command.ts";
import { runsCheck } from "./ordinary.ts";
import { cleanLine } from "./output.ts";
import type { KindName, Problem } from "./problem.ts";
import { generalise, respell, toolMessage, withoutShellName } from "./spellings.ts";

const MAX_MESSAGE = 120;
const SCRIPT_ERROR = /^(?:[\w.]*(?:Type|Key|Index|Value|Syntax|Attribute|Reference|Name|Decode)Error\b|shell: |jq: )/;
const CONFLICT =
  /^git: (?:merge conflict|push rejected)|would be overwritten by|^error: could not apply|unmerged files/;
export const EMPTY_COMMIT = /^(?:nothing (?:added )?to commit|no changes added)/m;
const RUNTIME = /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|ruby|php|perl)$/;
/** Launchers that a framework puts into a project. Their complaints are not the project's own. */
const FRAMEWORK = /^(?:gradlew|mvnw|rails|rake|artisan|manage\.py|bundle)$/;
/** Words before a complaint that only say that it is one, or whose it is, or where. */
const LABEL =
  /^(?:[│*#\s]+|Result |(?:error|fatal|remote): |\[error\] |.*?: error (?=[A-Z]+\d+:)|Failed to execute goal .*?on project \S+ |ERR_\w+ |npm (?:error|ERR!) |\(Mix\) |E |(?!an )\w+ ERROR |(?:\w+ )?[^\s:]*[/…][^\s:]*(?::\d+)*: (?=(?:\S+ ){4}))+/i;
const ABSOLUTE_PATH = /(?<=^|[\s'"`‘(=])(?:[A-Z]:)?(?:[/\\][^\s'"`’/\\]+){2,}[/\\]/g;

/** Undefined when there is no step to put the failure down to. */
export function complaintOfCommand({ line, isDoubtful }: CauseLine, run: ShellRun): Problem | undefined {
  const { steps, command, text, cwd } = run;
  const leading = steps.filter(({ isPiped }) => !isPiped);
  if (/^command timed out/i.test(line)) {
    const slow = leading.findLast(runsCheck) ?? leading.at(-1);
    const name = slow ? commandName(slow) : (/\bsleep\b/.exec(command)?.[0] ?? "a command");
    return { kind: "timeout", subject: name, source: name };
  }
  const after = text.slice(text.indexOf(line) + line.length);
  const suspects = likeliestSteps(steps, line, after);
  const [step] = suspects;
  const [, isBackground, exitCode] = /^(?:Command|(Background) command) exited with code (-?\d+)$/.exec(line) ?? [];
  if (exitCode) {
    if (!step) return undefined;
    if (exitCode === "127" && steps.length === 1)
      return { kind: "missing-command", subject: step.program, source: step.program };
    if (!isBackground) return { kind: "silent-exit", subject: exitCode, source: step.program };
    return steps.some(runsCheck) ? undefined : { kind: "background", subject: commandName(step), source: step.program };
  }

  const subject = messageOfCommand(line, steps);
  const script = step && ownScript(step);
  const isOneOff =
    / (?:runner|tinker|eval) /.test(command) ||
    (SCRIPT_ERROR.test(subject) && (/ -[ce] |<<|\bjq\b/.test(command) || subject.startsWith("shell: ")));
  const kinds: [KindName, unknown][] = [
    ["conflict", CONFLICT.test(subject)],
    ["empty-commit", EMPTY_COMMIT.test(subject)],
    ["script-error", isOneOff],
    ["own-program", script],
  ];
  const kind = kinds.find(([, applies]) => applies)?.[0] ?? "message";
  const source = script?.replace(`${cwd}/`, "") ?? nameOf(suspects);
  const said = withoutShellName(cleanLine(line.replaceAll(`${cwd}/`, "")));
  // A colon at the end leads to the rest of the complaint.
  const rest = line.endsWith(":") ? cleanLine(after.trim().split("\n", 1)[0] ?? "") : "";
  // The one spelling of a file error leaves out what was being done.
  const wording = subject.includes("<path>: ") ? generalise(said) : subject;
  return {
    kind,
    subject,
    source,
    detail: shapeOf(wording, source),
    quote: quoteOf(`${said} ${rest}`.trim(), source),
    isDoubtful,
  };
}

export function complaintOfTool(text: string, call: Call): Problem {
  const { tool: source } = call;
  const subject = messageOfTool(text, call);
  const detail = shapeOf(subject, toolName(source));
  return { kind: "message", subject, source, detail, quote: quoteOf(cleanLine(toolLine(text)), source) || detail };
}

/** The one spelling of a line that a command printed. */
export function messageOfCommand(line: string, steps: readonly Step[]): string {
  const flag = /--[\w-]+/.exec(line)?.[0];
  const step = steps.find(({ args }) => args.some((word) => flag && word.startsWith(flag))) ?? steps[0];
  // Redaction comes first: a secret whose digits were taken out would no longer be recognised.
  return respelled(`${cleanLine(step?.program ?? "shell")}\n${cleanLine(line)}`);
}

export function messageOfTool(text: string, { tool }: Call): string {
  return clip(toolMessage(cleanLine(toolLine(text)), cleanLine(toolName(tool))), MAX_MESSAGE);
}

const respelled = memoize((lines) => {
  const [program = "", line = ""] = lines.split("\n");
  return clip(respell(line, program), MAX_MESSAGE);
});

/** A tool states its complaint first. A heading such as `Validation failed:` or a JSON body goes on below. */
function toolLine(text: string): string {
  const [first = "", second = ""] = text.split("\n", 2);
  const inJson =
    /^[[{]|with response: \[/.test(first) &&
    /"(?:message|error|detail|text)"\s*:\s*"((?:[^"\\\n]|\\.)+)"/.exec(text)?.[1];
  const isHeading = /^#|^\w+:$|(?:failed|error)(?: for tool \S+| due to [\w ]+)?:?$/i.test(first);
  return inJson || (isHeading ? `${first} ${second}` : first);
}

/** Where `git add && git commit` leaves open which of them failed, it is `git` that did. */
function nameOf(suspects: readonly Step[]): string {
  const [first] = suspects;
  if (!first) return "shell";
  const names = unique(suspects.filter(({ program }) => program === first.program).map(commandName));
  return names.length > 1 ? first.program : commandName(first);
}

/** How a step names a script or program of the project's own, if it runs one. */
function ownScript({ words, program, args }: Step): string | undefined {
  if (FRAMEWORK.test(program)) return undefined;
  const called = words[words.length - args.length - 1] ?? "";
  if (/^\.{0,2}\w*\//.test(called) && !called.startsWith("/") && !/(?:venv|vendor|node_modules)\//.test(called))
    return called;
  const runsFile = RUNTIME.test(program) && !/^(?:test|install|add|build|x|pm|run)$/.test(args[0] ?? "");
  const file = args.find((word) => /^[\w./-]+\.[a-z]+$/.test(word));
  if (file && RUNTIME.test(program) && (runsFile || args[0] === "run")) return `${program} ${file}`;
  if (runsFile) return program;
  return /^(?:go|cargo|dotnet|swift) run$/.test(`${program} ${args[0]}`) ? `${program} run` : undefined;
}

/** The same for complaints that differ only in what they were given. */
function shapeOf(message: string, source: string): string {
  const blanked = message.replace(
    /(?<!\w)['"`‘][^'"`’]+['"`’](?!\w)|<(?:path|text|id|n|time)>|(?<=\w \w+: )[\w.@-]+$/g,
    "…",
  );
  return withoutLabels(blanked.replace(/…+/g, "…"), source);
}

/** The complaint's first sentence as it was written, with long paths cut to their last name. */
function quoteOf(line: string, source: string): string {
  return withoutLabels(line.replace(ABSOLUTE_PATH, "…/"), source)
    .replace(/(?<=^.{20,})\. (?=.{50}).*|,? see:? http.*| \[\S+proj\]$/, "")
    .replace(/[\s.:]+$/, "");
}

function withoutLabels(message: string, source: string): string {
  const program = `${source.split(" ")[0]?.toLowerCase()}: `;
  const [signature = ""] = /^\S+ /.exec(message) ?? [];
  const unsigned = baseName(signature).toLowerCase() === program ? message.slice(signature.length) : message;
  return unsigned.replace(LABEL, "") || unsigned;
}
