// What a call asked for, whichever agent made it.
import type { Call } from "../agents/log-format.ts";
import { memoize } from "../support/memoize.ts";

const MAX_COMMAND = 2000;
const SHELL_TOOL = /^(?:bash|powershell|shell|shell_command|local_shell|exec_command|write_stdin|container\.exec)$/;
const SUBJECT_FIELDS = ["file_path", "path", "notebook_path", "url", "subagent_type", "skill", "pattern", "query"];
/** Whatever stands before the program of a step: variables, keywords and programs that only start another. */
const LEAD_IN =
  /^(?:[\s({!]+|\w+=\S*|(?:sudo|env|time|exec|do|then|if|npx|bunx|xargs|(?:ba|z)?sh -l?c|timeout \S+|(?:uv|poetry) run|(?:bundle|pnpm) exec|python3? -m)\s+['"]?)*/;
const SETUP = /^(?:cd|pushd|export|set|source|\.|echo|printf|sleep|true|done|fi|for|#.*)$/;

export function toolName(tool: string): string {
  return tool.toLowerCase().replace(/^multiedit$/, "edit");
}

/** The command line of a shell call. Undefined for any other tool. */
export function commandOf({ tool, input }: Call): string | undefined {
  if (!SHELL_TOOL.test(tool.toLowerCase())) return undefined;
  const command = field(input, "command") ?? field(input, "cmd") ?? input;
  if (Array.isArray(command)) return command.join(" ").replace(/^\S*sh -l?c /, "");
  return typeof command === "string" ? command : "";
}

/** The command, file, address or name that a call is about. */
export function subjectOf(call: Call): string {
  const { input } = call;
  if (typeof input === "string") return /^\*\*\* \w+ File: (.+)/m.exec(input)?.[1] ?? input;
  const named = SUBJECT_FIELDS.map((name) => field(input, name)).find((value) => typeof value === "string");
  return commandOf(call) ?? named ?? JSON.stringify(input) ?? "";
}

/** The steps of a command line that do its work, each as words, its program's bare name first. */
export const stepsOf = memoize((command): readonly (readonly string[])[] =>
  command
    .slice(0, MAX_COMMAND)
    .replace(/<<[\s\S]*|\\\n/g, " ")
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[|;&\n]/g, " "))
    .split(/&&|[|;\n]/)
    .map((step) => step.replace(LEAD_IN, "").trim().split(/\s+/))
    .map((words) => words.with(0, baseName(words[0] ?? "")))
    .filter((words) => words[0] && !SETUP.test(words[0])),
);

/** The program that `message` most likely came from: the one given the flag it quotes, else the first. */
export function mainProgram(command: string, message = ""): string | undefined {
  const steps = stepsOf(command);
  const flag = /--[\w-]+/.exec(message)?.[0];
  return (steps.find((words) => words.some((word) => flag && word.startsWith(flag))) ?? steps[0])?.[0];
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

function field(input: unknown, name: string): unknown {
  return (input as Record<string, unknown> | null | undefined)?.[name];
}
