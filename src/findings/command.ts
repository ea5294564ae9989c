// What a call ran or touched, whichever agent made it.
import { posix } from "node:path";
import type { Call } from "../agents/log-format.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { memoize } from "../support/memoize.ts";

/** One program's run within a command line. */
export interface Step {
  /** Without quotes or redirections. Variables and launchers such as `npx` come first. */
  words: readonly string[];
  /** Its bare name, and the words after it. */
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
const HERE_DOCUMENT = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n\s*\1\b|$)/g;
const TOKEN =
  /\d?>&\d|&?\d?>>?\s*[^\s|;&]+|(?<=^|\s)#.*|(?:\$\([^()]*\)|[^\s|&;()'"\\>]|\\.|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?)+|&&|\|\||[|;\n&()]/g;
const SEPARATOR = /^(?:&&|\|\||[|;\n&()])$/;
const IGNORED = /^(?:#|\d?>|&>|(?:[{}!]|do|then|else|if|time)$)/;
/** Variables, and programs that only start another. */
const LAUNCHERS = [
  /sudo|env|exec|nohup|command(?! -)|xargs(?: -\S+)*|timeout \S+/,
  /npx(?: -y| --yes)?|bunx|uvx|fvm|xcrun|(?:\S*\/)?python3? -m|python3?(?= manage\.py)|php(?= artisan)/,
  /(?:uv|poetry|pipenv|pdm|hatch|pixi|conda) run(?: (?:-n|--with|--extra|--group) \S+| --\S+)*/,
  /(?:bundle|mise|rbenv|asdf|pnpm(?: (?:--filter|-F|-C|--dir) \S+)?) exec(?: --)?/,
  /docker(?:[ -]compose)? exec(?: -[euw] \S+| -\S+)* [^\s-]\S*/,
];
const LAUNCHER = new RegExp(`^(?:(?:${LAUNCHERS.map(({ source }) => source).join("|")}) (?=\\S)|\\w+=\\S* )*`);
/** Options that stand before a subcommand and take a value. */
const LEADING_OPTION = /^(?:-[CFRcn]|--(?:filter|prefix|cwd|dir|context|namespace|profile|repo))$/;
const PREPARATION = /^(?:source|\.|export)$/;
const SETUP = /^(?:cd|pushd|set|echo|printf|sleep|true|done|fi|for)$/;
/** Programs whose first plain argument is data, not a subcommand. */
const NO_SUBCOMMANDS =
  /^(?:[ef]?grep|rg|ag|cat|ls|find|fd|sed|awk|head|tail|wc|sort|cut|tr|rm|cp|mv|mkdir|touch|chmod|diff|tree|which|jq|curl|wget|node|python[\d.]*|ruby|(?:ba|z)?sh|pytest|p?kill(?:all)?|open|ssh|sqlite3|psql|tar|du|stat|ps|date|ln|[A-Z]\w+-\w+)$/;
const TWO_SUBCOMMANDS =
  /^(?:(?:gh|glab|aws|az|gcloud) (?!api)|docker compose|go mod|dotnet (?:tool|ef)|git (?:stash|worktree|remote)|(?!vitest)\S+ (?:run|pip)\b)/;
/** Openings that only one program's complaints have. */
const SPEAKERS = {
  git: /^(?:fatal: |remote: | ?! \[|CONFLICT \(|The following paths are ignored)/,
  gh: /^(?:[\w ]+: )?GraphQL: /,
};
/** Programs that only look around. */
const LOOKER =
  /^(?:ls|cat|head|tail|wc|which|type|command|find|pwd|man|ps|lsof|[ef]?grep|rg|git (?:diff|show)|Get-\w+|.+ (?:ps|ls|list|status|logs?|info))$/;

export function toolName(tool: string): string {
  return tool.toLowerCase().replace(/^multiedit$/, "edit");
}

/** The command line of a shell call. Undefined for any other tool. */
export function commandOf({ tool, input }: Call): string | undefined {
  if (!SHELL_TOOL.test(tool.toLowerCase())) return undefined;
  const command = fieldsOf(input).command ?? fieldsOf(input).cmd ?? input;
  if (Array.isArray(command))
    return command.join(" ").replace(/^\S*sh(?:\.exe)? (?:-NoProfile )?-(?:l?c|Command) /, "");
  return typeof command === "string" ? command : "";
}

/** The command, file, address or name that a call is about. */
export function subjectOf(call: Call): string {
  const { input } = call;
  if (typeof input === "string") return /\*\*\* \w+ File: (.+)/.exec(input)?.[1] ?? input;
  return commandOf(call) ?? firstText(input, SUBJECT_FIELDS) ?? JSON.stringify(input) ?? "";
}

/** The file or folder that a tool was pointed at. */
export function pathOf({ input }: Call): string | undefined {
  return typeof input === "string" ? /\*\*\* \w+ File: (.+)/.exec(input)?.[1] : firstText(input, PATH_FIELDS);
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
  let before = "";
  for (const token of [...(line.match(TOKEN) ?? []), ";"]) {
    if (!SEPARATOR.test(token)) {
      if (!IGNORED.test(token)) words.push(token.replace(/'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"/g, "$1$2"));
      continue;
    }
    const launcher = LAUNCHER.exec(`${words.map((word) => word.replace(/\s/g, "_")).join(" ")} `)?.[0] ?? "";
    const [program = "", ...args] = words.slice(launcher.split(" ").length - 1);
    const substituted = program === "" ? /\$\((.*)\)/s.exec(words.join(" "))?.[1] : undefined;
    if (/^(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(args[0] ?? "")) steps.push(...parseSteps(args[1] ?? ""));
    else if (substituted) steps.push(...parseSteps(substituted));
    else if (program === "cd" && args[0]) folders = [...folders, args[0]];
    else if (PREPARATION.test(program)) preparations = [...preparations, words.join(" ")];
    else if (program && !SETUP.test(program)) {
      steps.push({
        words,
        program: baseName(program),
        args,
        folders,
        preparations,
        isPiped: before === "|",
        hasFallback: token === "||",
      });
    }
    before = token;
    words = [];
  }
  return steps;
});

/** A step as people name it: `gh pr diff`, `npm run lint`, `cat`. */
export function commandName({ program, args }: Step): string {
  if (NO_SUBCOMMANDS.test(program)) return program;
  let words = args;
  while (/^-.+=|^--no-pager$/.test(words[0] ?? "") || LEADING_OPTION.test(words[0] ?? ""))
    words = words.slice(LEADING_OPTION.test(words[0] ?? "") ? 2 : 1);
  const depth = TWO_SUBCOMMANDS.test(`${program} ${words[0]}`) ? 2 : 1;
  const end = words.findIndex((word) => !/^[a-z][\w:-]{0,30}$/.test(word));
  return [program, ...words.slice(0, Math.min(depth, end < 0 ? depth : end))].join(" ");
}

export function onlyLooks(step: Step): boolean {
  return LOOKER.test(commandName(step)) || step.args.some((word) => /^--(?:help|version|list)$/.test(word));
}

/** The program that wrote a line. By custom it puts its own name before a complaint. */
export function speakerOf(line: string): string | undefined {
  return (
    Object.entries(SPEAKERS).find(([, opening]) => opening.test(line))?.[0] ?? /^(?:\S*\/)?([\w.-]+): /.exec(line)?.[1]
  );
}

/** The steps that `line` most likely came from, in their order. `after` is the output that follows the line. */
export function likeliestSteps(steps: readonly Step[], line: string, after = ""): Step[] {
  if (steps.length < 2) return [...steps];
  const [said, saidAfter] = [line, after].map((text) => new Set(text.split(/[\s'"`‘’,()=]+|[:.](?=\s|$)/)));
  const speaker = speakerOf(line);
  const scores = steps.map((step) => {
    const { program, args, isPiped } = step;
    const named = [program, ...args].filter((word) => word.length > 1 && said?.has(word.replace(/=.*/, "")));
    const isNamedAfter = saidAfter?.has(commandName(step).replace(/.* /, ""));
    const works = !isPiped && !onlyLooks(step);
    return 16 * Number(program === speaker) + 4 * named.length + 2 * Number(isNamedAfter) + Number(works);
  });
  return steps.filter((_, index) => scores[index] === Math.max(...scores));
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** Joins paths from any system, with forward slashes. It never looks at this machine, since a log may be another's. */
export function resolvePath(...parts: readonly string[]): string {
  const slashed = parts.map((part) => part.replace(/\\(?![ ()])/g, "/").replaceAll("\\", ""));
  const start = slashed.findLastIndex((part) => /^(?:[/~$]|\w:\/)/.test(part));
  return posix.join(...slashed.slice(Math.max(start, 0))).replace(/(?<=.)\/$/, "");
}

function firstText(input: unknown, names: readonly string[]): string | undefined {
  return names.map((name) => fieldsOf(input)[name]).find((value): value is string => typeof value === "string");
}
