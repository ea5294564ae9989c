import { closeSync } from "node:fs";
import { clean } from "../membrane/text.ts";
import { systemCode, VentError } from "../support/errors.ts";
import { yieldIfDue } from "../support/event-loop.ts";
import { openForReading } from "../support/files.ts";
import { Episodes } from "./episodes.ts";
import { Chunks } from "./logs/chunks.ts";
import { findLogs, type LogFile, MAX_PATH, type Search } from "./logs/log-files.ts";
import { LogReader } from "./logs/log-reader.ts";
import type { Finding } from "./tally.ts";
import { Findings } from "./tally.ts";

export type { Finding };

export interface ScanOptions extends Search {
  /** Once aborted, the scan rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: { files: number; totalFiles: number; bytes: number; totalBytes: number }): void;
}

export interface ScanReport {
  roots: string[];
  /** Logs that were read. Those that were not are in `unreadableFiles`. */
  files: number;
  sessions: number;
  /** Distinct failures, noise and sub-agents included. */
  failures: number;
  noise: number;
  unreadableLines: number;
  unreadableFiles: number;
  /** Costliest first. */
  findings: Finding[];
}

/** Finds and ranks the failures in agents' session logs. It writes nothing. */
export async function scanLogs(options: ScanOptions): Promise<ScanReport> {
  const pause = async (): Promise<void> => {
    await yieldIfDue();
    options.signal?.throwIfAborted();
  };
  await pause();
  const { roots, files, unreadable } = await findLogs(options, pause);
  const totals = { totalFiles: files.length, totalBytes: files.reduce((sum, file) => sum + file.size, 0) };
  const chunks = new Chunks();
  const findings = new Findings(options.since);
  const sessions = new Set<string>();
  const counts = { files: 0, unreadableLines: 0, unreadableFiles: unreadable };
  const done = { files: 0, bytes: 0 };

  /** Returns whether the file was a log. */
  async function scanFile({ path, size }: LogFile): Promise<boolean> {
    const reader = new LogReader(chunks);
    const episodes = new Episodes(reader, findings, path);
    const fd = openForReading(path);
    try {
      for (const chunk of chunks.read(fd)) {
        for (const _ of reader.read(chunk, episodes)) await pause();
        if (reader.isForeign) break;
        if (chunks.bytesRead < size) options.onProgress?.({ ...totals, ...done, bytes: done.bytes + chunks.bytesRead });
        await pause();
      }
    } finally {
      closeSync(fd);
    }
    if (!reader.format) return false;
    if (reader.session.id || episodes.hasFailures) sessions.add(episodes.sessionId);
    counts.unreadableLines += reader.unreadableLines + chunks.linesDropped;
    return true;
  }

  for (const file of files) {
    const isLog = await scanFile(file).catch((error) => {
      if (typeof systemCode(error) === "string") return false;
      throw error;
    });
    if (!isLog && file.isNamed && files.length === 1) throw notALog(file.path);
    counts[isLog ? "files" : "unreadableFiles"]++;
    done.files++;
    done.bytes += file.size;
    options.onProgress?.({ ...totals, ...done });
    await pause();
  }

  return {
    roots: roots.map((root) => clean(root, MAX_PATH)),
    ...counts,
    sessions: sessions.size,
    failures: findings.failures,
    noise: findings.noise,
    findings: await findings.ranked(),
  };
}

function notALog(path: string): VentError {
  return new VentError(
    "usage",
    `${clean(path, MAX_PATH)} is not a session log of Pi, Claude Code or Codex. Give a log as the agent wrote it: UTF-8, one JSON object a line.`,
  );
}
