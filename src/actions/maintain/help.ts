import { Optional, Object as Params } from "sinclair-typebox";
import { rulesOf, text } from "../../grammar/field.ts";
import { findForm } from "../../grammar/parse.ts";
import { splitWords } from "../../grammar/split.ts";
import { nameOf, optionsOf, schemaOf, slotsOf, usageOf, wordsOf } from "../../grammar/syntax.ts";
import { type Help, type HelpEntry, helpView } from "../../views/help.ts";
import { type Action, defineAction } from "../action.ts";

/** What follows each command's own words in its examples. */
const EXAMPLES: Record<string, string[]> = {
  record: ['"pnpm is missing" minutes=10 workaround="Use npx pnpm"'],
  amend: ["3f2a9c1d severity=high", "3f2a9c1d clear=evidence,minutes"],
  top: ["20 project=. since=2w", "by=recent state=all"],
  show: ["k3f9xq"],
  search: ["docker socket state=new"],
  outcomes: ["resolved project=."],
  scan: ["project=. since=30d", "../session-logs 30"],
  inbox: ["project=.", "../session-logs"],
  ack: ["k3f9xq m7d2rt"],
  dismiss: ['k3f9xq note="Only on the old runner"'],
  resolve: ["k3f9xq ref=4be21c0"],
  title: ["k3f9xq pnpm is missing from the image"],
  "workaround approve": ["k3f9xq Use npx pnpm, not pnpm.", "b14dfdbc from=b14dfdbc"],
  "curate merge": ["m7d2rt k3f9xq"],
  draft: ["github_issue k3f9xq"],
  export: ["html out=vents.html"],
  import: ["VENT.md"],
};

/** `mcp` is not an action, since the command line starts the server itself. */
const MCP: HelpEntry = {
  name: "mcp",
  usage: "mcp",
  about: "Serve the tool to another agent over stdio; setup arranges this for you",
  section: "Maintain",
  fields: [],
  examples: [],
};

/** The table is handed in, since it holds this action too. */
export function helpFor(table: () => readonly Action[]): Action {
  return defineAction({
    usage: "help [topic…]",
    about: "The everyday commands, all of them, or one in full",
    section: "Maintain",
    role: "reporter",
    interfaces: ["slash", "cli"],
    worksPastLimit: true,
    params: Params({ topic: Optional(text("command", { expects: 'a command, or "all"' })) }),
    run({ topic = "" }, { via }): Help {
      const isCli = via === "cli";
      const actions = table().filter(({ interfaces }) => interfaces?.includes(via) ?? true);
      const typed = topic.toLowerCase();
      if (typed === "" || typed === "all") {
        return { commands: [...actions.map(entryOf), ...(isCli ? [MCP] : [])], form: typed || "everyday", isCli };
      }
      if (typed === MCP.name) return { commands: [MCP], form: "full", isCli };
      const family = actions.filter((action) => wordsOf(action)[0] === typed || nameOf(action) === typed);
      const asked = family.length > 0 ? family : [findForm(table(), splitWords(topic), { hasHelp: true }).action];
      return { commands: asked.map(entryOf), form: "full", isCli };
    },
    view: helpView,
  });
}

function entryOf(action: Action): HelpEntry {
  const name = wordsOf(action).join(" ");
  const fields = [...slotsOf(action).map(({ field }) => field), ...optionsOf(action)];
  return {
    name,
    usage: usageOf(action),
    about: action.about,
    section: action.section,
    fields: fields.map((field) => rulesOf(schemaOf(action, field))).map(({ title, expects }) => ({ title, expects })),
    examples: (EXAMPLES[name] ?? []).map((words) => `${name} ${words}`),
  };
}
