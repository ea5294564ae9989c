// The lock makes writers take turns. No data is lost if it fails: see rewrite.ts.
import * as fs from "node:fs";
import { systemCode, VentError } from "../support/errors.ts";
import { PRIVATE_FOLDER } from "../support/files.ts";

/** The library dates a new lock up to a second ahead, so a dead holder delays others by five seconds at most. */
const STALE_MS = 4000;
const CLOCK_SKEW_MS = 1500;
const PATIENCE_MS = 30_000;
const RETRY_MS = 20;

/** The file operations that proper-lockfile uses. */
const lockFs = {
  utimesSync: fs.utimesSync,
  mkdirSync: (path: string): void => fs.mkdirSync(path, PRIVATE_FOLDER),
  // The original tool's lock has the same name but is a plain file.
  rmdirSync: (path: string): void => fs.rmSync(path, { recursive: true, force: true }),
  statSync(path: string): { mtime: Date } {
    const stats = fs.lstatSync(path);
    return isStaleLock(stats) ? { mtime: new Date(0) } : stats;
  },
};

/** A lock dated in the future came from another clock, and would otherwise never expire. */
export function isStaleLock({ mtimeMs }: fs.Stats): boolean {
  return mtimeMs < Date.now() - STALE_MS || mtimeMs > Date.now() + CLOCK_SKEW_MS;
}

export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    try {
      release();
    } catch {
      // Taken over or unremovable: it goes stale, and the work is done either way.
    }
  }
}

async function acquire(path: string): Promise<() => void> {
  const { default: lockfile } = await import("proper-lockfile");
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    try {
      // The default onCompromised throws from a timer, which would take Pi down.
      return lockfile.lockSync(path, { fs: lockFs, realpath: false, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      // ENOENT: another process removed the lock that we had just made, taking it for the stale one.
      if (systemCode(error) !== "ELOCKED" && systemCode(error) !== "ENOENT") throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS * Math.random()));
  }
  throw new VentError("storage", `Another process has held ${path}.lock for ${PATIENCE_MS / 1000} seconds. Try again.`);
}
