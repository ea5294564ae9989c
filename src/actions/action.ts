// What an action is, what it is given, and who may call it.
import type { Static, TObject } from "sinclair-typebox";
import { agentInShell } from "../agents/table.ts";
import type { Finding } from "../findings/finding.ts";
import { type CommandPrinter, type Interface, personCommandPrinter } from "../grammar/commands.ts";
import { rulesOf } from "../grammar/field.ts";
import { type Request, type Syntax, schemaOf, wordsOf } from "../grammar/syntax.ts";
import type { Database } from "../ledger/database.ts";
import { VentError } from "../support/errors.ts";
import type { Style } from "../views/style.ts";

/** Each role may do all that the ones before it may. */
export const ROLES = ["reporter", "agent", "person"] as const;
export type Role = (typeof ROLES)[number];

/** Who is calling, and what their interface can do for an action. */
export interface Caller {
  via: Interface;
  role: Role;
  cwd: string;
  env: NodeJS.ProcessEnv;
  session?: string;
  sessionFile?: string;
  agent?: string;
  model?: string;
  signal?: AbortSignal;
  /** The script that runs `agent-vent`. */
  cliPath?: string;
  /** Given only when a person is there to answer. */
  confirm?(question: string): Promise<boolean>;
  progress?(status: string): void;
  /** Findings that the caller already has, so that an action on one of them need not read the logs. */
  knownFindings?: readonly Finding[];
  /** The signatures of this session's recent failures that a vent is about. */
  signaturesFor?(text: string, tool?: string): string[];
}

export interface Context extends Caller {
  db: Database;
  /** Stored with each line that the call writes. */
  source: string;
  command: CommandPrinter;
}

/** The part of a context that is needed to read the store and the logs. */
export type Reader = Pick<Context, "db" | "cwd" | "env">;

export interface Action<Params extends TObject = TObject, Details extends object = object> extends Syntax {
  params: Params;
  about: string;
  section: "Record" | "Look" | "Decide" | "Share" | "Maintain";
  /** The least role that may call it. */
  role: Role;
  /** Every interface, unless given. */
  interfaces?: readonly Interface[];
  /** It runs even when the store is over its size limit, because it can shrink the store or does not read it. */
  worksPastLimit?: boolean;
  /** Its text is a document: it is never wrapped, and nothing is added to it. */
  isVerbatim?: boolean;
  /** The note on the store's skipped lines is left off its text. */
  omitsSkippedLines?: boolean;
  run(params: Static<Params>, context: Context): Details | Promise<Details>;
  view(details: NoInfer<Details>, style: Style): string;
  /** The call ran, but what it found should fail a script. */
  hasFailed?(details: NoInfer<Details>): boolean;
}

export function defineAction<Params extends TObject, Details extends object>(
  action: Action<Params, Details>,
): Action<Params, Details> {
  return action;
}

export function isAllowed(action: Action, { role, via }: Pick<Caller, "role" | "via">): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(action.role) && (action.interfaces?.includes(via) ?? true);
}

export function assertAllowed(
  { action, params }: Request<Action>,
  caller: Pick<Caller, "role" | "via"> & Partial<Caller>,
): void {
  const words = wordsOf(action);
  const name = words.join(" ");
  if (action.interfaces?.includes(caller.via) === false) {
    throw new VentError("refused", `"${name}" is typed as: ${personCommandFor(action, caller.via)}`);
  }
  if (caller.role === "reporter" && action.role === "agent") {
    throw new VentError("refused", `A reporter cannot use "${name}". A person can allow it with "agent-vent grant".`);
  }
  if (!isAllowed(action, caller)) throw forPeopleOnly(name, action, caller);
  const option = Object.keys(params).find((field) => rulesOf(schemaOf(action, field)).isForPeople);
  if (option && caller.role !== "person") throw forPeopleOnly(`${option}=`, action, caller);
}

/** Refuses an agent the command or option `name`, and says how a person can run it. */
function forPeopleOnly(
  name: string,
  action: Action,
  { via, env = {} }: Pick<Caller, "via"> & Partial<Caller>,
): VentError {
  const shell = via === "cli" ? agentInShell(env) : undefined;
  const reason = shell?.marker ? ` (${shell.marker} is set)` : "";
  const where = shell ? ", in a terminal of their own" : "";
  // A shell command that a person types after "!" runs in the agent's environment, and is refused too.
  const mend =
    shell?.agent?.hasSlashCommand && isAllowed(action, { role: "person", via: "slash" })
      ? `In ${shell.agent.title}, a person types: ${personCommandFor(action, "slash")}`
      : `Ask the user to run${where}: ${personCommandFor(action, via)}`;
  return new VentError("refused", `"${name}" is for people, not agents${reason}. ${mend}`);
}

function personCommandFor(action: Action, via: Interface): string {
  const hasSlashForm = action.interfaces?.includes("slash") ?? true;
  return personCommandPrinter(hasSlashForm ? via : "cli")(...wordsOf(action));
}
