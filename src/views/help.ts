import { BOUNDARY } from "../model/vocabulary.ts";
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
}

const CLI_NOTES = [
  "--name value equals name=value. --json prints the result as JSON. Exit codes: 0 done, 1 failed, 2 bad usage.",
  "To serve the tool to other agents over stdio, run agent-vent mcp.",
];

export function helpView(
  { commands, isOverview, isCli }: { commands: HelpEntry[]; isOverview: boolean; isCli: boolean },
  style: Style,
): string {
  const { paint, command } = style;
  if (!isOverview) return commands.map((entry) => inFull(entry, style)).join("\n\n");
  const width = Math.max(...commands.map(({ name }) => name.length));
  const row = ({ name, about }: HelpEntry): string => `  ${paint("accent", name.padEnd(width))}  ${about}`;
  return lines(
    paint("bold", command("<command>")),
    "Find what trips coding agents up, and tell them the way round.",
    `New here? Run ${paint("bold", command("inbox"))}.`,
    unique(commands.map(({ section }) => section)).flatMap((section) => [
      "",
      paint("bold", section),
      ...commands.filter((entry) => entry.section === section).map(row),
    ]),
    "",
    `For a command's words and options, run ${command("help", "<command>")}.`,
    "Filters: category= tool= package= tag= project= since=. The start of a key or a vent's id stands for the whole.",
    isCli && CLI_NOTES,
    paint("dim", BOUNDARY),
  );
}

function inFull({ usage, about, fields }: HelpEntry, { paint, command }: Style): string {
  const width = Math.max(...fields.map(({ title }) => title.length));
  return lines(
    `Usage: ${paint("bold", `${command()} ${usage}`)}`,
    about,
    fields.map(({ title, expects }) => `  ${paint("accent", title.padEnd(width))}  ${expects}`),
  );
}
