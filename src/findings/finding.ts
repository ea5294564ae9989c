// A finding as people and programs get it: what it is, what it costs, what worked instead and what is to blame.

import type { Group } from "../ledger/group.ts";
import { projectName } from "../ledger/projects.ts";
import { clip } from "../membrane/text.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import { getOrCreate, unique, withoutUndefined } from "../support/collections.ts";
import { sha256 } from "../support/hash.ts";
import { isoTime } from "../support/time.ts";
import { type Cause, Instructions } from "./blame.ts";
import { fixWeight, roughCost, roundCost, SessionTimes, timeSpent } from "./cost.ts";
import { exampleOf, factsOf } from "./facts.ts";
import { byFrequency, type Gathered, type Hit, hitsByProject, sessionCount, wordingOf } from "./gather.ts";
import type { Session } from "./history.ts";
import { KINDS } from "./kinds.ts";
import { existsIn, type Place } from "./places.ts";
import { type Facts, type KindName, remedy, remedySentence } from "./problem.ts";

interface Tally {
  count: number;
  sessions: number;
  retries: number;
  seconds: number;
  /** ISO times; empty if the logs give none. */
  firstSeen: string;
  lastSeen: string;
  tool: string;
  example: { call: string; output: string };
  /** What worked after the example failed. */
  workedNext?: string;
}

export interface Finding extends Tally {
  /** Eight hex digits, the same for the same signature in every scan. */
  id: string;
  signature: string;
  kind: KindName;
  /** The cause and its subject, for a person. */
  title: string;
  /** What worked instead. */
  correction?: string;
  cause?: Cause;
  /** A sentence ready to approve as a workaround. */
  rule?: string;
  /** How many sessions its projects have had since it was first seen, and since it was last seen. */
  sessionsSinceFirst: number;
  sessionsSinceLast: number;
  /** The minutes that fixing it would save, on the scale of a group's cost. */
  cost: number;
  agents: string[];
  /** Most hit first. */
  cwds: string[];
  projects: (Tally & { project: string; name: string; root: string })[];
  /** The group that holds its signature. */
  recurrenceKey?: string;
  shortId?: string;
  state?: ReviewState;
  flag?: Group["flag"];
}

const MAX_CWDS = 20;
const MAX_TITLE = 200;

export function findingId(signature: string): string {
  return sha256(signature).slice(0, 8);
}

/** Describes the findings of one scan. */
export class Describer {
  private readonly sessionTimes: SessionTimes;
  private readonly instructions = new Map<string, Instructions>();
  private readonly env: NodeJS.ProcessEnv;
  private readonly now = Date.now();

  constructor(sessions: readonly Session[], env: NodeJS.ProcessEnv) {
    this.sessionTimes = new SessionTimes(sessions);
    this.env = env;
  }

  /** The cost before anything is looked up on disk. */
  roughCost(gathered: Gathered): number {
    return roughCost(gathered, this.sessionTimes.around(gathered.hits), this.now);
  }

  describe(gathered: Gathered, group: Group | undefined): Finding {
    const { signature, kind, isFamily, hits } = gathered;
    const byProject = hitsByProject(hits).sort((a, b) => b.length - a.length);
    const places = byProject.map(placeOf);
    const facts = factsOf(gathered);
    const wording = wordingOf(gathered);
    const tally = tallyOf(hits);
    const around = this.sessionTimes.around(hits);

    const title = clip(wording.title?.(facts) ?? signature, MAX_TITLE);
    const isMended = kind === "missing-path" && places.every((place) => existsIn(place, facts.subject));
    const cause = isMended ? undefined : this.causeIn(places, facts);
    const correction = correctionOf(facts);
    const rule = wording.rule?.(facts) ?? (facts.change && `${title}.${remedySentence(facts)}`);
    const deservesRule = !isMended && (tally.sessions > 1 || cause || facts.change);
    const weight = fixWeight({
      isMended,
      isFixable: Boolean(cause || correction),
      hasRule: Boolean(rule),
      isVague: isFamily && !facts.quote,
    });
    return withoutUndefined({
      id: findingId(signature),
      signature,
      kind,
      title,
      correction,
      cause,
      rule: deservesRule ? rule : undefined,
      ...tally,
      sessionsSinceFirst: Math.max(around.sinceFirst, tally.sessions),
      sessionsSinceLast: around.sinceLast,
      cost: roundCost(roughCost(gathered, around, this.now) * weight),
      agents: unique(hits.map(({ failure }) => failure.agent)).sort(),
      cwds: byFrequency(hits.map(({ failure }) => failure.cwd || undefined)).slice(0, MAX_CWDS),
      projects: byProject.map(projectTally),
      recurrenceKey: group?.key,
      shortId: group?.shortId,
      state: group?.state,
      flag: group?.flag,
    });
  }

  private causeIn(places: readonly Place[], facts: Facts): Cause | undefined {
    for (const { checkout } of places) {
      if (!checkout) continue;
      const instructions = getOrCreate(this.instructions, checkout, () => new Instructions(checkout, this.env));
      const cause = instructions.causeOf(facts);
      if (cause) return cause;
    }
    return undefined;
  }
}

/** The latest place of one project's hits, preferring one with a checkout on this machine. */
function placeOf(hits: readonly Hit[]): Place {
  const hit = hits.findLast(({ failure }) => failure.place.checkout) ?? (hits.at(-1) as Hit);
  return hit.failure.place;
}

function correctionOf(facts: Facts): string | undefined {
  const { correction } = KINDS[facts.kind];
  if (correction) return correction(facts);
  const { change } = facts;
  if (!change) return undefined;
  if (change.kind && change.kind !== "path") return remedy(change);
  return change.to || `drop \`${change.from}\``;
}

function projectTally(hits: readonly Hit[]): Finding["projects"][number] {
  const { project, checkout, root } = placeOf(hits);
  return { project, name: projectName(project), root: checkout ?? root, ...tallyOf(hits) };
}

function tallyOf(hits: readonly Hit[]): Tally {
  const { tool = "", call = "", output = "", workedNext } = exampleOf(hits) ?? {};
  const time = (hit: Hit | undefined): string => (hit?.failure.logged.at ? isoTime(hit.failure.logged.at) : "");
  const { retries, seconds } = timeSpent(hits);
  return withoutUndefined({
    count: hits.length,
    sessions: sessionCount(hits),
    retries: Math.round(retries),
    seconds: Math.round(seconds),
    firstSeen: time(hits[0]),
    lastSeen: time(hits.at(-1)),
    tool,
    example: { call, output },
    workedNext,
  });
}
