import { ANY_TEXT } from "../grammar/field.ts";
import { unique } from "../support/collections.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";

export interface HelpEntry {
  /** Its own words, such as "review show". */
  name: string;
  usage: string;
  about: string;
  section: string;
  fields: { title: string; expects: string }[];
  examples: string[];
}

export interface Help {
  commands: HelpEntry[];
  form: "everyday" | "all" | "full";
  isCli: boolean;
}

/** In the order in which a newcomer needs them, and in words that assume nothing. */
const EVERYDAY = {
  inbox: "Start here: go through the problems with single keys",
  scan: "List what keeps failing in your agents' logs",
  top: "List what agents and people recorded, costliest first",
  show: "Show one problem in full, by its id",
  "workaround approve": "Tell later agents the way round a problem",
  resolve: "Close a problem as fixed",
  dismiss: "Close a problem as not worth acting on",
  outcomes: "See whether your fixes have held",
  record: "Record a problem yourself",
  setup: "Connect Claude Code, Codex and other agents",
};

export function helpView({ commands, form, isCli }: Help, style: Style): string {
  const { paint, command } = style;
  if (form === "full") return commands.map((entry) => inFull(entry, style)).join("\n\n");
  return lines(
    "Find what trips coding agents up, and tell them the way round.",
    "",
    `Usage: ${paint("bold", command("<command>"))}`,
    form === "all" ? allCommands(commands, isCli, style) : everydayCommands(commands, style),
    "",
    described(
      [
        ...(form === "all" ? [] : [[command("help", "all"), "Every command"] as const]),
        [command("help", "<command>"), "Its options, with examples"],
      ],
      style,
    ).map((line) => line.trimStart()),
  );
}

function everydayCommands(commands: readonly HelpEntry[], style: Style): string[] {
  const firstWords = unique(commands.map(({ name }) => name.split(" ")[0] as string));
  const others = firstWords.filter((word) => word !== "help" && !Object.hasOwn(EVERYDAY, word));
  return ["", ...described(Object.entries(EVERYDAY), style), "", style.paint("dim", `Also: ${others.join(", ")}.`)];
}

function allCommands(commands: readonly HelpEntry[], isCli: boolean, style: Style): string[] {
  const rows = described(
    commands.map(({ name, about }) => [name, about]),
    style,
  );
  return [
    ...unique(commands.map(({ section }) => section)).flatMap((section) => [
      "",
      style.paint("bold", section),
      ...rows.filter((_, at) => commands[at]?.section === section),
    ]),
    "",
    "Lists take the filters category= tool= package= tag= project= since=.",
    ...(isCli ? ["--name value is the same as name=value. --json prints the result as JSON."] : []),
  ];
}

function inFull({ usage, about, fields, examples }: HelpEntry, style: Style): string {
  const { paint, command } = style;
  // What the usage line says in full is not said again.
  const texts = fields.filter(({ title, expects }) => expects === ANY_TEXT && !usage.includes(title));
  const explained = fields.filter(({ expects }) => expects !== ANY_TEXT && !usage.includes(`[${expects}]`));
  return lines(
    `Usage: ${paint("bold", `${command()} ${usage}`)}`,
    `${about}.`,
    explained.length > 0 && [
      "",
      ...described(
        explained.map(({ title, expects }) => [title, expects]),
        style,
      ),
    ],
    texts.length > 0 && `  Free text: ${texts.map(({ title }) => paint("accent", title)).join(", ")}`,
    examples.length > 0 && ["", "For example:", ...examples.map((words) => `  ${command()} ${words}`)],
  );
}

function described(rows: readonly (readonly [name: string, about: string])[], { paint }: Style): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, about]) => `  ${paint("accent", name.padEnd(width))}  ${about}`);
}
