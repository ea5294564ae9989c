// Counts the sessions that had a group's failure before its fix, and since.
import { isDeepStrictEqual } from "node:util";
import type { Ledger } from "../ledger/ledger.ts";
import { covers } from "../ledger/projects.ts";
import { evidenceFile, type FixEvidence } from "../store/evidence.ts";
import { countOf, getOrCreate, unique, withoutUndefined } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { timeOf } from "../support/time.ts";
import type { Failure, History, Session } from "./history.ts";
import { signaturesOfProblems } from "./signature.ts";

interface WatchedFix extends Pick<FixEvidence, "id" | "recurrenceKey" | "kind"> {
  time: number;
  signatures: string[];
  /** The projects of its group's vents. */
  projects: string[];
  covers(project: string): boolean;
}

/** The resolutions and workarounds in force that logs can say something of. */
export function watchedFixes(ledger: Ledger): WatchedFix[] {
  const fixes: WatchedFix[] = [];
  const decided = unique([...ledger.decisions.keys].flatMap((key) => ledger.groupOf(key) ?? []));
  const approved = new Set([...ledger.decisions.approvals.keys()].map((key) => ledger.groupOf(key)));
  for (const group of decided.filter((each) => each.review?.state === "resolved" || approved.has(each))) {
    const approvals = approved.has(group) ? ledger.decisions.approvalsIn(group.key) : [];
    const signatures = unique([...group.vents, ...approvals].flatMap((each) => each.signatures ?? []));
    if (signatures.length === 0) continue;
    const common = { recurrenceKey: group.key, signatures, projects: [...group.facets.projects] };
    const decisions = [group.review?.state === "resolved" ? group.review : [], approvals.slice(0, 1)].flat();
    for (const decision of decisions) {
      const kind = decision.eventType === "review_state" ? "resolved" : "workaround";
      fixes.push({
        ...common,
        id: decision.id,
        kind,
        time: timeOf(decision.createdAt),
        covers: (project) => covers(decision, project),
      });
    }
  }
  return fixes;
}

export async function saveEvidence(fixes: readonly WatchedFix[], history: History, storeDir: string): Promise<void> {
  const bySignature = new Map(
    fixes.flatMap(({ signatures }) => signatures.map((signature): [string, Failure[]] => [signature, []])),
  );
  await forEachYielding(fixes.length > 0 ? history.failures : [], (failure) => {
    for (const signature of signaturesOfProblems(failure.problems, failure.logged.message))
      bySignature.get(signature)?.push(failure);
  });
  const byProject = new Map<string, Session[]>();
  for (const session of history.sessions)
    if (session.hasCalls) getOrCreate(byProject, session.project, () => []).push(session);
  const evidence = await mapYielding(fixes, (fix) => {
    const failures = fix.signatures
      .flatMap((signature) => bySignature.get(signature) ?? [])
      .filter(({ place }) => fix.covers(place.project));
    const projects = unique([...fix.projects.filter(fix.covers), ...failures.map(({ session }) => session.project)]);
    return failures.length > 0
      ? [
          evidenceOn(
            fix,
            failures,
            projects.flatMap((project) => byProject.get(project) ?? []),
          ),
        ]
      : [];
  });
  const file = evidenceFile(storeDir);
  if (!isDeepStrictEqual(file.read(), evidence.flat())) await file.replace(evidence.flat());
}

function evidenceOn(
  { id, recurrenceKey, kind, time }: WatchedFix,
  failures: readonly Failure[],
  sessions: readonly Session[],
): FixEvidence {
  // A session that was already running was not briefed on a workaround, but a fix should have reached it.
  const later = failures.filter(({ logged, session }) => (kind === "resolved" ? logged.at : session.startedAt) > time);
  const earlier = failures.filter(({ logged }) => logged.at <= time);
  const earliest = (some: readonly Failure[]): number =>
    some.reduce((first, { logged }) => Math.min(first, logged.at), Number.POSITIVE_INFINITY);
  const share = (some: readonly Failure[], isInPeriod: (session: Session) => boolean): FixEvidence["since"] => {
    const hit = new Set(some.map(({ session }) => session));
    return { hit: hit.size, of: hit.size + countOf(sessions, (session) => !hit.has(session) && isInPeriod(session)) };
  };
  const start = earliest(earlier);
  return withoutUndefined({
    id,
    recurrenceKey,
    kind,
    before: share(earlier, ({ startedAt, endedAt }) => endedAt >= start && startedAt <= time),
    since: share(later, ({ startedAt }) => startedAt > time),
    failedAt: later.length > 0 ? earliest(later) : undefined,
  });
}
