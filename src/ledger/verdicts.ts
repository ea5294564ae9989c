// Whether a fix worked. "Held" means that sessions ran and the failure did not come back, not that nobody spoke.
import { evidenceFile, type FixEvidence, hasHeld, type SessionShare } from "../store/evidence.ts";
import { statOwn } from "../store/files.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";

export interface Verdict {
  /** A change of state to resolved, or an approved workaround. */
  of: FixEvidence["kind"];
  status: "held" | "too early to tell" | "regressed" | "helped" | "did not help" | "no new vents";
  /** From the first failure to the fix, and after it. Absent with no log to go by. */
  before?: SessionShare;
  since?: SessionShare;
}

interface Loaded {
  modifiedAt: number | undefined;
  byId: Map<string, FixEvidence>;
}

const loaded = new WeakMap<Ledger, Loaded>();

/** Lets groups know of failures in the logs, which flag a fix as a later vent does. Groups are remade, so each read calls it. */
export function applyEvidence(ledger: Ledger): void {
  const file = evidenceFile(ledger.store.paths.storeDir);
  const modifiedAt = statOwn(file.path, "file")?.mtimeMs;
  const earlier = loaded.get(ledger);
  const current =
    earlier && earlier.modifiedAt === modifiedAt
      ? earlier
      : { modifiedAt, byId: new Map(file.read().map((each) => [each.id, each])) };
  loaded.set(ledger, current);
  const setFailure = ({ recurrenceKey, kind, id }: FixEvidence): void => {
    const group = kind === "resolved" && ledger.groupOf(recurrenceKey);
    if (group) group.lastLoggedFailure = current.byId.get(id)?.failedAt;
  };
  if (earlier !== current) earlier?.byId.forEach(setFailure);
  current.byId.forEach(setFailure);
}

/** On the group's fix if it is resolved, else on its workaround, if the logs say anything of that. */
export function verdictOf(group: Group, ledger: Ledger): Verdict | undefined {
  const { review } = group;
  const byId = loaded.get(ledger)?.byId;
  if (review?.state === "resolved") {
    const evidence = byId?.get(review.id);
    const quiet = !evidence ? "no new vents" : hasHeld(evidence) ? "held" : "too early to tell";
    return { of: "resolved", status: group.flag === "regressed" ? "regressed" : quiet, ...sharesOf(evidence) };
  }
  const evidence = byId?.size ? byId.get(ledger.decisions.approvalsIn(group.key)[0]?.id ?? "") : undefined;
  return evidence && { of: "workaround", status: workaroundStatus(evidence), ...sharesOf(evidence) };
}

function workaroundStatus(evidence: FixEvidence): Verdict["status"] {
  const { before, since } = evidence;
  if (since.hit === 0) return hasHeld(evidence) ? "held" : "too early to tell";
  return since.hit / since.of < before.hit / (before.of || 1) / 2 ? "helped" : "did not help";
}

function sharesOf(evidence: FixEvidence | undefined): Pick<Verdict, "before" | "since"> {
  return evidence ? { before: evidence.before, since: evidence.since } : {};
}
