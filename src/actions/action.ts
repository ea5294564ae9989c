import type { Static, TObject } from "sinclair-typebox";
import { agentInShell } from "../agents/table.ts";
import type { Finding } from "../findings/finding.ts";
import type { CommandPrinter, Interface } from "../grammar/commands.ts";
import { personCommandPrinter } from "../grammar/commands.ts";
import { rulesOf } from "../grammar/field.ts";
import type { Syntax } from "../grammar/syntax.ts";
import { type Request, schemaOf, wordsOf } from "../grammar/syntax.ts";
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
  /** Findings that the caller is showing. An action on one of them reads no log. */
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

/** As much of a context as it takes to read the store and the logs. */
export type Reader = Pick<Context, "db" | "cwd" | "env">;

export interface Action<Params extends TObject = TObject, Details extends object = object> extends Syntax {
  params: Params;
  about: string;
  section: "Record" | "Look" | "Decide" | "Share" | "Maintain";
  /** The least role that may call it. */
  role: Role;
  /** Every interface, unless given. */
  interfaces?: readonly Interface[];
  /** It is needed to bring an overfull store back under its limit, or does not read the store. */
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

// Who may call what.
export function isAllowed(action: Action, { role, via }: Pick<Caller, "role" | "via">): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(action.role) && (action.interfaces?.includes(via) ?? true);
}

export function assertAllowed(
  { action, params }: Request<Action>,
  caller: Pick<Caller, "role" | "via"> & Partial<Caller>,
): void {
  const words = wordsOf(action);
  const option = Object.keys(params).find((field) => rulesOf(schemaOf(action, field)).isForPeople);
  if (isAllowed(action, caller) && (caller.role === "person" || !option)) return;
  const name = `"${isAllowed(action, caller) ? `${option}=` : words.join(" ")}"`;
  const ask = personCommandPrinter(action.interfaces?.includes("slash") === false ? "cli" : caller.via)(...words);
  if (action.interfaces?.includes(caller.via) === false) throw new VentError("refused", `${name} is typed as: ${ask}`);
  if (caller.role === "reporter" && action.role === "agent") {
    throw new VentError("refused", `A reporter cannot use ${name}. A person can allow it with "agent-vent grant".`);
  }
  const shell = caller.via === "cli" ? agentInShell(caller.env ?? {}) : undefined;
  const refusal = `${name} is for people, not agents${shell?.marker ? ` (${shell.marker} is set)` : ""}.`;
  // A command that a person types after "!" runs in the agent's environment.
  const how =
    shell?.agent?.hasSlashCommand && isAllowed(action, { role: "person", via: "slash" })
      ? `In ${shell.agent.title}, a person types: ${personCommandPrinter("slash")(...words)}`
      : `Ask the user to run${shell ? ", in a terminal of their own" : ""}: ${ask}`;
  throw new VentError("refused", `${refusal} ${how}`);
}
