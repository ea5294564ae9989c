// What a call ran or touched, whichever agent made it.
import { posix } from "node:path";
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { memoize } from "../support/memoize.ts";
import { anyOf, captured } from "../support/patterns.ts";

/** One program's run within a command line. */
export interface Step {
  /** Without quotes or redirections. Variables and launchers such as `npx` come first. */
  words: readonly string[];
  /** The program's name without its folder, and the words after it. */
  program: string;
  args: readonly string[];
  /** The folders that `cd` entered before it. */
  folders: readonly string[];
  /** The `source` and `export` commands before it. */
  preparations: readonly string[];
  /** Whether it reads the step before through a pipe. */
  isPiped: boolean;
  /** Whether `||` follows, which shows that its failure was expected. */
  hasFallback: boolean;
}

/** A shell command, and what it printed. */
export interface ShellRun {
  command: string;
  steps: readonly Step[];
  cwd: string;
  text: string;
}

const MAX_COMMAND = 4000;
const SHELL_TOOL =
  /^(?:bash|powershell|shell|(?:run_)?shell_command|local_shell|exec_command|write_stdin|container\.exec)$/;
const PATH_FIELDS = ["file_path", "path", "notebook_path", "dir_path", "absolute_path"];
const SUBJECT_FIELDS = [...PATH_FIELDS, "url", "subagent_type", "skill", "pattern", "query"];
/** The file that a Codex patch names: `*** Update File: src/a.ts`. */
const PATCHED_FILE = /\*\*\* \w+ File: (.+)/;
/** `bash -lc ` or `powershell.exe -NoProfile -Command `, before the command line itself. */
const SHELL_WRAPPER = /^\S*sh(?:\.exe)? (?:-NoProfile )?-(?:l?c|Command) /;
/** `<<'EOF'` up to `EOF`. The second group is the rest of the opening line, which is still part of the command. */
const HERE_DOCUMENT = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n\s*\1\b|$)/g;
const TOKEN = anyOf(
  [
    /\d?>&\d|&?\d?>>?\s*[^\s|;&]+/, // a redirection: 2>&1, >> out.log
    /(?<=^|\s)#.*/, // a comment
    /(?:\$\([^()]*\)|[^\s|&;()'"\\>]|\\.|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?)+/, // a word, with any quotes and $(…) in it
    /&&|\|\||[|;\n&()]/, // a separator
  ],
  "g",
);
const SEPARATOR = /^(?:&&|\|\||[|;\n&()])$/;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"/g;
/** Comments, redirections and the shell's keywords. */
const IGNORED = /^(?:#|\d?>|&>|(?:[{}!]|do|then|else|if|time)$)/;
/** Programs that only start another. */
const LAUNCHER = anyOf([
  /sudo|env|exec|nohup|command(?! -)|xargs(?: -\S+)*|timeout \S+/,
  /npx(?: -y| --yes)?|bunx|uvx|fvm|xcrun|(?:\S*\/)?python3? -m|python3?(?= manage\.py)|php(?= artisan)/,
  /(?:uv|poetry|pipenv|pdm|hatch|pixi|conda) run(?: (?:-n|--with|--extra|--group) \S+| --\S+)*/,
  /(?:bundle|mise|rbenv|asdf|pnpm(?: (?:--filter|-F|-C|--dir) \S+)?) exec(?: --)?/,
  /docker(?:[ -]compose)? exec(?: -[euw] \S+| -\S+)* [^\s-]\S*/,
]);
/** The launchers and variables before a program: the `CI=1 uv run ` of `CI=1 uv run pytest`. */
const BEFORE_PROGRAM = new RegExp(`^(?:(?:${LAUNCHER.source}) (?=\\S)|\\w+=\\S* )*`);
/** Options before a subcommand whose value is the next word, as in `git -C api status`. */
const OPTION_WITH_VALUE = /^(?:-[CFRcn]|--(?:filter|prefix|cwd|dir|context|namespace|profile|repo))$/;
/** Options before a subcommand that are one word, as in `git --no-pager diff`. */
const ONE_WORD_OPTION = /^-.+=|^--no-pager$/;
const SUBCOMMAND = /^[a-z][\w:-]{0,30}$/;
const PREPARATION = /^(?:source|\.|export)$/;
/** Commands that do none of a command line's work. */
const FILLER = /^(?:cd|pushd|set|echo|printf|sleep|true|done|fi|for)$/;
/** Programs whose first plain argument is data, not a subcommand. */
const NO_SUBCOMMANDS =
  /^(?:[ef]?grep|rg|ag|cat|ls|find|fd|sed|awk|head|tail|wc|sort|cut|tr|rm|cp|mv|mkdir|touch|chmod|diff|tree|which|jq|curl|wget|node|python[\d.]*|ruby|(?:ba|z)?sh|pytest|p?kill(?:all)?|open|ssh|sqlite3|psql|tar|du|stat|ps|date|ln|[A-Z]\w+-\w+)$/;
/** Commands whose name has three words, such as `gh pr diff` and `npm run lint`. */
const TWO_SUBCOMMANDS =
  /^(?:(?:gh|glab|aws|az|gcloud) (?!api)|docker compose|go mod|dotnet (?:tool|ef)|git (?:stash|worktree|remote)|(?!vitest)\S+ (?:run|pip)\b)/;
/** How the errors of programs that do not give their own name begin. */
const ERROR_OPENINGS = {
  git: /^(?:fatal: |remote: | ?! \[|CONFLICT \(|The following paths are ignored)/,
  gh: /^(?:[\w ]+: )?GraphQL: /,
};
/** `cat: ` or `/usr/bin/env: `. */
const PROGRAM_PREFIX = /^(?:\S*\/)?([\w.-]+): /;
const READ_ONLY_COMMAND =
  /^(?:ls|cat|head|tail|wc|which|type|command|find|pwd|man|ps|lsof|[ef]?grep|rg|git (?:diff|show)|Get-\w+|.+ (?:ps|ls|list|status|logs?|info))$/;
/** The start of a path that does not depend on the current folder: `/`, `~`, `$HOME` or `C:/`. */
const ROOTED = /^(?:[/~$]|\w:\/)/;

export function toolName(tool: string): string {
  return tool.toLowerCase().replace(/^multiedit$/, "edit");
}

/** The command line of a shell call. Undefined for any other tool. */
export function commandOf({ tool, input }: Call): string | undefined {
  if (!SHELL_TOOL.test(tool.toLowerCase())) return undefined;
  const command = fieldsOf(input).command ?? fieldsOf(input).cmd ?? input;
  if (Array.isArray(command)) return command.join(" ").replace(SHELL_WRAPPER, "");
  return typeof command === "string" ? command : "";
}

/** The command, file, address or name that a call is about. */
export function subjectOf(call: Call): string {
  const { input } = call;
  if (typeof input === "string") return captured(PATCHED_FILE, input) ?? input;
  return commandOf(call) ?? firstText(input, SUBJECT_FIELDS) ?? JSON.stringify(input) ?? "";
}

/** The file or folder that a tool was pointed at. */
export function pathOf({ input }: Call): string | undefined {
  return typeof input === "string" ? captured(PATCHED_FILE, input) : firstText(input, PATH_FIELDS);
}

/** The folder that a call ran in, which a shell call may name itself. */
export function folderOf(call: Call, cwd: string): string {
  const named = commandOf(call) === undefined ? undefined : firstText(call.input, ["workdir", "dir_path"]);
  return resolvePath(cwd, named ?? ".");
}

/** The steps of a command line that do its work. */
export const parseSteps = memoize((command): readonly Step[] => {
  const line = command.replace(HERE_DOCUMENT, "$2").slice(0, MAX_COMMAND).replace(/\\\n/g, " ");
  const steps: Step[] = [];
  let folders: string[] = [];
  let preparations: string[] = [];
  let words: string[] = [];
  let separatorBefore = "";
  for (const token of [...(line.match(TOKEN) ?? []), ";"]) {
    if (!SEPARATOR.test(token)) {
      if (!IGNORED.test(token)) words.push(token.replace(QUOTED, "$1$2"));
      continue;
    }
    const [program = "", ...args] = withoutLaunchers(words);
    const inner = innerCommand(words, program, args);
    if (inner !== undefined) steps.push(...parseSteps(inner));
    else if (program === "cd" && args[0]) folders = [...folders, args[0]];
    else if (PREPARATION.test(program)) preparations = [...preparations, words.join(" ")];
    else if (program && !FILLER.test(program)) {
      steps.push({
        words,
        program: baseName(program),
        args,
        folders,
        preparations,
        isPiped: separatorBefore === "|",
        hasFallback: token === "||",
      });
    }
    separatorBefore = token;
    words = [];
  }
  return steps;
});

function withoutLaunchers(words: readonly string[]): string[] {
  // Spaces inside a word are masked, so that each space in the match ends one word.
  const line = words.map((word) => `${word.replace(/\s/g, "_")} `).join("");
  const launchers = BEFORE_PROGRAM.exec(line)?.[0] ?? "";
  return words.slice(launchers.split(" ").length - 1);
}

/** The command line inside `bash -c '…'` or `NAME=$(…)`. */
function innerCommand(words: readonly string[], program: string, args: readonly string[]): string | undefined {
  if (program === "") return captured(/\$\((.*)\)/s, words.join(" "));
  const [option = "", command = ""] = args;
  return /^(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(option) ? command : undefined;
}

/** The steps of a shell call. None for any other tool. */
export function stepsIn(call: Call): readonly Step[] {
  return parseSteps(commandOf(call) ?? "");
}

/** A step's launchers and program, without variables. `end` is where they stop, if not at its first argument. */
export function launchWords({ words, args }: Step, end = words.length - args.length): string[] {
  return words.slice(0, end).filter((word) => !word.includes("="));
}

/** A step as people name it: `gh pr diff`, `npm run lint`, `cat`. */
export function commandName({ program, args }: Step): string {
  if (NO_SUBCOMMANDS.test(program)) return program;
  const words = withoutLeadingOptions(args);
  const candidates = words.slice(0, TWO_SUBCOMMANDS.test(`${program} ${words[0]}`) ? 2 : 1);
  const end = candidates.findIndex((word) => !SUBCOMMAND.test(word));
  return [program, ...(end < 0 ? candidates : candidates.slice(0, end))].join(" ");
}

function withoutLeadingOptions(args: readonly string[]): readonly string[] {
  const [first = ""] = args;
  if (OPTION_WITH_VALUE.test(first)) return withoutLeadingOptions(args.slice(2));
  return ONE_WORD_OPTION.test(first) ? withoutLeadingOptions(args.slice(1)) : args;
}

/** The `gh` of `gh pr diff`. */
export function firstWord(name: string): string {
  return name.split(" ", 1)[0] ?? "";
}

/** The `diff` of `gh pr diff`. */
export function lastWord(name: string): string {
  return name.replace(/.* /, "");
}

export function isReadOnly(step: Step): boolean {
  return READ_ONLY_COMMAND.test(commandName(step)) || step.args.some((word) => /^--(?:help|version|list)$/.test(word));
}

/** The program that printed an error line. Most programs start such a line with their own name. */
export function programThatPrinted(line: string): string | undefined {
  const known = Object.entries(ERROR_OPENINGS).find(([, opening]) => opening.test(line));
  return known?.[0] ?? captured(PROGRAM_PREFIX, line);
}

/** The steps that `line` most likely came from, in their order. `after` is the output that follows the line. */
export function likeliestSteps(steps: readonly Step[], line: string, after = ""): Step[] {
  if (steps.length < 2) return [...steps];
  const wordsInLine = wordsIn(line);
  const wordsAfter = wordsIn(after);
  const printer = programThatPrinted(line);
  const scores = steps.map((step) => {
    const { program, args, isPiped } = step;
    const named = [program, ...args].filter((word) => word.length > 1 && wordsInLine.has(word.replace(/=.*/, "")));
    let score = 4 * named.length;
    if (program === printer) score += 16;
    if (wordsAfter.has(lastWord(commandName(step)))) score += 2;
    if (!isPiped && !isReadOnly(step)) score += 1;
    return score;
  });
  const best = Math.max(...scores);
  return steps.filter((_, index) => scores[index] === best);
}

function wordsIn(output: string): Set<string> {
  return new Set(output.split(/[\s'"`‘’,()=]+|[:.](?=\s|$)/));
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** Joins paths from any system, with forward slashes. It never looks at this machine, since a log may be another's. */
export function resolvePath(...parts: readonly string[]): string {
  // A backslash before a space or a bracket is the shell's escape. Any other is Windows' separator.
  const slashed = parts.map((part) => part.replace(/\\(?![ ()])/g, "/").replaceAll("\\", ""));
  const start = slashed.findLastIndex((part) => ROOTED.test(part));
  return posix.join(...slashed.slice(Math.max(start, 0))).replace(/(?<=.)\/$/, "");
}

function firstText(input: unknown, names: readonly string[]): string | undefined {
  return names.map((name) => fieldsOf(input)[name]).find((value): value is string => typeof value === "string");
}
