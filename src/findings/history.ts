// What the logs hold, each failure once and placed in its project. Findings and verdicts are both worked out from this.
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import { KINDS } from "./kinds.ts";
import type { LoggedFailure } from "./logs/failure-recorder.ts";
import type { LogSummary } from "./logs/summarise.ts";
import { type Place, PlaceFinder, placeProblem, relativeToRoot } from "./places.ts";
import type { Problem } from "./problem.ts";

/** A session together with its sub-agents. */
export interface Session {
  project: string;
  startedAt: number;
  endedAt: number;
  hasCalls: boolean;
}

export interface Failure {
  logged: LoggedFailure;
  /** With their paths relative to the project. None for noise. */
  problems: Problem[];
  session: Session;
  agent: string;
  place: Place;
  cwd: string;
  /** `cwd`, relative to the project. */
  folder: string;
}

export interface History {
  sessions: Session[];
  /** Oldest first. */
  failures: Failure[];
}

/** `nearby` are folders that the caller is in or named. */
export async function historyOf(summaries: readonly LogSummary[], nearby: readonly string[]): Promise<History> {
  const places = new PlaceFinder(nearby);
  await forEachYielding(summaries, (summary) => places.learnFrom(summary));
  const sessions = new Map<string, Session>();
  const failures = new Map<string, Failure>();
  for (const summary of summaries) {
    const { id, session: name, agent = "", startedAt, endedAt, hasCalls } = summary;
    if (summary.skipped || (!name && summary.failures.length === 0)) continue;
    const { project } = places.of(summary);
    const session = getOrCreate(sessions, name ?? id, () => ({ project, startedAt, endedAt, hasCalls }));
    session.project ||= project;
    session.startedAt = Math.min(session.startedAt, startedAt);
    session.endedAt = Math.max(session.endedAt, endedAt);
    session.hasCalls ||= hasCalls;
    await forEachYielding(summary.failures, (logged) => {
      // A fork may replay a failure under a later time, so the earliest copy is kept.
      const copy = failures.get(logged.key);
      if (copy && copy.logged.at <= logged.at) return;
      const place = places.of(summary, logged.cwd);
      const cwd = logged.cwd ?? summary.cwd ?? "";
      // The summary of a deleted log is never redone, so it may hold kinds that only another release knows.
      const known = logged.problems?.filter(({ kind }) => kind in KINDS) ?? [];
      const problems = known.map((problem) => placeProblem(problem, place, cwd));
      failures.set(logged.key, {
        logged,
        problems,
        session,
        agent,
        place,
        cwd,
        folder: logged.problems ? relativeToRoot(cwd, place.root) : ".",
      });
    });
    await yieldIfDue();
  }
  return {
    sessions: [...sessions.values()],
    failures: [...failures.values()].sort((a, b) => a.logged.at - b.logged.at),
  };
}
