// Whether a fix worked. "Held" means that sessions ran and the failure did not come back, not that nobody spoke.
import { evidenceFile, type FixEvidence, type SessionShare } from "../store/evidence.ts";
import { statOwn } from "../store/files.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";

export interface Verdict {
  /** A change of state to resolved, or an approved workaround. */
  of: FixEvidence["kind"];
  status: "held" | "too early to tell" | "regressed" | "no new vents" | "helped" | "did not help" | "not told";
  /** From the first failure to the fix, and after it. Absent with no log to go by. */
  before?: SessionShare;
  since?: SessionShare;
  /** The agents that kept failing with no record of having been told the workaround. */
  untoldAgents?: string[];
}

/** A fix is proven once the chance of so few failures without it is at most this. */
const CHANCE = 0.05;

interface Loaded {
  stamp: string;
  byId: Map<string, FixEvidence>;
}

const loaded = new WeakMap<Ledger, Loaded>();

/**
 * Tells each resolved group when the logs first show its failure again, which flags it as a later vent would.
 * Groups are rebuilt as the store changes, so every read calls this.
 */
export function applyEvidence(ledger: Ledger): void {
  const file = evidenceFile(ledger.store.paths.storeDir);
  const stats = statOwn(file.path, "file");
  const stamp = `${stats?.ino} ${stats?.ctimeMs}`;
  const earlier = loaded.get(ledger);
  const current =
    earlier?.stamp === stamp ? earlier : { stamp, byId: new Map(file.read().map((each) => [each.id, each])) };
  loaded.set(ledger, current);
  const setFailure = ({ recurrenceKey, kind }: FixEvidence): void => {
    const group = kind === "resolved" && ledger.groupOf(recurrenceKey);
    if (group) group.loggedFailureAt = current.byId.get(group.review?.id ?? "")?.failedAt;
  };
  if (earlier !== current) earlier?.byId.forEach(setFailure);
  current.byId.forEach(setFailure);
}

/** The verdict on the group's fix if it is resolved, else on its workaround, if the logs say anything of that. */
export function verdictOf(group: Group, ledger: Ledger): Verdict | undefined {
  const { review } = group;
  const byId = loaded.get(ledger)?.byId;
  if (review?.state === "resolved") {
    const evidence = byId?.get(review.id);
    const status = group.flag === "regressed" ? "regressed" : quietStatus(evidence);
    return { of: "resolved", status, ...(evidence && { before: evidence.before, since: evidence.since }) };
  }
  const evidence = byId?.size ? byId.get(ledger.decisions.approvalsIn(group.key)[0]?.id ?? "") : undefined;
  if (!evidence) return undefined;
  const { before, since, untold } = evidence;
  const status = workaroundStatus(evidence);
  return { of: "workaround", status, before, since, ...(status === "not told" && { untoldAgents: untold?.agents }) };
}

/** The status of a fix whose failure has not come back. */
function quietStatus(evidence: FixEvidence | undefined): Verdict["status"] {
  if (!evidence) return "no new vents";
  return isProven(evidence) ? "held" : "too early to tell";
}

/** A workaround is judged only by the sessions that were told it. It has helped if they fail less than half as often. */
function workaroundStatus(evidence: FixEvidence): Verdict["status"] {
  const { before, since, untold } = evidence;
  const untoldHit = untold?.hit ?? 0;
  const told = { hit: since.hit - untoldHit, of: since.of - untoldHit };
  if (told.hit > 0 && told.hit / told.of >= rateOf(before) / 2) return "did not help";
  if (untoldHit > 0) return "not told";
  if (!isProven(evidence)) return "too early to tell";
  return since.hit === 0 ? "held" : "helped";
}

/** Whether so few sessions would be unlikely to fail, by the binomial distribution, had the earlier rate gone on. */
function isProven({ before, since }: FixEvidence): boolean {
  const rate = rateOf(before);
  // In logarithms, since the first terms of a long run are too small for a number.
  let logTerm = since.of * Math.log1p(-rate);
  let chance = Math.exp(logTerm);
  for (let hit = 1; hit <= since.hit; hit++) {
    logTerm += Math.log(((since.of - hit + 1) / hit) * (rate / (1 - rate)));
    chance += Math.exp(logTerm);
  }
  return chance <= CHANCE;
}

/** The share of sessions that failed. One clean session is added, so that "3 of 3" does not read as certainty. */
function rateOf({ hit, of }: SessionShare): number {
  return hit / (of + 1);
}
