// Counts the sessions that had a group's failure before its fix, and since.
import { isDeepStrictEqual } from "node:util";
import type { Group } from "../ledger/group.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { covers } from "../ledger/projects.ts";
import type { ApprovalEvent, ReviewEvent } from "../model/events.ts";
import { isSpecific } from "../model/signatures.ts";
import { evidenceFile, type FixEvidence, readTellings, type SessionShare, type Telling } from "../store/evidence.ts";
import { countOf, groupBy, unique, withoutUndefined } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { timeOf } from "../support/time.ts";
import type { Failure, History, Session } from "./history.ts";
import { existsIn, foldersAbove } from "./places.ts";
import { asMissingPath } from "./problem.ts";
import { signatureOf, signaturesOfProblems } from "./signature.ts";

interface WatchedFix {
  decision: ReviewEvent | ApprovalEvent;
  recurrenceKey: string;
  signatures: string[];
  /** The projects of its group's vents. */
  projects: string[];
}

/** The resolutions and workarounds in force whose failures have a signature to look for in logs. */
export function watchedFixes(ledger: Ledger): WatchedFix[] {
  const groupsOf = (keys: Iterable<string>): Group[] => unique([...keys].flatMap((key) => ledger.groupOf(key) ?? []));
  const approved = new Set(groupsOf(ledger.decisions.approvals.keys()));
  return groupsOf([...ledger.decisions.everResolved, ...ledger.decisions.approvals.keys()]).flatMap((group) => {
    const approvals = approved.has(group) ? ledger.decisions.approvalsIn(group.key) : [];
    const decision = group.review?.state === "resolved" ? group.review : approvals[0];
    const signatures = decision ? signaturesOf(group, approvals) : [];
    if (!decision || signatures.length === 0) return [];
    return { decision, recurrenceKey: group.key, signatures, projects: [...group.facets.projects] };
  });
}

/** A signature that many causes share would blame a fix for other failures, unless the group is that very finding. */
function signaturesOf({ vents }: Group, approvals: readonly ApprovalEvent[]): string[] {
  const ofFindings = vents.flatMap(({ fields, signatures = [] }) => (fields.sightings ? signatures : []));
  const all = [...vents, ...approvals].flatMap(({ signatures = [] }) => signatures);
  return unique([...ofFindings, ...unique(all).filter(isSpecific)]);
}

export async function saveEvidence(fixes: readonly WatchedFix[], history: History, storeDir: string): Promise<void> {
  const bySignature = new Map(fixes.flatMap(({ signatures }) => signatures.map((each) => [each, [] as Failure[]])));
  await forEachYielding(fixes.length > 0 ? history.failures : [], (failure) => {
    for (const signature of signaturesOfProblems(failure.problems.map(asMissingPath), failure.logged.message)) {
      bySignature.get(signature)?.push(failure);
    }
  });
  const working = history.sessions.filter(({ hasCalls }) => hasCalls);
  const byProject = groupBy(working, ({ project }) => project);

  const tellings = readTellings(storeDir);
  const evidence: FixEvidence[] = [];
  await forEachYielding(fixes, (fix) => {
    const isCovered = (project: string): boolean => covers(fix.decision, project);
    const time = timeOf(fix.decision.createdAt);
    const failuresWith = (signature: string): Failure[] =>
      (bySignature.get(signature) ?? []).filter((each) => each.logged.at <= time || !isInMadeFolder(each, signature));
    const failures = fix.signatures.flatMap(failuresWith).filter(({ place }) => isCovered(place.project));
    const projects = unique([...fix.projects.filter(isCovered), ...failures.map(({ session }) => session.project)]);
    const sessions = projects.flatMap((project) => byProject.get(project) ?? []);
    if (failures.length > 0) evidence.push(evidenceOn(fix, failures, sessions, tellings));
  });
  const file = evidenceFile(storeDir);
  if (!isDeepStrictEqual(file.read(), evidence)) await file.replace(evidence);
}

/** Whether the signature is that of a missing folder which now exists. A failure inside it is then a different problem. */
function isInMadeFolder({ problems, place }: Failure, signature: string): boolean {
  return problems.some((problem) => {
    const folders = [...foldersAbove(problem.subject), ...(problem.kind === "empty-search" ? [problem.subject] : [])];
    const isNamed = (subject: string): boolean => signatureOf({ ...asMissingPath(problem), subject }) === signature;
    return folders.some((folder) => isNamed(folder) && existsIn(place, folder));
  });
}

function evidenceOn(
  { decision, recurrenceKey }: WatchedFix,
  failures: readonly Failure[],
  sessions: readonly Session[],
  tellings: readonly Telling[],
): FixEvidence {
  const kind = decision.eventType === "review_state" ? "resolved" : "workaround";
  const time = timeOf(decision.createdAt);
  const earlier = failures.filter(({ logged }) => logged.at <= time);
  // A session that was already running was not briefed on a workaround, but a fix should have reached it.
  const later = failures.filter(({ logged, session }) => (kind === "resolved" ? logged.at : session.startedAt) > time);
  const start = firstTime(earlier);
  const share = (some: readonly Failure[], isInPeriod: (session: Session) => boolean): SessionShare => {
    const hit = sessionsOf(some);
    return { hit: hit.size, of: hit.size + countOf(sessions, (session) => !hit.has(session) && isInPeriod(session)) };
  };
  const ownTellings = tellings.filter(({ approvalId }) => approvalId === decision.id);
  return withoutUndefined({
    id: decision.id,
    recurrenceKey,
    kind,
    before: share(earlier, ({ startedAt, endedAt }) => endedAt >= start && startedAt <= time),
    since: share(later, ({ startedAt }) => startedAt > time),
    failedAt: later.length > 0 ? firstTime(later) : undefined,
    untold: kind === "workaround" ? untoldAmong(later, ownTellings) : undefined,
  });
}

function untoldAmong(failures: readonly Failure[], tellings: readonly Telling[]): FixEvidence["untold"] {
  const wasTold = (failure: Failure): boolean =>
    tellings.some(({ agent = failure.agent, at }) => agent === failure.agent && at <= failure.logged.at);
  const told = sessionsOf(failures.filter(wasTold));
  const untold = failures.filter(({ session }) => !told.has(session));
  if (untold.length === 0) return undefined;
  return { hit: sessionsOf(untold).size, agents: unique(untold.map(({ agent }) => agent)).sort() };
}

function sessionsOf(failures: readonly Failure[]): Set<Session> {
  return new Set(failures.map(({ session }) => session));
}

function firstTime(failures: readonly Failure[]): number {
  return failures.reduce((first, { logged }) => Math.min(first, logged.at), Number.POSITIVE_INFINITY);
}
