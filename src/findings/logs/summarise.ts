// One log file as all that a scan needs of it. Summaries are what the cache holds, so each depends on its own file alone.
import { closeSync } from "node:fs";
import manifest from "../../../package.json" with { type: "json" };
import { AGENTS, agentNamed } from "../../agents/table.ts";
import { optionalPath } from "../../model/vent-record.ts";
import { errorText, systemCode, VentError } from "../../support/errors.ts";
import { openForReading } from "../../support/files.ts";
import { repoOfUrl } from "../../support/git.ts";
import { sha256 } from "../../support/hash.ts";
import { NEWLINE } from "../../support/lines.ts";
import { resolvePath } from "../command.ts";
import { FailureRecorder, type LoggedFailure } from "./failure-recorder.ts";
import { chunksOf, type LogBytes, plainBytes, zstdBytes } from "./log-bytes.ts";
import type { LogFile } from "./log-files.ts";
import { LogReader } from "./log-reader.ts";

export interface LogSummary {
  /** A hash of the file's path, since the path itself is redacted. */
  id: string;
  path: string;
  /** The summary is good for as long as this stays the same. */
  stamp: string;
  /** Why the file could not be read. Nothing else is known of it then. */
  skipped?: string;
  agent?: string;
  session?: string;
  cwd?: string;
  repo?: string;
  /** Epoch milliseconds; 0 if the log gives no time. */
  startedAt: number;
  endedAt: number;
  /** False for a session in which no tool call could be made out. */
  hasCalls: boolean;
  paths: string[];
  unreadableLines: number;
  failures: LoggedFailure[];
  checkpoint?: Checkpoint;
}

/** A place in a large log at which no failure was being followed, so that reading can go on from there. */
interface Checkpoint {
  offset: number;
  failures: number;
  unreadableLines: number;
  /** A hash of the rules, the file's identity, and the bytes at its start and before the offset. */
  seal: string;
}

export interface Reading {
  /** The one buffer that a scan reads through. */
  buffer: Buffer;
  /** Awaited between pieces of work. */
  pause(bytesRead: number): Promise<void>;
}

/** Every release reads the logs anew, since its rules may differ. */
const RULES = manifest.version;
/** A smaller log is read again whole in a few milliseconds. */
const RESUMED_FROM_BYTES = 4 << 20;
const SEAL_BYTES = 4096;
const TIME = /"(?:timestamp|startTime)": ?"([^"]{20,40})"/g;

const UNKNOWN_FORMAT = "in no known format";

export function stampOf({ size, modifiedAt }: LogFile): string {
  return `${RULES} ${size} ${modifiedAt}`;
}

/** `earlier` is the summary of this file as it last stood, if there is one. */
export async function summarise(file: LogFile, earlier: LogSummary | undefined, reading: Reading): Promise<LogSummary> {
  const blank: LogSummary = {
    id: file.id,
    path: optionalPath(file.path) ?? "",
    stamp: stampOf(file),
    startedAt: 0,
    endedAt: 0,
    hasCalls: false,
    paths: [],
    unreadableLines: 0,
    failures: [],
  };
  let fd: number | undefined;
  try {
    fd = openForReading(file.path);
    const bytes = file.isCompressed ? await zstdBytes(fd, file.size).catch(damaged) : plainBytes(fd, file.size);
    return await read(file, bytes, blank, earlier, reading);
  } catch (error) {
    if (error instanceof VentError) return { ...blank, skipped: errorText(error) };
    if (typeof systemCode(error) !== "string") throw error;
    // With no stamp it is tried again next time, since a change of permissions leaves the file as it was.
    return { ...blank, stamp: "", skipped: "not readable" };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

async function read(
  file: LogFile,
  bytes: LogBytes,
  blank: LogSummary,
  earlier: LogSummary | undefined,
  { buffer, pause }: Reading,
): Promise<LogSummary> {
  const sealAt = (offset: number): string =>
    sha256(
      Buffer.concat([
        Buffer.from(`${RULES} ${file.inode}`),
        bytes.slice(0, SEAL_BYTES),
        bytes.slice(offset - SEAL_BYTES, offset),
      ]),
    );
  const { checkpoint: saved } = earlier ?? {};
  const resumed = saved && saved.offset < bytes.size && saved.seal === sealAt(saved.offset) ? saved : undefined;
  const before = resumed && earlier;
  const reader = new LogReader(bytes, file.path, [agentNamed(file.owner) ?? [], AGENTS].flat());
  if (before) reader.resume(agentNamed(before.agent), { id: before.session, cwd: before.cwd }, resumed.unreadableLines);
  const recorder = new FailureRecorder(reader, before?.failures.slice(0, resumed?.failures));

  let { startedAt, endedAt } = before ?? blank;
  let settled: Omit<Checkpoint, "seal"> | undefined = resumed;
  let offset = resumed?.offset ?? 0;
  for (const { lines, end } of chunksOf(bytes, offset, buffer)) {
    if (!lines) reader.unreadableLines++;
    else {
      for (const _ of reader.read(lines, offset, recorder)) await pause(offset);
      if (reader.isForeign) break;
      startedAt ||= timesIn(lines.subarray(0, 1 << 14)).next().value ?? 0;
      endedAt = Math.max(endedAt, ...timesIn(lines.subarray(-(1 << 12))), recorder.failures.at(-1)?.at ?? 0, startedAt);
      const isSettled =
        end >= RESUMED_FROM_BYTES && lines.at(-1) === NEWLINE && reader.isPastHead && !recorder.wantsCalls;
      if (isSettled)
        settled = { offset: end, failures: recorder.failures.length, unreadableLines: reader.unreadableLines };
    }
    offset = end;
    await pause(offset);
  }
  if (!reader.agent) return { ...blank, skipped: UNKNOWN_FORMAT };

  const { id, cwd, remoteUrl } = reader.session;
  return {
    ...blank,
    agent: reader.agent.name,
    session: id && optionalPath(id),
    cwd: cwd && optionalPath(resolvePath(cwd)),
    repo: before ? before.repo : remoteUrl && optionalPath(repoOfUrl(remoteUrl)),
    startedAt,
    endedAt,
    hasCalls: Boolean(before?.hasCalls) || recorder.hasCalls,
    paths: before?.paths ?? recorder.paths,
    unreadableLines: reader.unreadableLines,
    failures: recorder.failures,
    checkpoint: settled && { ...settled, seal: sealAt(settled.offset) },
  };
}

function* timesIn(bytes: Buffer): Generator<number, undefined> {
  for (const [, time = ""] of bytes.toString("latin1").matchAll(TIME)) if (Date.parse(time)) yield Date.parse(time);
}

function damaged(error: unknown): never {
  throw error instanceof VentError ? error : new VentError("refused", "damaged in their compression");
}
