import type { Static, TObject } from "sinclair-typebox";
import { commandPrinter, personCommandPrinter } from "../grammar/commands.ts";
import { nameOf, type Request } from "../grammar/syntax.ts";
import { validated } from "../grammar/validate.ts";
import { SOURCES } from "../membrane/vocabulary.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { explained } from "../store/files.ts";
import { withoutUndefined } from "../support/collections.ts";
import { type Look, PLAIN, type Style } from "../views/style.ts";
import { skippedLinesNote } from "../views/upkeep.ts";
import { assertAllowed } from "./access.ts";
import type { Action, Caller } from "./action.ts";

export interface Outcome<Details extends object = object> {
  details: Details & { action: string };
  hasFailed: boolean;
  text(look?: Look): string;
}

/** The one way in for every door. */
export async function execute(request: Request<Action>, caller: Caller, keeper: Keeper): Promise<Outcome> {
  const { action, params } = request;
  const { store } = keeper;
  assertAllowed(request, caller);
  const command = commandPrinter(caller.door);
  const source = SOURCES[caller.door === "cli" && caller.role !== "person" ? "agentInShell" : caller.door];
  try {
    if (!action.worksPastLimit) store.assertRoom();
  } catch (error) {
    throw explained(error, store.paths.storeDir);
  }
  const result = await action.run(params, { ...caller, keeper, command, source });

  const skippedLines = Object.values(store.logs).reduce((sum: number, { contents }) => sum + contents.skippedCount, 0);
  const { malformed } = store.logs.vents.contents.faults;
  const aboutStore = { storePath: store.paths.storePath, malformedLines: malformed, skippedLines };
  return {
    details: { action: nameOf(action), ...(caller.role !== "reporter" && aboutStore), ...result },
    hasFailed: action.hasFailed?.(result) ?? false,
    text(look = PLAIN) {
      const style: Style = { ...look, now: Date.now(), command, personCommand: personCommandPrinter(caller.door) };
      const text = action.view(result, style);
      return skippedLines === 0 || action.isVerbatim ? text : `${text}\n${skippedLinesNote(skippedLines, style)}`;
    },
  };
}

/** `execute` for code that names its action, with types kept. */
export function call<Params extends TObject, Details extends object>(
  action: Action<Params, Details>,
  params: Static<Params>,
  caller: Caller,
  keeper: Keeper,
): Promise<Outcome<Details>> {
  return execute(validated(action as Action, withoutUndefined(params)), caller, keeper) as Promise<Outcome<Details>>;
}
