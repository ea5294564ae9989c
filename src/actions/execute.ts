import type { Static, TObject } from "sinclair-typebox";
import { commandPrinter, personCommandPrinter } from "../grammar/commands.ts";
import { readingOf } from "../grammar/field.ts";
import { nameOf, type Request, schemaOf, wordsOf } from "../grammar/syntax.ts";
import { validated } from "../grammar/validate.ts";
import { SOURCES } from "../membrane/vocabulary.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import { explained } from "../store/files.ts";
import { withoutUndefined } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { type Look, PLAIN, type Style } from "../views/style.ts";
import { skippedLinesNote } from "../views/upkeep.ts";
import { type Action, type Caller, ROLES } from "./action.ts";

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

  const faults = Object.values(store.logs).flatMap(({ contents }) => Object.values<number>(contents.faults));
  const skippedLines = faults.reduce((sum, count) => sum + count, 0);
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

export function isAllowed(action: Action, { role, door }: Pick<Caller, "role" | "door">): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(action.role) && (action.doors?.includes(door) ?? true);
}

export function assertAllowed({ action, params }: Request<Action>, caller: Pick<Caller, "role" | "door">): void {
  const words = wordsOf(action);
  const option = Object.keys(params).find((field) => readingOf(schemaOf(action, field)).isForPeople);
  if (isAllowed(action, caller) && (caller.role === "person" || !option)) return;
  const name = `"${isAllowed(action, caller) ? `${option}=` : words.join(" ")}"`;
  const ask = personCommandPrinter(action.doors?.includes("slash") === false ? "cli" : caller.door)(...words);
  if (action.doors?.includes(caller.door) === false) throw new VentError("refused", `${name} is typed as: ${ask}`);
  if (caller.role === "reporter" && action.role === "agent") {
    throw new VentError("refused", `A reporter cannot use ${name}. A person can allow it with "agent-vent grant".`);
  }
  const why = caller.door === "cli" ? " (AI_AGENT, PI_SESSION_ID or CLAUDECODE is set)" : "";
  throw new VentError("refused", `${name} is for people, not agents${why}. Ask the user to run: ${ask}`);
}
