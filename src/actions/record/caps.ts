// Caps are counted from the store, under its lock, so they hold across parallel calls, processes and reloads.
import type { Ledger } from "../../ledger/ledger.ts";
import type { Vent } from "../../ledger/vent.ts";
import { VentError } from "../../support/errors.ts";
import { MINUTE } from "../../support/time.ts";
import type { Caller } from "../action.ts";

const WINDOW_MS = 10 * MINUTE;
const DEFAULT_CAPS = { PI_AGENT_VENT_MAX_PER_SESSION: 20, PI_AGENT_VENT_MAX_PER_10MIN: 5 };

/** A person's vents in the same Pi session are not the agent's. */
export function isByAgentIn(session: string | undefined): (vent: Vent) => boolean {
  return (vent) => vent.session === session && session !== undefined && vent.context.agent !== undefined;
}

export function assertUnderCaps(ledger: Ledger, session: string | undefined, { role, env }: Caller): void {
  const perSession = capFrom(env, "PI_AGENT_VENT_MAX_PER_SESSION");
  const perWindow = capFrom(env, "PI_AGENT_VENT_MAX_PER_10MIN");
  if (role === "person" || session === undefined) return;
  const own = ledger.ventsOfSession(session).filter(isByAgentIn(session));
  if (own.length >= perSession) {
    const mend = "Amend one of them instead, or try again in a new session.";
    throw new VentError("limit", `Not recorded: this session has reached its cap of ${perSession} vents. ${mend}`);
  }
  const recent = own.map(({ time }) => time).filter((time) => time > Date.now() - WINDOW_MS);
  if (recent.length < perWindow) return;
  const freeAt = (recent.sort((a, b) => a - b).at(-perWindow) as number) + WINDOW_MS;
  const minutes = Math.min(Math.ceil((freeAt - Date.now()) / MINUTE), WINDOW_MS / MINUTE);
  const mend = `Try again in ${minutes} minute${minutes === 1 ? "" : "s"}.`;
  throw new VentError("limit", `Not recorded: the cap is ${perWindow} vents in ten minutes. ${mend}`);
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
