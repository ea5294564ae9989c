// From logs to ranked findings.
import type { Group } from "../ledger/group.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { optionalPath, signatureList } from "../model/vent-record.ts";
import { countOf, getOrCreate } from "../support/collections.ts";
import { forEachYielding, mapYielding } from "../support/event-loop.ts";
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

/** How many findings past the wanted number are looked into, since what is found on disk can reorder them. */
const SPARE_FINDINGS = 60;
/** The further lint rules of a project count for less and less, since one habit mends them all. */
const CROWDING = 0.5;

/** The findings of one scan. Only those that are asked for are described. */
export class Findings {
  readonly counts: FindingCounts;
  private readonly ranked: { gathered: Gathered; share: number }[];
  private readonly describer: Describer;
  private readonly groups: ReadonlyMap<string, Group>;

  static async in(
    history: History,
    ledger: Ledger,
    { since = 0, isProject }: ScanFilter,
    env: NodeJS.ProcessEnv,
  ): Promise<Findings> {
    const sessions = history.sessions.filter(
      ({ project, endedAt }) => endedAt >= since && (isProject?.(project) ?? true),
    );
    const failures = history.failures.filter(
      ({ logged, place }) => logged.at >= since && (isProject?.(place.project) ?? true),
    );
    const groups = await groupsBySignature(ledger);
    const describer = new Describer(sessions, env);
    const { findings, slips, ...counts } = await gather(failures, groups, (gathered) => {
      const { cause, correction } = describer.describe(gathered, undefined);
      return Boolean(cause ?? correction);
    });
    const costed: { gathered: Gathered; cost: number; share: number }[] = [];
    await forEachYielding(findings, (gathered) =>
      costed.push({ gathered, cost: describer.roughCost(gathered), share: 1 }),
    );
    const shares = new Map<string, number>();
    for (const each of costed.sort((a, b) => b.cost - a.cost)) {
      if (!KINDS[each.gathered.kind].sharesOneFix) continue;
      const project = each.gathered.hits[0]?.failure.place.project ?? "";
      each.share = shares.get(project) ?? 1;
      each.cost *= each.share;
      shares.set(project, each.share * CROWDING);
    }
    const sessionsWithoutCalls = countOf(sessions, ({ hasCalls }) => !hasCalls);
    const all = {
      sessions: sessions.length,
      sessionsWithoutCalls,
      ...counts,
      routine: slips,
      findingCount: findings.length,
    };
    return new Findings(
      all,
      costed.sort((a, b) => b.cost - a.cost),
      describer,
      groups,
    );
  }

  private constructor(
    counts: FindingCounts,
    ranked: Findings["ranked"],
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
    const standing = ({ gathered }: { gathered: Gathered }): number => {
      const group = this.groupOf(gathered);
      return !group ? 1 : group.flag === "regressed" ? 0 : group.isOpen ? 1 : 2;
    };
    const likely = (
      this.groups.size > 0 ? this.ranked.toSorted((a, b) => standing(a) - standing(b)) : this.ranked
    ).slice(0, limit + SPARE_FINDINGS);
    const described = await mapYielding(likely, (each) => ({ standing: standing(each), finding: this.describe(each) }));
    return described
      .sort((a, b) => a.standing - b.standing || b.finding.cost - a.finding.cost)
      .slice(0, limit)
      .map(({ finding }) => finding);
  }

  /** Those whose id starts with `start`. */
  async withId(start: string): Promise<Finding[]> {
    const found: Finding[] = [];
    await forEachYielding(
      this.ranked,
      (each) =>
        findingId(each.gathered.signature).startsWith(start) && found.length < 2 && found.push(this.describe(each)),
    );
    return found;
  }

  private describe({ gathered, share }: Findings["ranked"][number]): Finding {
    const finding = this.describer.describe(gathered, this.groupOf(gathered));
    return { ...finding, cost: Math.round(finding.cost * share * 100) / 100 };
  }

  /** A vent may hold the failure in the tool's own words. */
  private groupOf({ signature, hits }: Gathered): Group | undefined {
    if (this.groups.size === 0) return undefined;
    const [message = ""] = byFrequency(hits.map(({ failure }) => failure.logged.message ?? ""));
    return this.groups.get(signature) ?? this.groups.get(message);
  }
}

export function fileCounts({ underRoots, skipped }: Summaries): FileCounts {
  const unread = [...skipped, ...underRoots.flatMap(({ path, skipped: why }) => (why ? { path, why } : []))];
  const byReason = new Map<string, FileCounts["skipped"][number]>();
  for (const { path, why } of unread)
    getOrCreate(byReason, why, () => ({ why, count: 0, example: optionalPath(path) ?? "" })).count++;
  return {
    files: countOf(underRoots, (summary) => !summary.skipped),
    unreadableLines: underRoots.reduce((sum, { unreadableLines }) => sum + unreadableLines, 0),
    unreadableFiles: unread.length,
    skipped: [...byReason.values()],
  };
}

/** Of several groups that hold one signature, the first that got it. */
async function groupsBySignature(ledger: Ledger): Promise<Map<string, Group>> {
  const groups = new Map<string, Group>();
  await forEachYielding(ledger.vents, (vent) => {
    const group = vent.fields.signatures && !vent.isRetracted ? ledger.groupOf(vent.key) : undefined;
    if (group)
      for (const signature of signatureList(vent.fields.signatures))
        if (!groups.has(signature)) groups.set(signature, group);
  });
  return groups;
}
