// Who may call what.
import { personCommandPrinter } from "../grammar/commands.ts";
import { readingOf } from "../grammar/field.ts";
import { type Request, schemaOf, wordsOf } from "../grammar/syntax.ts";
import { VentError } from "../support/errors.ts";
import { type Action, type Caller, ROLES } from "./action.ts";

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
