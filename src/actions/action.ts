import type { Static, TObject } from "sinclair-typebox";
import type { CommandPrinter, Door } from "../grammar/commands.ts";
import type { Syntax } from "../grammar/syntax.ts";
import type { Keeper } from "../recurrence/keeper.ts";
import type { Style } from "../views/style.ts";

/** Each role may do all that the ones before it may. */
export const ROLES = ["reporter", "agent", "person"] as const;
export type Role = (typeof ROLES)[number];

/** Who is calling, and what their door can do for an action. */
export interface Caller {
  door: Door;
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
  /** The signatures of this session's recent failures that a vent is about. */
  signaturesFor?(text: string, tool?: string): string[];
}

export interface Context extends Caller {
  keeper: Keeper;
  /** Stored with each line that the call writes. */
  source: string;
  command: CommandPrinter;
}

export interface Action<Params extends TObject = TObject, Details extends object = object> extends Syntax {
  params: Params;
  about: string;
  section: "Record" | "Look" | "Decide" | "Share" | "Maintain";
  /** The least role that may call it. */
  role: Role;
  /** Every door, unless given. */
  doors?: readonly Door[];
  /** It is needed to bring an overfull store back under its limit, or does not read the store. */
  worksPastLimit?: boolean;
  /** Its text is a document or a short reply, to which nothing may be added. */
  isVerbatim?: boolean;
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
