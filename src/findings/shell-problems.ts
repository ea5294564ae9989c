// What went wrong in a shell command. Each reader takes one line of output, and names a problem only if the line is
// about a part of the command. That tells an error whose exit code a pipe hid from error words in a printed file.

import { anyOf, captured } from "../support/patterns.ts";
import {
  baseName,
  commandName,
  launchWords,
  likeliestSteps,
  programThatPrinted,
  resolvePath,
  type ShellRun,
  type Step,
} from "./command.ts";
import { isProbe, isSearch, runsCheck } from "./ordinary.ts";
import { PITFALLS, unmatchedGlob } from "./pitfalls.ts";
import type { KindName, Problem } from "./problem.ts";
import { withoutShellName } from "./spellings.ts";
import { endpointProblem } from "./tool-problems.ts";

/** With `isCause`, the line is already known to be why the command failed, so it may name what the command does not. */
type Reader = (line: string, run: ShellRun, isCause: boolean) => Problem | undefined;

const QUOTES = /^['"`‘]|['"`’]$/g;
const MISSING_COMMAND = anyOf(
  [
    /^(?:bundler: )?command not found: (\S+)$/, // zsh
    /^(?:\w+env: )?(\S+): (?:command )?not found$/, // bash, pyenv
    /sh: (?:line )?\d+: (\S+): (?:command )?not found$/, // a shell that another program started
    /Failed to spawn: `(\S+)`/, // uv
    /^(python) was not found|'(\S+)' is not recognized as/, // Windows
    /^env: ['‘]?([^\s'’]+)['’]?: No such file/, // a #! line
    /spawn(?:Sync)? ([\w.-]+) ENOENT/, // Node.js
    /"([\w.-]+)": executable file not found/, // Go, Docker
    /^make\S*: ([\w-]+): No such file/,
  ],
  "i",
);
/** `Missing script: "lint"`, `No rule to make target 'lint'.` or `Command "lint" not found`. */
const MISSING_SCRIPT =
  /(?:Missing script:|Script not found|No rule to make target|no task|Task|contain recipe|find a script named|Command) [`'"]?([\w:.-]+)[`'"]?(?:$|\.| found| not found| does not exist)/;
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|deno|make|just|mise|task|turbo|nx|rake|gradlew?|composer)$/;
const MISSING_PYTHON_MODULE = /No module named '?([\w-]+)/;
/** A package such as `zod` or `@scope/name`, but not a relative path. */
const MISSING_NODE_MODULE = /Cannot find (?:module|package) ['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]/;
const UNKNOWN_COMMAND = anyOf(
  [
    /(?:un(?:known|recognized)|no such|invalid) (?:sub)?command:? ['"`]?([\w:-]+)/, // unknown command "sync"
    /'([\w-]+)' is not a \w+ command/, // git, Docker
    /invalid choice: '([\w-]+)'/, // Python's argparse
  ],
  "i",
);
const UNKNOWN_OPTION = anyOf(
  [
    // "unknown flag: --json" or "illegal option -- P"
    /(?:un(?:known|recognized|expected)|illegal|invalid|no such|bad) (?:shorthand )?(?:option|flag|argument|switch|predicate)s?:? (?:-- )?['"`‘]?(-{0,2}\w[\w-]*)/,
    /flag provided but not defined: (\S+)/, // Go
    /matches parameter name '(\w+)'/, // PowerShell
    /(-\w+): unknown primary/, // BSD find
  ],
  "i",
);
/** The `gh pr diff` of "Usage:  gh pr diff [flags]". */
const USAGE = /^\s*usage: +([a-z][\w.-]*(?: [a-z][\w-]*)*)/im;
/** In order: the first that matches gives the path. */
const MISSING_PATH = [
  /^(?:(?:cd|source|\.): )?no such file or directory: (.+)/, // zsh
  /Cannot find path '(.+)' because/, // PowerShell
  /(?:No such file or directory|no such file or directory, \w+):? ['"](.+?)['"]/, // Python, Node.js
  /^fatal: (?:pathspec|ambiguous argument) '([^']*[./][^']*)'(?<!\.\..*)/, // git, but not a range such as main..HEAD
  // The path comes first: "cat: a.txt: No such file or directory"
  /(?:^|: |can't read |open file |annot (?:change to|\w+) |open |stat |operation on )(['"‘].+?['"’]|[^\s:]+)(?: for reading)?: (?:\[Errno 2\] )?(?:[Nn]o such file or directory|directory not found)/,
  /file or directory not found: (\S+?)(?:::|$)/, // pytest
];
/** Not ssh's "Permission denied (publickey)" or Docker's "permission denied while…", which are about no file. */
const DENIED = /(Permission denied(?! \((?!os)| while)|Operation not permitted|Read-only file system)/i;
/** Quoted text with a slash in it, or a word with one. */
const PATH_IN_MESSAGE = /['"‘`]([^'"’`]*\/[^'"’`]*)['"’`]|(?<=^|\s)([\w.~-]*\/[^\s:]+)/;
/** "gh: Not Found (HTTP 404)". */
const HTTP_STATUS = /^(?:gh|glab|curl|wget): .*?(?:HTTP |error: |ERROR )([45]\d\d)\b/;

/** In order: the first that finds a problem is taken. */
const READERS: Reader[] = [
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

/** The problem that one line of a command's output tells of, if it is of a known kind. */
export function shellProblem(printed: string, run: ShellRun, { isCause }: { isCause: boolean }): Problem | undefined {
  const line = withoutShellName(printed.trim());
  for (const reader of READERS) {
    const problem = reader(line, run, isCause);
    if (problem) return problem;
  }
  return undefined;
}

function pitfall(line: string, { steps, command, text }: ShellRun): Problem | undefined {
  const subject = Object.keys(PITFALLS).find((name) => PITFALLS[name]?.matches(line, command, text));
  if (!subject) return undefined;
  const glob = unmatchedGlob(line, command);
  const name = glob && (subject === "zsh []" ? glob : baseName(glob));
  const step = steps.find(({ args }) => args.some((word) => name && word.includes(name)));
  return { kind: "pitfall", subject, source: step ? commandName(step) : "", detail: name };
}

function missingCommand(line: string, { steps, command }: ShellRun, isCause: boolean): Problem | undefined {
  const named = captured(MISSING_COMMAND, line);
  // Windows says "Python was not found" for both `python` and `python3`.
  const subject = named === "Python" ? (/\bpython3?\b/.exec(command)?.[0] ?? "python") : named;
  if (!subject || /[/\\]/.test(subject)) return undefined;
  const step = steps.find(({ words }) => words[0] === subject) ?? steps.find(({ program }) => program === subject);
  return (step && !isProbe(step)) || isCause ? { kind: "missing-command", subject, source: subject } : undefined;
}

function missingScript(line: string, { steps }: ShellRun): Problem | undefined {
  const subject = captured(MISSING_SCRIPT, line) ?? "";
  const step = steps.find(({ program, args }) => SCRIPT_RUNNER.test(program) && args.includes(subject));
  return step && { kind: "missing-script", subject, source: nameBefore(step, subject) };
}

function missingModule(line: string, { steps }: ShellRun, isCause: boolean): Problem | undefined {
  const pythonModule = captured(MISSING_PYTHON_MODULE, line);
  const subject = pythonModule ?? captured(MISSING_NODE_MODULE, line);
  if (!subject) return undefined;
  // In `python -m pytest`, the module is the step's program.
  const step = steps.find(({ program }) => program === subject);
  const isRunByCommand = step !== undefined && line.endsWith(subject);
  if (!isCause && !isRunByCommand) return undefined;
  const runtime = step ?? steps.find(({ program }) => /^(?:python|pytest|node|bun|tsx)/.test(program)) ?? steps[0];
  const source = runtime ? interpreterOf(runtime) : "";
  return { kind: "missing-module", subject, source, detail: pythonModule ? "No module named" : "Cannot find module" };
}

function unknownCommand(line: string, { steps }: ShellRun): Problem | undefined {
  const subject = captured(UNKNOWN_COMMAND, line) ?? "";
  const step = steps.find((each) => !isSearch(each) && each.args.slice(0, 3).includes(subject));
  return step && { kind: "unknown-command", subject, source: nameBefore(step, subject) };
}

function unknownOption(line: string, { steps, text }: ShellRun): Problem | undefined {
  const name = captured(UNKNOWN_OPTION, line)?.replace(/^-+/, "");
  if (!name) return undefined;
  const usage = captured(USAGE, text.slice(text.indexOf(line))) ?? "";
  const printer = programThatPrinted(line);
  const namedPrograms = [...usage.split(" "), printer];
  const rank = ({ program }: Step): number => (namedPrograms.includes(program) ? 0 : 1);
  for (const step of steps.toSorted((a, b) => rank(a) - rank(b))) {
    const found = findOption(step, name);
    if (!found) continue;
    const { option, argsBefore } = found;
    if (isRewritten(step, usage, steps))
      return { kind: "rewritten", subject: step.program, source: usage, detail: option };
    // A wrapper may have passed the option on to a program among its arguments.
    const source = argsBefore.find((word) => word === printer) ?? commandName({ ...step, args: argsBefore });
    return { kind: "unknown-option", subject: option, source };
  }
  return undefined;
}

/** Finds the option that an error message names without its dashes. */
function findOption({ program, args }: Step, name: string): { option: string; argsBefore: string[] } | undefined {
  const flags = args.map((word) => (/^--?\w/.test(word) ? word.replace(/[=\s].*/s, "") : ""));
  // The message for `grep -rP` names only the `P`.
  const cluster = name.length === 1 ? flags.find((flag) => /^-\w+$/.test(flag) && flag.includes(name)) : undefined;
  const flag = flags.find((each) => each.replace(/^-+/, "") === name) ?? cluster;
  if (!flag) return undefined;
  // The options of `find` are whole words after one dash.
  const option = flag === cluster && program !== "find" ? `-${name}` : flag;
  return { option, argsBefore: args.slice(0, flags.indexOf(flag)) };
}

/** Whether the usage text is that of a program which the command never named, as when a hook or an alias put it in. */
function isRewritten(step: Step, usage: string, steps: readonly Step[]): boolean {
  const [program = "", subcommand] = usage.split(" ");
  const isNamed = steps.some(({ words }) => words.some((word) => baseName(word).startsWith(program)));
  return subcommand !== undefined && !isNamed && !runsCheck(step) && !SCRIPT_RUNNER.test(step.program);
}

function missingPath(line: string, run: ShellRun, isCause: boolean): Problem | undefined {
  const quoted = MISSING_PATH.map((pattern) => captured(pattern, line)).find(Boolean);
  const path = quoted?.replace(QUOTES, "");
  if (!path || path === "." || path.includes("*")) return undefined;
  return pathProblem("missing-path", path, line, run, isCause);
}

function deniedPath(line: string, run: ShellRun, isCause: boolean): Problem | undefined {
  const denial = captured(DENIED, line);
  if (!denial) return undefined;
  // The path is usually just before the denial, as in "cp: /etc/hosts: Permission denied".
  const [before = "", after = ""] = line.split(denial);
  const path = captured(PATH_IN_MESSAGE, before.split(": ").at(-2) ?? "") ?? captured(PATH_IN_MESSAGE, before + after);
  const problem = path ? pathProblem("denied-path", path, line, run, isCause) : undefined;
  return problem && { ...problem, detail: denial.toLowerCase() };
}

function failedRequest(line: string, { steps }: ShellRun): Problem | undefined {
  const status = captured(HTTP_STATUS, line);
  if (!status) return undefined;
  for (const step of steps.filter(({ program }) => line.startsWith(`${program}: `))) {
    // `gh api repos/o/r` takes a path in place of a URL.
    const takesPath = step.args[0] === "api";
    const url = step.args.find((word) => /^https?:/.test(word) || (takesPath && /^\/?[\w.-]+\/\S+$/.test(word)));
    if (url) return endpointProblem(status, url, commandName(step));
  }
  return undefined;
}

/** Finds the step that used `path`, and resolves the path from the folder that this step ran in. */
function pathProblem(
  kind: KindName,
  path: string,
  line: string,
  { steps, command, cwd }: ShellRun,
  isCause: boolean,
): Problem | undefined {
  const name = lastName(path);
  if (line.startsWith("cd: ")) {
    return command.includes(name) ? { kind, subject: resolvePath(cwd, path), source: "cd" } : undefined;
  }
  const sourcing = steps.find(({ preparations }) => preparations.some((each) => each.endsWith(` ${path}`)));
  if (sourcing) return { kind, subject: resolvePath(cwd, ...sourcing.folders, path), source: "source" };
  const naming = steps.filter(({ words }) => words.some((word) => lastName(word) === name));
  const [step] = likeliestSteps(naming.length === 0 && isCause ? steps : naming, line);
  // `ls x || …` only asks whether x is there.
  if (!step || (step.hasFallback && !isCause)) return undefined;
  const folderOption = step.args[0] === "-C" ? step.args.slice(1, 2) : [];
  return { kind, subject: resolvePath(cwd, ...step.folders, ...folderOption, path), source: commandName(step) };
}

/** `baseName` for a path that may end in a slash. */
function lastName(path: string): string {
  return baseName(path.replace(/[\\/]$/, ""));
}

/** What decides where modules are looked for: `uv run pytest`, or the `python3` of `python3 -m pytest`. */
function interpreterOf(step: Step): string {
  return launchWords(step)
    .map(baseName)
    .join(" ")
    .replace(/ (?:-m|manage\.py)\b.*/, "");
}

/** The step's name without `word` and what follows: `npm run` for the `lint` of `npm run lint`. */
function nameBefore(step: Step, word: string): string {
  return commandName({ ...step, args: step.args.slice(0, step.args.indexOf(word)) });
}
