import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { errorText, systemCode, VentError } from "./errors.ts";
import { yieldIfDue } from "./event-loop.ts";
import { NEWLINE } from "./lines.ts";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

const LINES_PER_WRITE = 256;
const flush = promisify(fs.fdatasync);

export function openForReading(path: string): number {
  return fs.openSync(path, "r");
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, fs.readSync(fd, bytes, 0, length, position));
}

/**
 * Replaces a file in one step, or throws and leaves it as it was. A link to the file stays a link, the file keeps its
 * owner, and without `mode` it keeps its mode.
 */
export async function writeAtomically(path: string, text: string, mode?: number): Promise<void> {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const target = old ? fs.realpathSync(path) : path;
  const temporary = temporaryPathFor(target);
  const file = await fs.promises.open(temporary, "wx", mode ?? old?.mode);
  try {
    try {
      // The umask may have narrowed the mode, and under sudo a new file is root's. Some disks have neither to set.
      if (old) await Promise.allSettled([file.chmod(mode ?? old.mode), file.chown(old.uid, old.gid)]);
      await writeVerified(file, [Buffer.from(text)]);
    } finally {
      await file.close();
    }
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Fills a new file, and resolves only once the disk holds all of it. Every file that replaces another is written so. */
export async function writeVerified(file: fs.promises.FileHandle, parts: readonly Buffer[]): Promise<void> {
  for (const part of parts) await file.writeFile(part);
  await file.sync();
  const wanted = parts.reduce((sum, part) => sum + part.length, 0);
  const { size } = await file.stat();
  if (size !== wanted) throw Object.assign(new Error(`The disk took ${size} of ${wanted} bytes.`), { code: "EIO" });
}

/** Where the next content of `path` is written before it takes its place. */
export function temporaryPathFor(path: string): string {
  return join(dirname(path), `.${basename(path)}.${randomBytes(6).toString("hex")}.tmp`);
}

const WRITE_FAULTS: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and try again.",
  EDQUOT: "The disk quota is used up. Free some space and try again.",
  EFBIG: "The file has reached the system's size limit. Raise the limit and try again.",
  EROFS: "The disk is read-only. Make it writable and try again.",
  EACCES: "Permission was denied. Check the owner and mode.",
  EPERM: "The system did not permit it. Check the owner and mode.",
};

/** The cause of a system error, and its mend. */
export function causeOf(error: unknown): string {
  return WRITE_FAULTS[systemCode(error) ?? ""] ?? errorText(error);
}

/** A system error from writing `path` as one that names the mend; any other error as it is. */
export function explainWriteError(error: unknown, path: string): unknown {
  const code = systemCode(error);
  return code ? new VentError("storage", `Cannot write ${path} (${code}). ${causeOf(error)}`, { cause: error }) : error;
}

/**
 * Adds a line for each item to a file that is open for appending, and flushes it.
 * A torn last line is closed first, and a failed write is taken back.
 */
export async function appendLines<T>(fd: number, items: readonly T[], lineOf: (item: T) => string): Promise<void> {
  const { size } = fs.fstatSync(fd);
  const isTorn = size > 0 && readAt(fd, size - 1, 1)[0] !== NEWLINE;
  let written = 0;
  try {
    for (let start = 0; start < items.length; start += LINES_PER_WRITE) {
      const lines = items.slice(start, start + LINES_PER_WRITE).map((item) => `${lineOf(item)}\n`);
      const bytes = Buffer.from((start === 0 && isTorn ? "\n" : "") + lines.join(""));
      const base = written;
      while (written - base < bytes.length) written += fs.writeSync(fd, bytes, written - base);
      if (start > 0) await yieldIfDue();
    }
    await flush(fd);
  } catch (error) {
    // Only if nobody else has appended since: their line must stay.
    if (fs.fstatSync(fd).size === size + written) fs.ftruncateSync(fd, size);
    throw error;
  }
}
