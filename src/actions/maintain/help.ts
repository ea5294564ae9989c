import { Optional, Object as Params } from "sinclair-typebox";
import { rulesOf, text } from "../../grammar/field.ts";
import { findForm } from "../../grammar/parse.ts";
import { splitWords } from "../../grammar/split.ts";
import { nameOf, optionsOf, schemaOf, slotsOf, usageOf, wordsOf } from "../../grammar/syntax.ts";
import { type HelpEntry, helpView } from "../../views/help.ts";
import { type Action, defineAction } from "../action.ts";

/** The table is handed in, since it holds this action too. */
export function helpFor(table: () => readonly Action[]): Action {
  return defineAction({
    usage: "help [topic…]",
    about: "This list, or one command in full",
    section: "Maintain",
    role: "reporter",
    interfaces: ["slash", "cli"],
    worksPastLimit: true,
    params: Params({ topic: Optional(text("command")) }),
    run({ topic }, { via }) {
      const actions = table().filter(({ interfaces }) => interfaces?.includes(via) ?? true);
      const first = topic?.toLowerCase().split(" ")[0];
      const asked = actions.filter((action) => !first || wordsOf(action)[0] === first || nameOf(action) === first);
      const shown = asked.length > 0 ? asked : [findForm(table(), splitWords(topic ?? "")).action];
      return { commands: shown.map(entryOf), isOverview: !topic, isCli: via === "cli" };
    },
    view: helpView,
  });
}

function entryOf(action: Action): HelpEntry {
  const fields = [...slotsOf(action).map(({ field }) => field), ...optionsOf(action)];
  const rules = fields.map((field) => rulesOf(schemaOf(action, field)));
  return {
    name: wordsOf(action).join(" "),
    usage: usageOf(action),
    about: action.about,
    section: action.section,
    fields: rules.map(({ title, expects }) => ({ title, expects })),
  };
}
