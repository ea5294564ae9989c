// Reduces one log file to what a scan needs of it. Summaries are cached, so each must depend on its own file alone.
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
  /** Tells whether the file has only grown since. See `fingerprintAt`. */
  fingerprint: string;
}

export interface Reading {
  /** The one buffer that a scan reads through. */
  buffer: Buffer;
  /** Awaited between pieces of work. */
  pause(bytesRead: number): Promise<void>;
}

/** Every release reads the logs anew, since its rules may differ. */
const RULES_VERSION = manifest.version;
/** A smaller log is read again whole in a few milliseconds. */
const RESUMED_FROM_BYTES = 4 << 20;
const FINGERPRINT_BYTES = 4096;
/** How much of a chunk's start and end is searched for the session's first and last time. */
const HEAD_BYTES = 1 << 14;
const TAIL_BYTES = 1 << 12;
const TIME = /"(?:timestamp|startTime)": ?"([^"]{20,40})"/g;

export function stampOf({ size, modifiedAt }: LogFile): string {
  return `${RULES_VERSION} ${size} ${modifiedAt}`;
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
    const resumable = earlier && canResume(earlier, file, bytes);
    return await read(file, bytes, resumable ? { ...earlier, stamp: blank.stamp } : blank, reading);
  } catch (error) {
    if (error instanceof VentError) return { ...blank, skipped: errorText(error) };
    if (typeof systemCode(error) !== "string") throw error;
    // With no stamp it is tried again next time, since a change of permissions leaves the file as it was.
    return { ...blank, stamp: "", skipped: "not readable" };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Reads on from the checkpoint of `before`, or from the start if it has none. */
async function read(
  file: LogFile,
  bytes: LogBytes,
  before: LogSummary,
  { buffer, pause }: Reading,
): Promise<LogSummary> {
  const { checkpoint: resumed } = before;
  const owner = agentNamed(file.owner);
  const reader = new LogReader(bytes, file.path, owner ? [owner, ...AGENTS] : AGENTS);
  if (resumed)
    reader.resume(agentNamed(before.agent), { id: before.session, cwd: before.cwd }, resumed.unreadableLines);
  const recorder = new FailureRecorder(reader, resumed && before.failures.slice(0, resumed.failures));

  let { startedAt, endedAt } = before;
  let checkpoint: Omit<Checkpoint, "fingerprint"> | undefined = resumed;
  let offset = resumed?.offset ?? 0;
  for (const { lines, end } of chunksOf(bytes, offset, buffer)) {
    if (lines) {
      for (const _ of reader.read(lines, offset, recorder)) await pause(offset);
      if (reader.isForeign) break;
      startedAt ||= timesIn(lines.subarray(0, HEAD_BYTES)).next().value ?? 0;
      const lastFailureAt = recorder.failures.at(-1)?.at ?? 0;
      endedAt = Math.max(endedAt, startedAt, lastFailureAt, ...timesIn(lines.subarray(-TAIL_BYTES)));
      const isAtRest = lines.at(-1) === NEWLINE && reader.isPastHead && !recorder.wantsCalls;
      if (isAtRest && end >= RESUMED_FROM_BYTES) {
        checkpoint = { offset: end, failures: recorder.failures.length, unreadableLines: reader.unreadableLines };
      }
    } else {
      reader.unreadableLines++;
    }
    offset = end;
    await pause(offset);
  }
  if (!reader.agent) throw new VentError("refused", "in no known format");

  const { id, cwd, remoteUrl } = reader.session;
  return {
    ...before,
    agent: reader.agent.name,
    session: id && optionalPath(id),
    cwd: cwd && optionalPath(resolvePath(cwd)),
    repo: resumed ? before.repo : remoteUrl && optionalPath(repoOfUrl(remoteUrl)),
    startedAt,
    endedAt,
    hasCalls: before.hasCalls || recorder.hasCalls,
    paths: resumed ? before.paths : recorder.paths,
    unreadableLines: reader.unreadableLines,
    failures: recorder.failures,
    checkpoint: checkpoint && { ...checkpoint, fingerprint: fingerprintAt(checkpoint.offset, file, bytes) },
  };
}

function canResume({ checkpoint }: LogSummary, file: LogFile, bytes: LogBytes): boolean {
  if (!checkpoint || checkpoint.offset >= bytes.size) return false;
  return checkpoint.fingerprint === fingerprintAt(checkpoint.offset, file, bytes);
}

/** A hash of the rules' version, the file's identity, and its bytes at the start and just before `offset`. */
function fingerprintAt(offset: number, { inode }: LogFile, bytes: LogBytes): string {
  const identity = Buffer.from(`${RULES_VERSION} ${inode}`);
  const start = bytes.slice(0, FINGERPRINT_BYTES);
  const end = bytes.slice(offset - FINGERPRINT_BYTES, offset);
  return sha256(Buffer.concat([identity, start, end]));
}

function* timesIn(bytes: Buffer): Generator<number, undefined> {
  for (const [, time = ""] of bytes.toString("latin1").matchAll(TIME)) if (Date.parse(time)) yield Date.parse(time);
}

function damaged(error: unknown): never {
  throw error instanceof VentError ? error : new VentError("refused", "damaged in their compression");
}
