// What the logs hold, each failure once and placed in its project. Findings and verdicts are both worked out from this.
import { optionalPath } from "../model/vent-record.ts";
import { CacheFile } from "../store/cache.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding, yieldIfDue } from "../support/event-loop.ts";
import { KINDS, type Problem } from "./kinds.ts";
import type { LoggedFailure } from "./logs/failure-recorder.ts";
import { chunkBuffer } from "./logs/log-bytes.ts";
import { findLogs, type SkippedFile } from "./logs/log-files.ts";
import { type LogSummary, stampOf, summarise } from "./logs/summarise.ts";
import { type Place, Places, placeProblem, relativeToRoot } from "./places.ts";

/** With its sub-agents. */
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
  /** The same, relative to the project. */
  folder: string;
}

export interface History {
  sessions: Session[];
  /** Oldest first. */
  failures: Failure[];
}

export interface ScanProgress {
  files: number;
  totalFiles: number;
  bytes: number;
  totalBytes: number;
}

export interface LogSearch {
  /** Real paths of files or folders. */
  roots: readonly string[];
  storeDir: string;
  env: NodeJS.ProcessEnv;
  /** Once aborted, the reading rejects with the signal's reason. What was read by then is kept. */
  signal?: AbortSignal;
  onProgress?(done: ScanProgress): void;
  /** Called after each log that had to be read, newest first, with all that is known so far. */
  onSummaries?(summaries: readonly LogSummary[]): Promise<void>;
}

export interface Summaries {
  /** Those of deleted logs included. */
  underRoots: LogSummary[];
  /** Also those that scans of other folders left in the cache. */
  all: LogSummary[];
  skipped: SkippedFile[];
}

/** Summaries are saved in batches, so that a scan that is killed has not worked in vain. */
const SAVED_EVERY_BYTES = 256 << 20;

/** Reads the logs that are new or changed, and takes the rest from the cache. */
export async function readSummaries({
  roots,
  storeDir,
  env,
  signal,
  onProgress,
  onSummaries,
}: LogSearch): Promise<Summaries> {
  const pause = async (): Promise<void> => {
    await yieldIfDue();
    signal?.throwIfAborted();
  };
  const cache = new CacheFile<LogSummary>(storeDir, "logs.jsonl");
  const known = new Map<string, LogSummary>();
  let lineCount = 0;
  await cache.visit((summary) => {
    if (isSummary(summary)) known.set(summary.id, summary);
    lineCount++;
  });
  const { files, skipped } = await findLogs(roots, env, pause);
  const changed = files
    .filter((file) => known.get(file.id)?.stamp !== stampOf(file))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const present = new Set(files.map(({ id }) => id));
  const prefixes = roots.map((root) => `${optionalPath(root)}/`);
  const isUnderRoots = ({ id, path, skipped }: LogSummary): boolean =>
    present.has(id) ||
    (!skipped && prefixes.some((prefix) => `${path}/`.replaceAll("\\", "/").startsWith(prefix.replaceAll("\\", "/"))));

  const done = {
    files: 0,
    totalFiles: changed.length,
    bytes: 0,
    totalBytes: changed.reduce((sum, { size }) => sum + size, 0),
  };
  const buffer = chunkBuffer();
  const soFar = onSummaries ? [...known.values()].filter(isUnderRoots) : [];
  let unsaved: LogSummary[] = [];
  let savedAt = 0;
  try {
    for (const file of changed) {
      const summary = await summarise(file, known.get(file.id), {
        buffer,
        pause(bytesRead) {
          if (bytesRead < file.size) onProgress?.({ ...done, bytes: done.bytes + bytesRead });
          return pause();
        },
      });
      if (!known.has(file.id)) soFar.push(summary);
      known.set(file.id, summary);
      unsaved.push(summary);
      done.files++;
      done.bytes += file.size;
      onProgress?.({ ...done });
      await onSummaries?.(soFar);
      await pause();
      if (done.bytes - savedAt < SAVED_EVERY_BYTES) continue;
      await cache.append(unsaved);
      [unsaved, savedAt] = [[], done.bytes];
    }
  } finally {
    if (lineCount + done.files > 2 * known.size) await cache.replace([...known.values()]);
    else if (unsaved.length > 0) await cache.append(unsaved);
  }
  // Pi and Codex name logs by time, so this order has a session before its forks.
  const all = [...known.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  return { underRoots: all.filter(isUnderRoots), all, skipped };
}

/** `nearby` are folders that the caller is in or named. */
export async function historyOf(summaries: readonly LogSummary[], nearby: readonly string[]): Promise<History> {
  const places = new Places(summaries, nearby);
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
      // A fork may replay a failure under a later time.
      if ((failures.get(logged.key)?.logged.at ?? Number.POSITIVE_INFINITY) <= logged.at) return;
      const place = places.of(summary, logged.cwd);
      const cwd = logged.cwd ?? summary.cwd ?? "";
      // What is kept of a deleted log may be another release's work.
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

function isSummary({ id, path, paths, failures }: LogSummary): boolean {
  return typeof id === "string" && typeof path === "string" && Array.isArray(paths) && Array.isArray(failures);
}
