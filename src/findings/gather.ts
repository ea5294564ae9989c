// Sorts failures into findings, routine slips and noise.
import { countOf, getOrCreate, groupBy } from "../support/collections.ts";
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import type { Failure } from "./history.ts";
import { KINDS, type KindWording } from "./kinds.ts";
import { existsIn, foldersAbove, isInside } from "./places.ts";
import type { KindName, Problem } from "./problem.ts";
import { isTooGeneral, signatureOf } from "./signature.ts";

/** One problem of one failure. */
export interface Hit {
  failure: Failure;
  problem: Problem;
}

/** The hits of one finding, oldest first. */
export interface Gathered {
  signature: string;
  kind: KindName;
  /** Whether it pools several subjects that fail alike. See `Kind.family`. */
  isFamily: boolean;
  hits: Hit[];
}

export interface Slip {
  name: string;
  count: number;
  /** The commonest few. */
  subjects: string[];
}

export interface Gathering {
  findings: Gathered[];
  /** Commonest first. */
  slips: Slip[];
  failures: number;
  /** Failures that are in no finding and are no slip. */
  noise: number;
}

/** The signatures that groups hold. Each of them is a finding, however rare. */
type Tracked = { has(signature: string): boolean };
/** Whether a cause or a correction is known. */
type FixableTest = (gathered: Gathered) => boolean;

const SLIP_SUBJECTS = 5;
/** A path in a temporary folder, or with a variable in it. */
const SCRATCH_PATH = /^(?:\/private)?\/(?:tmp|var\/folders)\/|\$|\/Temp\//;

export async function gather(
  failures: readonly Failure[],
  tracked: Tracked,
  isFixable: FixableTest,
): Promise<Gathering> {
  const hits = failures.flatMap((failure) => failure.problems.map((problem): Hit => ({ failure, problem })));
  await yieldIfDue();
  await blameMissingFolders(hits);

  const bySignature = new Map<string, Gathered>();
  const hitsOfKind = new Map<KindName, number>();
  await forEachYielding(hits, (hit) => {
    const { problem } = hit;
    addHit(bySignature, hit, { signature: signatureOf(problem), isFamily: isTooGeneral(problem) });
    hitsOfKind.set(problem.kind, (hitsOfKind.get(problem.kind) ?? 0) + 1);
  });

  // A signature is a finding by itself if it recurs enough. Otherwise its hits join a family, or are slips or noise.
  const candidates: Gathered[] = [];
  const families = new Map<string, Gathered>();
  const slips = new Map<string, Hit[]>();
  const isFinding = (gathered: Gathered): boolean =>
    tracked.has(gathered.signature) || recursEnough(gathered, hitsOfKind.get(gathered.kind) ?? 0, isFixable);
  await forEachYielding([...bySignature.values()], (gathered) => {
    if (!gathered.isFamily && isFinding(gathered)) {
      candidates.push(gathered);
      return;
    }
    const { family, slip } = KINDS[gathered.kind];
    for (const hit of gathered.hits) {
      if (family) addHit(families, hit, { signature: family.signature(hit.problem), isFamily: true });
      else if (slip) getOrCreate(slips, slip, () => []).push(hit);
    }
  });

  await forEachYielding([...families.values()], (family) => {
    if (sessionCount(family.hits) < 2 && family.hits.every(({ problem }) => problem.isDoubtful)) return;
    family.hits.sort((a, b) => a.failure.logged.at - b.failure.logged.at);
    // A family of one subject is better named by that subject.
    const first = bySignature.get(signatureOf((family.hits[0] as Hit).problem));
    const isOneSubject = first?.hits.length === family.hits.length;
    candidates.push(isOneSubject && !tracked.has(family.signature) ? first : family);
  });

  await yieldIfDue();
  const findings = candidates.filter((gathered) => tracked.has(gathered.signature) || !isMistakeInCode(gathered));
  const countedHits = [...findings.map((finding) => finding.hits), ...slips.values()].flat();
  const counted = new Set(countedHits.map(({ failure }) => failure));
  // A search that finds nothing is a failure only if its folder turned out to be missing.
  const failureCount = countOf(failures, (each) => each.problems[0]?.kind !== "empty-search" || counted.has(each));
  return {
    findings,
    slips: [...slips].map(([name, each]) => slipOf(name, each)).sort((a, b) => b.count - a.count),
    failures: failureCount,
    noise: failureCount - counted.size,
  };
}

/** The distinct values, commonest first. A tie goes to the one that came last. */
export function byFrequency<T>(values: readonly (T | undefined)[]): T[] {
  const counts = new Map<T, number>();
  for (const value of values.toReversed()) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

export function sessionCount(hits: readonly Hit[]): number {
  return new Set(hits.map(({ failure }) => failure.session)).size;
}

export function hitsByProject(hits: readonly Hit[]): Hit[][] {
  return [...groupBy(hits, ({ failure }) => failure.place.project).values()];
}

export function wordingOf({ kind, isFamily }: Gathered): KindWording {
  return (isFamily && KINDS[kind].family) || KINDS[kind];
}

function addHit(
  into: Map<string, Gathered>,
  hit: Hit,
  { signature, isFamily }: Pick<Gathered, "signature" | "isFamily">,
): void {
  getOrCreate(into, signature, () => ({ signature, kind: hit.problem.kind, isFamily, hits: [] })).hits.push(hit);
}

function slipOf(name: string, hits: readonly Hit[]): Slip {
  const subjects = byFrequency(hits.map(({ problem }) => problem.subject));
  return { name, count: hits.length, subjects: subjects.slice(0, SLIP_SUBJECTS) };
}

function recursEnough(gathered: Gathered, hitsOfKind: number, isFixable: FixableTest): boolean {
  const { kind, hits } = gathered;
  const { minSessions = 1, isPath, needsMajority } = KINDS[kind];
  if (needsMajority && hits.length < hitsOfKind / 2) return false;
  if (kind === "rejected" && !hits.some(({ problem }) => problem.detail)) return false;
  if (!isPath) return sessionCount(hits) >= minSessions;

  const { subject } = (hits[0] as Hit).problem;
  if (subject === "." || (kind !== "denied-path" && SCRATCH_PATH.test(subject))) return false;
  // Sessions are counted by project, since two projects that each lack a README have nothing in common.
  const sessions = isInside(subject) ? Math.max(...hitsByProject(hits).map(sessionCount)) : sessionCount(hits);
  if (sessions < minSessions) return false;
  // Two sessions may guess the same wrong name by chance, and `ls` may only be checking whether a path exists.
  const mayBeGuess = sessions === minSessions || hits.every(({ problem }) => problem.source === "ls");
  return kind === "missing-path" && mayBeGuess ? isFixable(gathered) : true;
}

/** An error that mostly went away after a file was edited was a mistake in that file. */
function isMistakeInCode({ kind, hits }: Gathered): boolean {
  if (kind !== "message" && kind !== "own-program") return false;
  const retried = hits.map(({ failure }) => failure.logged.followed).filter((each) => each?.retrySeconds !== undefined);
  return countOf(retried, (each) => each?.isMendedByEdit === true) > retried.length / 2;
}

/** Turns the hits on different paths under one missing folder, empty searches included, into hits on that folder. */
async function blameMissingFolders(hits: readonly Hit[]): Promise<void> {
  const keyOf = ({ failure }: Hit, path: string): string => `${failure.place.project}\n${path}`;
  const missingInLogs = new Set(
    hits.filter(({ problem }) => problem.kind === "missing-path").map((hit) => keyOf(hit, hit.problem.subject)),
  );
  const onDisk = new Map<string, boolean | null>();
  const isMissing = (hit: Hit, path: string): boolean => {
    const key = keyOf(hit, path);
    const exists = getOrCreate(onDisk, key, () => existsIn(hit.failure.place, path) ?? null);
    // Without a checkout, only the logs can tell.
    return exists === null ? missingInLogs.has(key) : !exists;
  };

  const byFolder = new Map<string, { folder: string; hits: Hit[] }>();
  await forEachYielding(hits, (hit) => {
    const { kind, subject } = hit.problem;
    if (kind !== "missing-path" && kind !== "empty-search") return;
    const folder = [...foldersAbove(subject), subject].find((path) => isMissing(hit, path));
    if (folder === undefined) return;
    getOrCreate(byFolder, keyOf(hit, folder), () => ({ folder, hits: [] })).hits.push(hit);
  });
  for (const { folder, hits: inFolder } of byFolder.values()) {
    const isOnePath = new Set(inFolder.map(({ problem }) => problem.subject)).size === 1;
    for (const hit of inFolder) {
      hit.problem = { ...hit.problem, kind: "missing-path", subject: isOnePath ? hit.problem.subject : folder };
    }
  }
}
