import * as fs from "node:fs";
import { join } from "node:path";
import { errorText, systemCode, VentError } from "../support/errors.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../support/files.ts";

const OUR_NAMES =
  "/.gitignore\n/vents.jsonl*\n/*-events.jsonl\n/backups/\n/grants/\n/config.toml\n/cache/\n/refusals.json\n/.vents.*\n/.receipt.*\n";

const MENDS: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and try again.",
  EDQUOT: "The disk quota is used up. Free some space and try again.",
  EFBIG: "The file has reached the system's size limit. Raise the limit or archive some groups.",
  EROFS: "The disk is read-only. Make it writable, or point PI_AGENT_VENT_DIR at another folder.",
  EACCES: "Permission was denied. Check the owner and mode, or point PI_AGENT_VENT_DIR at another folder.",
  EPERM: "The system did not permit it. Check the owner and mode, or point PI_AGENT_VENT_DIR at another folder.",
  ENOTDIR: "Part of the path is a file. Point PI_AGENT_VENT_DIR at a folder.",
  EEXIST: "A file is in the way. Move it, or point PI_AGENT_VENT_DIR at a folder.",
};

/** A system error as one that names the mend; any other error as it is. */
export function explainStoreError(error: unknown, storeDir: string): unknown {
  const code = systemCode(error);
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  const mend = MENDS[code] ?? errorText(error);
  return new VentError("storage", `Cannot use the store in ${storeDir} (${code}). ${mend}`, { cause: error });
}

/** What is at `path`, if anything. A link could send private text anywhere, so one is refused. */
export function statOwn(path: string, kind: "file" | "folder"): fs.Stats | undefined {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats || (kind === "file" ? stats.isFile() : stats.isDirectory())) return stats;
  const found = stats.isSymbolicLink() ? "a symlink" : `not a regular ${kind}`;
  throw new VentError("storage", `${path} is ${found}, which the store refuses. Put a real ${kind} in its place.`);
}

export function openOwn(path: string, flags: number): number {
  statOwn(path, "file");
  return fs.openSync(path, flags | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK, PRIVATE_FILE);
}

export async function readOwn(path: string): Promise<Buffer> {
  return statOwn(path, "file") ? await fs.promises.readFile(path) : Buffer.alloc(0);
}

export function namesIn(folder: string): string[] {
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}

export function makeStoreDir(storeDir: string): void {
  const ignoreFile = join(storeDir, ".gitignore");
  if (fs.lstatSync(ignoreFile, { throwIfNoEntry: false })) return;
  fs.mkdirSync(storeDir, { recursive: true, mode: PRIVATE_FOLDER });
  try {
    // PI_AGENT_VENT_DIR may name a folder that holds the user's own work, which git must go on seeing.
    const isOurs = namesIn(storeDir).every(
      (name) => /\.(jsonl|toml|lock|cache)$|^(backups|grants|\..*)$/.test(name) && name !== ".git",
    );
    fs.writeFileSync(ignoreFile, isOurs ? "*\n" : OUR_NAMES, { mode: PRIVATE_FILE });
  } catch (error) {
    // An empty one would be taken for done and ignore nothing.
    fs.rmSync(ignoreFile, { force: true });
    throw error;
  }
}

export function makeOwnFolder(path: string): void {
  if (!statOwn(path, "folder")) fs.mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Makes a new or renamed entry of `folder` survive a power cut. Windows cannot flush a folder. */
export function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const fd = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
