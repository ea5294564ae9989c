// What went wrong in a shell command. Each reader takes one line of output, and names a problem only if the line
// can be tied to the command. That is what tells an error hidden by a pipe from error words in a printed file.
import { baseName, commandName, likeliestSteps, resolvePath, type ShellRun, type Step, speakerOf } from "./command.ts";
import { isProbe, isSearch, runsCheck } from "./ordinary.ts";
import { PITFALLS, unmatchedGlob } from "./pitfalls.ts";
import type { Problem } from "./problem.ts";
import { withoutShellName } from "./spellings.ts";
import { endpointProblem } from "./tool-problems.ts";

/** With `isCause`, the line is already known to be the cause, so it may name what the command does not. */
type Reader = (line: string, run: ShellRun, isCause: boolean) => Problem | undefined;

const QUOTES = /^['"`‘]|['"`’]$/g;
const MISSING_COMMAND =
  /^(?:bundler: )?command not found: (\S+)$|^(?:\w+env: )?(\S+): (?:command )?not found$|sh: (?:line )?\d+: (\S+): (?:command )?not found$|Failed to spawn: `(\S+)`|^(python) was not found|'(\S+)' is not recognized as|^env: ['‘]?([^\s'’]+)['’]?: No such file|spawn(?:Sync)? ([\w.-]+) ENOENT|"([\w.-]+)": executable file not found|^make\S*: ([\w-]+): No such file/i;
const MISSING_SCRIPT =
  /(?:Missing script:|Script not found|No rule to make target|no task|Task|contain recipe|find a script named|Command) [`'"]?([\w:.-]+)[`'"]?(?:$|\.| found| not found| does not exist)/;
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|deno|make|just|mise|task|turbo|nx|rake|gradlew?|composer)$/;
const MISSING_MODULE =
  /(No module named) '?([\w-]+)|(Cannot find) (?:module|package) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]/;
const UNKNOWN_COMMAND =
  /(?:un(?:known|recognized)|no such|invalid) (?:sub)?command:? ['"`]?([\w:-]+)|'([\w-]+)' is not a \w+ command|invalid choice: '([\w-]+)'/i;
const UNKNOWN_OPTION =
  /(?:un(?:known|recognized|expected)|illegal|invalid|no such|bad) (?:shorthand )?(?:option|flag|argument|switch|predicate)s?:? (?:-- )?['"`‘]?(-{0,2}\w[\w-]*)|flag provided but not defined: (\S+)|matches parameter name '(\w+)'|(-\w+): unknown primary/i;
const MISSING_PATH = [
  /^(?:(?:cd|source|\.): )?no such file or directory: (.+)/,
  /Cannot find path '(.+)' because/,
  /(?:No such file or directory|no such file or directory, \w+):? ['"](.+?)['"]/,
  /^fatal: (?:pathspec|ambiguous argument) '([^']*[./][^']*)'(?<!\.\..*)/,
  /(?:^|: |can't read |open file |annot (?:change to|\w+) |open |stat |operation on )(['"‘].+?['"’]|[^\s:]+)(?: for reading)?: (?:\[Errno 2\] )?(?:[Nn]o such file or directory|directory not found)/,
  /file or directory not found: (\S+?)(?:::|$)/,
];
const DENIED = /(Permission denied(?! \((?!os)| while)|Operation not permitted|Read-only file system)/i;
const PATH_IN_MESSAGE = /['"‘`]([^'"’`]*\/[^'"’`]*)['"’`]|(?<=^|\s)([\w.~-]*\/[^\s:]+)/;
const HTTP_STATUS = /^(?:gh|glab|curl|wget): .*?(?:HTTP |error: |ERROR )([45]\d\d)\b/;

const missingCommand: Reader = (line, { steps, command }, isCause) => {
  const named = captured(MISSING_COMMAND, line);
  // Windows says the same of `python` and `python3`.
  const subject = named === "Python" ? (/\bpython3?\b/.exec(command)?.[0] ?? "python") : named;
  if (!subject || /[/\\]/.test(subject)) return undefined;
  const step =
    steps.find(({ words }) => words.indexOf(subject) === 0) ?? steps.find(({ program }) => program === subject);
  return (step && !isProbe(step)) || isCause ? { kind: "missing-command", subject, source: subject } : undefined;
};

const pitfall: Reader = (line, { steps, command, text }) => {
  const subject = Object.keys(PITFALLS).find((name) => PITFALLS[name]?.shows(line, command, text));
  if (!subject) return undefined;
  const glob = unmatchedGlob(line, command);
  const name = glob && (subject === "zsh []" ? glob : baseName(glob));
  const step = steps.find(({ args }) => args.some((word) => name && word.includes(name)));
  return { kind: "pitfall", subject, source: step ? commandName(step) : "", detail: name };
};

const missingScript: Reader = (line, { steps }) => {
  const subject = captured(MISSING_SCRIPT, line) ?? "";
  const step = steps.find(({ program, args }) => SCRIPT_RUNNER.test(program) && args.includes(subject));
  return step && { kind: "missing-script", subject, source: nameBefore(step, subject) };
};

const missingModule: Reader = (line, { steps }, isCause) => {
  const [, python, pythonName, node, nodeName] = MISSING_MODULE.exec(line) ?? [];
  const subject = pythonName ?? nodeName;
  const step = steps.find(({ program }) => program === subject);
  if (!subject || !(isCause || (step && line.endsWith(subject)))) return undefined;
  const runtime = steps.find(({ program }) => /^(?:python|pytest|node|bun|tsx)/.test(program)) ?? steps[0];
  const source = launchOf(step ?? runtime);
  return { kind: "missing-module", subject, source, detail: python ?? `${node} module` };
};

const unknownCommand: Reader = (line, { steps }) => {
  const subject = captured(UNKNOWN_COMMAND, line) ?? "";
  const step = steps.find((each) => !isSearch(each) && each.args.slice(0, 3).includes(subject));
  return step && { kind: "unknown-command", subject, source: nameBefore(step, subject) };
};

const unknownOption: Reader = (line, { steps, text }) => {
  const named = captured(UNKNOWN_OPTION, line)?.replace(/^-+/, "");
  if (!named) return undefined;
  const usage = /^\s*usage: +([a-z][\w.-]*(?: [a-z][\w-]*)*)/im.exec(text.slice(text.indexOf(line)))?.[1] ?? "";
  const speakers = [...usage.split(" "), speakerOf(line)];
  const isNamed = ({ program }: Step): number => Number(speakers.includes(program));
  for (const step of steps.toSorted((a, b) => isNamed(b) - isNamed(a))) {
    const flags = step.args.map((word) => (/^--?\w/.test(word) ? word.replace(/[=\s].*/s, "") : ""));
    // A parser of single letters complains of one letter in `-name` or `-rP`.
    const cluster = named.length === 1 ? flags.find((flag) => /^-\w+$/.test(flag) && flag.includes(named)) : undefined;
    const flag = flags.find((each) => each.replace(/^-+/, "") === named) ?? cluster;
    if (!flag) continue;
    const subject = flag === cluster && step.program !== "find" ? `-${named}` : flag;
    const before = step.args.slice(0, flags.indexOf(flag));
    // A wrapper may have passed the option on to a program among its arguments.
    const source = before.find((word) => word === speakerOf(line)) ?? commandName({ ...step, args: before });
    return isRewritten(step, usage, steps)
      ? { kind: "rewritten", subject: step.program, source: usage, detail: subject }
      : { kind: "unknown-option", subject, source };
  }
  return undefined;
};

/** Whether the usage text is that of a program which the command never named, as when a hook or an alias put it in. */
function isRewritten(step: Step, usage: string, steps: readonly Step[]): boolean {
  const [program = "", subcommand] = usage.split(" ");
  const isNamed = steps.some(({ words }) => words.some((word) => baseName(word).startsWith(program)));
  return subcommand !== undefined && !isNamed && !runsCheck(step) && !SCRIPT_RUNNER.test(step.program);
}

const missingPath: Reader = (line, run, isCause) => {
  const given = MISSING_PATH.map((pattern) => captured(pattern, line))
    .find(Boolean)
    ?.replace(QUOTES, "");
  return given && !/\*|^\.$/.test(given) ? pathProblem("missing-path", given, line, run, isCause) : undefined;
};

const deniedPath: Reader = (line, run, isCause) => {
  const complaint = captured(DENIED, line)?.toLowerCase();
  // The path at fault stands last before the complaint, or else after it.
  const [before = "", after = ""] = line.split(DENIED.exec(line)?.[0] ?? line);
  const given =
    complaint &&
    (captured(PATH_IN_MESSAGE, before.split(": ").at(-2) ?? "") ?? captured(PATH_IN_MESSAGE, before + after));
  const problem = given ? pathProblem("denied-path", given, line, run, isCause) : undefined;
  return problem && { ...problem, detail: complaint };
};

const failedRequest: Reader = (line, { steps }) => {
  const status = captured(HTTP_STATUS, line);
  for (const step of status ? steps.filter(({ program }) => line.startsWith(`${program}: `)) : []) {
    const url = step.args.find(
      (word) => /^https?:/.test(word) || (step.args[0] === "api" && /^\/?[\w.-]+\/\S+$/.test(word)),
    );
    if (url && status) return endpointProblem(status, url, commandName(step));
  }
  return undefined;
};

const READERS = [
  pitfall,
  missingCommand,
  missingScript,
  missingModule,
  unknownCommand,
  unknownOption,
  missingPath,
  deniedPath,
  failedRequest,
];

/** The problem with a subject that one line of a command's output tells of, if any. */
export function shellProblem(printed: string, run: ShellRun, isCause: boolean): Problem | undefined {
  const line = withoutShellName(printed.trim());
  for (const reader of READERS) {
    const problem = reader(line, run, isCause);
    if (problem) return problem;
  }
  return undefined;
}

function pathProblem(
  kind: Problem["kind"],
  given: string,
  line: string,
  { steps, command, cwd }: ShellRun,
  isCause: boolean,
): Problem | undefined {
  const name = baseName(given.replace(/[\\/]$/, ""));
  if (line.startsWith("cd: ")) {
    return command.includes(name) ? { kind, subject: resolvePath(cwd, given), source: "cd" } : undefined;
  }
  const prepared = steps.find(({ preparations }) => preparations.some((each) => each.endsWith(` ${given}`)));
  if (prepared) return { kind, subject: resolvePath(cwd, ...prepared.folders, given), source: "source" };
  const naming = steps.filter(({ words }) => words.some((word) => baseName(word.replace(/[\\/]$/, "")) === name));
  const [step] = likeliestSteps(naming.length === 0 && isCause ? steps : naming, line);
  // `ls x || …` only asks whether x is there.
  if (!step || (step.hasFallback && !isCause)) return undefined;
  const moved = step.args[0] === "-C" ? step.args.slice(1, 2) : [];
  return { kind, subject: resolvePath(cwd, ...step.folders, ...moved, given), source: commandName(step) };
}

/** The words up to a step's program, as in `uv run pytest`. Of `python3 -m pytest` it is the interpreter. */
function launchOf(step: Step | undefined): string {
  const words = step?.words.slice(0, step.words.length - step.args.length) ?? [];
  return words
    .filter((word) => !word.includes("="))
    .map(baseName)
    .join(" ")
    .replace(/ (?:-m|manage\.py)\b.*/, "");
}

/** The name of a step as it stands before one of its arguments. */
function nameBefore(step: Step, word: string): string {
  return commandName({ ...step, args: step.args.slice(0, step.args.indexOf(word)) });
}

function captured(pattern: RegExp, line: string): string | undefined {
  return pattern.exec(line)?.slice(1).find(Boolean);
}
