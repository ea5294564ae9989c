// From logs to ranked findings.
import type { Group } from "../ledger/group.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { optionalPath, signatureList } from "../model/vent-record.ts";
import { countOf, getOrCreate } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
import { roundCost } from "./cost.ts";
import { Describer, type Finding, findingId } from "./finding.ts";
import { byFrequency, type Gathered, gather, type Slip } from "./gather.ts";
import type { History } from "./history.ts";
import { KINDS } from "./kinds.ts";
import type { Summaries } from "./logs/summaries.ts";

export interface ScanFilter {
  /** Epoch milliseconds. Earlier failures are left out. */
  since?: number;
  isProject?(project: string): boolean;
}

export interface FindingCounts {
  sessions: number;
  /** Sessions in which no tool call could be made out. */
  sessionsWithoutCalls: number;
  /** Distinct failures, noise and sub-agents included. */
  failures: number;
  noise: number;
  routine: Slip[];
  findingCount: number;
}

export interface FileCounts {
  /** Logs that were read, now or before they were deleted. */
  files: number;
  unreadableLines: number;
  unreadableFiles: number;
  /** The same files, by what kept them from being read. */
  skipped: { why: string; count: number; example: string }[];
}

interface Ranked {
  gathered: Gathered;
  /** The share of its cost that counts. Less than 1 if a costlier finding has the same fix. */
  share: number;
}

/** How many findings past the wanted number are described, since what is found on disk can reorder them. */
const SPARE_FINDINGS = 60;
/** Of a project's findings that share one fix, each counts for this much of the one before. */
const SHARED_FIX_DECAY = 0.5;
const PRIORITY = { regressed: 0, open: 1, closed: 2 };

/** The findings of one scan. Only those that are asked for are described. */
export class Findings {
  readonly counts: FindingCounts;
  private readonly ranked: readonly Ranked[];
  private readonly describer: Describer;
  private readonly groups: ReadonlyMap<string, Group>;

  static async in(
    history: History,
    ledger: Ledger,
    { since = 0, isProject = () => true }: ScanFilter,
    env: NodeJS.ProcessEnv,
  ): Promise<Findings> {
    const sessions = history.sessions.filter(({ project, endedAt }) => endedAt >= since && isProject(project));
    const failures = history.failures.filter(({ logged, place }) => logged.at >= since && isProject(place.project));
    const groups = await groupsBySignature(ledger);
    const describer = new Describer(sessions, env);
    const isFixable = (gathered: Gathered): boolean => {
      const { cause, correction } = describer.describe(gathered, undefined);
      return Boolean(cause ?? correction);
    };
    const gathering = await gather(failures, groups, isFixable);
    const counts: FindingCounts = {
      sessions: sessions.length,
      sessionsWithoutCalls: countOf(sessions, ({ hasCalls }) => !hasCalls),
      failures: gathering.failures,
      noise: gathering.noise,
      routine: gathering.slips,
      findingCount: gathering.findings.length,
    };
    return new Findings(counts, await rank(gathering.findings, describer), describer, groups);
  }

  private constructor(
    counts: FindingCounts,
    ranked: readonly Ranked[],
    describer: Describer,
    groups: ReadonlyMap<string, Group>,
  ) {
    this.counts = counts;
    this.ranked = ranked;
    this.describer = describer;
    this.groups = groups;
  }

  /** Regressed ones first, closed ones last, and the rest by what fixing them would save. */
  async top(limit: number): Promise<Finding[]> {
    const likely = this.ranked
      .map((ranked) => ({ ranked, priority: priorityOf(this.groupOf(ranked.gathered)) }))
      .sort((a, b) => a.priority - b.priority)
      .slice(0, limit + SPARE_FINDINGS);
    const described = await mapYielding(likely, ({ ranked, priority }) => ({
      finding: this.describe(ranked),
      priority,
    }));
    return described
      .sort((a, b) => a.priority - b.priority || b.finding.cost - a.finding.cost)
      .slice(0, limit)
      .map(({ finding }) => finding);
  }

  /** The findings whose id starts with `start`. It stops at two, which shows that `start` is ambiguous. */
  async withId(start: string): Promise<Finding[]> {
    const found: Finding[] = [];
    await forEachYielding(this.ranked, (ranked) => {
      if (found.length < 2 && findingId(ranked.gathered.signature).startsWith(start)) found.push(this.describe(ranked));
    });
    return found;
  }

  private describe({ gathered, share }: Ranked): Finding {
    const finding = this.describer.describe(gathered, this.groupOf(gathered));
    return { ...finding, cost: roundCost(finding.cost * share) };
  }

  /** A group may hold the finding's signature, or only the error message of its failures. */
  private groupOf({ signature, hits }: Gathered): Group | undefined {
    if (this.groups.size === 0) return undefined;
    const [message = ""] = byFrequency(hits.map(({ failure }) => failure.logged.message ?? ""));
    return this.groups.get(signature) ?? this.groups.get(message);
  }
}

/** Costliest first, as far as that is known without reading any checkout. */
async function rank(findings: readonly Gathered[], describer: Describer): Promise<Ranked[]> {
  const costed: (Ranked & { cost: number })[] = [];
  await forEachYielding(findings, (gathered) =>
    costed.push({ gathered, share: 1, cost: describer.roughCost(gathered) }),
  );
  costed.sort((a, b) => b.cost - a.cost);

  const nextShares = new Map<string, number>();
  for (const finding of costed.filter(({ gathered }) => KINDS[gathered.kind].sharesOneFix)) {
    const project = finding.gathered.hits[0]?.failure.place.project ?? "";
    finding.share = nextShares.get(project) ?? 1;
    finding.cost *= finding.share;
    nextShares.set(project, finding.share * SHARED_FIX_DECAY);
  }
  return costed.sort((a, b) => b.cost - a.cost);
}

function priorityOf(group: Group | undefined): number {
  if (group?.flag === "regressed") return PRIORITY.regressed;
  return group && !group.isOpen ? PRIORITY.closed : PRIORITY.open;
}

export function fileCounts({ underRoots, skipped }: Summaries): FileCounts {
  const unread = [...skipped, ...underRoots.flatMap(({ path, skipped: why }) => (why ? { path, why } : []))];
  const byReason = new Map<string, FileCounts["skipped"][number]>();
  for (const { path, why } of unread) {
    getOrCreate(byReason, why, () => ({ why, count: 0, example: optionalPath(path) ?? "" })).count++;
  }
  return {
    files: countOf(underRoots, (summary) => !summary.skipped),
    unreadableLines: underRoots.reduce((sum, { unreadableLines }) => sum + unreadableLines, 0),
    unreadableFiles: unread.length,
    skipped: [...byReason.values()],
  };
}

/** If several groups hold one signature, it goes to the one that got it first. */
async function groupsBySignature(ledger: Ledger): Promise<Map<string, Group>> {
  const groups = new Map<string, Group>();
  await forEachYielding(ledger.vents, (vent) => {
    const group = vent.fields.signatures && !vent.isRetracted ? ledger.groupOf(vent.key) : undefined;
    if (!group) return;
    // One that many causes share counts only for the group that was made from it.
    const signatures = vent.fields.sightings ? signatureList(vent.fields.signatures) : (vent.signatures ?? []);
    for (const signature of signatures) getOrCreate(groups, signature, () => group);
  });
  return groups;
}
