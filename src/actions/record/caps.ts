// Caps are counted from the store, under its lock, so they hold across parallel calls, processes and reloads.
import type { Ledger } from "../../ledger/ledger.ts";
import type { Vent } from "../../ledger/vent.ts";
import type { VentRecord } from "../../model/vent-record.ts";
import { SEVERITY_RANK } from "../../model/vocabulary.ts";
import { countRefusal } from "../../store/refusals.ts";
import { VentError } from "../../support/errors.ts";
import { MINUTE } from "../../support/time.ts";
import { counted } from "../../views/format.ts";
import type { Caller } from "../action.ts";

const WINDOW_MS = 10 * MINUTE;
const DEFAULT_CAPS = { PI_AGENT_VENT_MAX_PER_SESSION: 20, PI_AGENT_VENT_MAX_PER_10MIN: 5 };

/** A person's vents in the same Pi session are not the agent's. */
export function isByAgentIn(session: string | undefined): (vent: Vent) => boolean {
  return (vent) => vent.session === session && session !== undefined && vent.context.agent !== undefined;
}

/** Counts the refusal and throws, if a cap stops this vent. */
export async function assertUnderCaps(ledger: Ledger, record: VentRecord, caller: Caller): Promise<void> {
  const refusal = refusalOf(record, ledger, caller);
  if (!refusal) return;
  await countRefusal(ledger.store.paths.storeDir);
  throw new VentError("limit", `Not recorded: ${refusal}`);
}

function refusalOf(record: VentRecord, ledger: Ledger, { role, env }: Caller): string | undefined {
  const { session } = record.context;
  if (role === "person" || session === undefined) return undefined;
  const isFull = (vents: Vent[], cap: number): boolean => vents.length >= cap && !isGraver(record, vents, ledger);

  const perSession = capFrom(env, "PI_AGENT_VENT_MAX_PER_SESSION");
  const own = ledger.ventsOfSession(session).filter(isByAgentIn(session));
  if (isFull(own, perSession)) {
    return `this session has reached its cap of ${perSession} vents. Amend one of them instead, or try again in a new session.`;
  }
  const perWindow = capFrom(env, "PI_AGENT_VENT_MAX_PER_10MIN");
  const recent = own.filter(({ time }) => time > Date.now() - WINDOW_MS).sort((a, b) => a.time - b.time);
  if (!isFull(recent, perWindow)) return undefined;
  const freeAt = (recent.at(-perWindow) as Vent).time + WINDOW_MS;
  const minutes = Math.min(Math.ceil((freeAt - Date.now()) / MINUTE), WINDOW_MS / MINUTE);
  return `the cap is ${perWindow} vents in ten minutes. Try again in ${counted(minutes, "minute")}.`;
}

/**
 * Whether a vent is more severe than all those that filled a cap, and so may pass it. A critical vent is compared only
 * with those about its own problem.
 */
function isGraver({ severity, recurrenceKey }: VentRecord, vents: readonly Vent[], { curation }: Ledger): boolean {
  const problem = curation.resolve(recurrenceKey);
  return vents.every(
    ({ rank, key }) => rank < SEVERITY_RANK[severity] || (severity === "critical" && curation.resolve(key) !== problem),
  );
}

/** A setting that is no number must not cost a vent: the default applies, and `doctor` reports it. */
function capFrom(env: NodeJS.ProcessEnv, name: keyof typeof DEFAULT_CAPS): number {
  const cap = isWholeNumber(env[name]) ? Number(env[name]) : DEFAULT_CAPS[name];
  return cap === 0 ? Number.POSITIVE_INFINITY : cap;
}

export function unreadableCaps(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(DEFAULT_CAPS).filter((name) => env[name] && !isWholeNumber(env[name]));
}

function isWholeNumber(setting = ""): boolean {
  return /^\s*\d+\s*$/.test(setting);
}
