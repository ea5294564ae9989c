// Sorts failures into findings, routine slips and noise.
import { countOf, getOrCreate } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import type { Failure } from "./history.ts";
import { KINDS } from "./kinds.ts";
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
  /** It holds subjects that fail alike, and not one subject. */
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

const SLIP_SUBJECTS = 5;
const SCRATCH_PATH = /^(?:\/private)?\/(?:tmp|var\/folders)\/|\$|\/Temp\//;

/** `tracked` are the signatures that groups hold. Each of those is a finding, however rare. `isFixable` says whether a cause or correction is known. */
export async function gather(
  failures: readonly Failure[],
  tracked: { has(signature: string): boolean },
  isFixable: (gathered: Gathered) => boolean,
): Promise<Gathering> {
  const hits = await withMissingFolders(failures);
  const bySignature = new Map<string, Gathered>();
  const totals = new Map<KindName, number>();
  const add = (into: Map<string, Gathered>, signature: string, isFamily: boolean, hit: Hit): void =>
    void getOrCreate(into, signature, () => ({ signature, kind: hit.problem.kind, isFamily, hits: [] })).hits.push(hit);
  await forEachYielding(hits, (hit) => {
    add(bySignature, signatureOf(hit.problem), isTooGeneral(hit.problem), hit);
    totals.set(hit.problem.kind, (totals.get(hit.problem.kind) ?? 0) + 1);
  });

  const findings: Gathered[] = [];
  const families = new Map<string, Gathered>();
  const slips = new Map<string, Hit[]>();
  await forEachYielding([...bySignature.values()], (gathered) => {
    const { family, slip } = KINDS[gathered.kind];
    const stands =
      !gathered.isFamily &&
      (tracked.has(gathered.signature) || standsAlone(gathered, totals.get(gathered.kind) ?? 0, isFixable));
    if (stands) findings.push(gathered);
    else
      for (const hit of gathered.hits) {
        if (family) add(families, family.signature(hit.problem), true, hit);
        else if (slip) getOrCreate(slips, slip, () => []).push(hit);
      }
  });
  await forEachYielding([...families.values()], (family) => {
    const [{ problem }] = family.hits.sort((a, b) => a.failure.logged.at - b.failure.logged.at) as [Hit];
    const own = bySignature.get(signatureOf(problem));
    if (sessionCount(family.hits) < 2 && family.hits.every((hit) => hit.problem.isDoubtful)) return;
    const isOneSubject = own?.hits.length === family.hits.length && !tracked.has(family.signature);
    findings.push(isOneSubject && own ? own : family);
  });

  const friction = findings.filter((gathered) => tracked.has(gathered.signature) || !isMistakeInCode(gathered));
  const counted = new Set(
    [...friction.map((each) => each.hits), ...slips.values()].flatMap((each) => each.map(({ failure }) => failure)),
  );
  // A search that finds nothing in a folder that exists did not fail.
  const failureCount = failures.filter(
    (failure) => failure.problems[0]?.kind !== "empty-search" || counted.has(failure),
  ).length;
  return {
    findings: friction,
    slips: [...slips]
      .map(([name, each]) => ({
        name,
        count: each.length,
        subjects: byFrequency(each.map(({ problem }) => problem.subject)).slice(0, SLIP_SUBJECTS),
      }))
      .sort((a, b) => b.count - a.count),
    failures: failureCount,
    noise: failureCount - counted.size,
  };
}

/** The distinct values, commonest first; of equals, the later. */
export function byFrequency<T>(values: readonly (T | undefined)[]): T[] {
  const counts = new Map<T, number>();
  for (const value of values.toReversed()) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

export function sessionCount(hits: readonly Hit[]): number {
  return new Set(hits.map(({ failure }) => failure.session)).size;
}

function standsAlone(gathered: Gathered, hitsOfKind: number, isFixable: (gathered: Gathered) => boolean): boolean {
  const { kind, hits } = gathered;
  const { minSessions: sessions = 1, isPath, needsMajority } = KINDS[kind];
  if (needsMajority && hits.length * 2 < hitsOfKind) return false;
  if (kind === "rejected" && !hits.some(({ problem }) => problem.detail)) return false;
  if (!isPath) return sessionCount(hits) >= sessions;
  const { subject } = (hits[0] as Hit).problem;
  if (subject === "." || (kind !== "denied-path" && SCRATCH_PATH.test(subject))) return false;
  // Two projects that each lack a README once have nothing in common.
  const byProject = new Map<string, Hit[]>();
  for (const hit of hits)
    getOrCreate(byProject, isInside(subject) ? hit.failure.place.project : "", () => []).push(hit);
  const most = Math.max(...[...byProject.values()].map(sessionCount));
  // Two sessions may well guess the same name, and `ls` may only be asking.
  const isGuess =
    kind === "missing-path" && (most === sessions || hits.every(({ problem }) => problem.source === "ls"));
  return most >= sessions && (!isGuess || isFixable(gathered));
}

/** A complaint that went away whenever a file was edited was about that file. */
function isMistakeInCode({ kind, hits }: Gathered): boolean {
  if (kind !== "message" && kind !== "own-program") return false;
  const retried = hits.flatMap(({ failure: { logged } }) =>
    logged.followed?.retrySeconds === undefined ? [] : logged.followed,
  );
  return 2 * countOf(retried, ({ isMendedByEdit }) => isMendedByEdit === true) > retried.length;
}

/** Every hit, with the missing files and empty searches under one missing folder made hits on that folder. */
async function withMissingFolders(failures: readonly Failure[]): Promise<Hit[]> {
  const hits = failures.flatMap((failure) => failure.problems.map((problem): Hit => ({ failure, problem })));
  const inProject = ({ failure }: Hit, path: string): string => `${failure.place.project}\n${path}`;
  const failed = new Set(
    hits.flatMap((hit) => (hit.problem.kind === "missing-path" ? inProject(hit, hit.problem.subject) : [])),
  );
  const onDisk = new Map<string, boolean | null>();
  const isMissing = (hit: Hit, path: string): boolean => {
    const exists = getOrCreate(onDisk, inProject(hit, path), () => existsIn(hit.failure.place, path) ?? null);
    return exists === null ? failed.has(inProject(hit, path)) : !exists;
  };

  const underFolder = new Map<string, { folder: string; hits: Hit[] }>();
  await forEachYielding(hits, (hit) => {
    const { kind, subject } = hit.problem;
    if (kind !== "missing-path" && kind !== "empty-search") return;
    const folder = [...foldersAbove(subject), subject].find((path) => isMissing(hit, path));
    if (folder !== undefined)
      getOrCreate(underFolder, inProject(hit, folder), () => ({ folder, hits: [] })).hits.push(hit);
  });
  for (const { folder, hits: under } of underFolder.values()) {
    const isOnePath = new Set(under.map(({ problem }) => problem.subject)).size === 1;
    for (const hit of under)
      hit.problem = { ...hit.problem, kind: "missing-path", subject: isOnePath ? hit.problem.subject : folder };
  }
  return hits;
}
