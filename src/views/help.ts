import { BOUNDARY } from "../model/vocabulary.ts";
import { unique } from "../support/collections.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";

export interface HelpEntry {
  usage: string;
  about: string;
  section: string;
  fields: { title: string; expects: string }[];
}

const USAGE_WIDTH = 46;
const CLI_NOTES = [
  "agent-vent mcp serves the tool to other agents over stdio.",
  "--name value equals name=value. --json prints the result as JSON. Exit codes: 0 done, 1 failed, 2 bad usage.",
];

export function helpView(
  { commands, isOverview, isCli }: { commands: HelpEntry[]; isOverview: boolean; isCli: boolean },
  style: Style,
): string {
  const { paint, command } = style;
  if (!isOverview) return commands.map((entry) => inFull(entry, style)).join("\n\n");
  const row = ({ usage, about }: HelpEntry): string =>
    `  ${usage.length > USAGE_WIDTH ? `${usage}\n${" ".repeat(USAGE_WIDTH + 2)}` : usage.padEnd(USAGE_WIDTH)}  ${paint("dim", about)}`;
  return lines(
    `${paint("bold", command("<command>"))}  Record friction, see what costs most, and hand agents the way round.`,
    unique(commands.map(({ section }) => section)).flatMap((section) => [
      "",
      paint("bold", section),
      ...commands.filter((entry) => entry.section === section).map(row),
    ]),
    "",
    "Filters: category= tool= package= tag= project= since=. The start of a key or an id stands for the whole.",
    isCli && CLI_NOTES,
    paint("dim", BOUNDARY),
  );
}

function inFull({ usage, about, fields }: HelpEntry, { paint, command }: Style): string {
  return lines(
    paint("bold", `${command()} ${usage}`),
    about,
    fields.map(({ title, expects }) => `  ${paint("accent", title.padEnd(12))}  ${expects}`),
  );
}
