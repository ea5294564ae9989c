import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf } from "../grammar/field.ts";
import { proposeJoins } from "../recurrence/regrouping.ts";
import { regroupView } from "../views/regroup.ts";
import { defineAction } from "./action.ts";
import { filters } from "./shared/params.ts";
import { readSelection } from "./shared/scope.ts";
import { writeJoins } from "./shared/write-joins.ts";

export const regroup = defineAction({
  usage: "regroup [mode]",
  about: "Propose merges over the whole store; apply writes the confident ones",
  section: "Decide",
  role: "agent",
  params: Params({ mode: Optional(oneOf("mode", ["apply"])), ...filters }),
  async run({ mode, ...filters }, context) {
    const proposal = await readSelection(filters, context, async ({ ledger, groups, scope }) => ({
      ...(await proposeJoins(ledger, groups)),
      scope,
    }));
    const applied = mode === "apply";
    return { ...proposal, merges: applied ? await writeJoins(proposal.merges, context) : proposal.merges, applied };
  },
  view: regroupView,
});
