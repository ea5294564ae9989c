// The store's folder and the files in it. The functions named `…Own` refuse a path that is a link.
import * as fs from "node:fs";
import { join } from "node:path";
import { systemCode, VentError } from "../support/errors.ts";
import { causeOf, PRIVATE_FILE, PRIVATE_FOLDER } from "../support/files.ts";

/** Its name is one that no other program uses, because `erase` deletes it whole. */
export const CACHE_FOLDER = "vent-cache";

/** All that the store keeps in its folder. PI_AGENT_VENT_DIR may name a folder that also holds the user's own work. */
export const OUR_FILES = [
  "vents.jsonl",
  ...["review", "curation", "retention", "amend", "erase"].map((kind) => `${kind}-events.jsonl`),
  "config.toml",
  "sync.json",
  "refusals.json",
];
export const OUR_FOLDERS = ["backups", "grants", "outbox", CACHE_FOLDER];
const IGNORE_HEADING = "# agent-vent's files";
const IGNORED = [
  ...OUR_FILES,
  // Many projects have a folder of that name.
  ...OUR_FOLDERS.map((name) => (name === "backups" ? "backups/*.agent-vent-backup.json*" : name)),
  "vents.jsonl.lock",
  ".receipt.*.json",
  ".erasure.*.json",
  ".*.tmp",
];
/** `.<one of our files>.<random>.tmp`, or `<receipt or backup>.json.<number>` as 0.1.0 named them. */
const TEMPORARY =
  /^(?:\.(?:vents\.jsonl|\w+-events\.jsonl|\w+\.json|\.(?:receipt|erasure)\..+|.+-backup\.json)\.[\w-]+\.tmp|(?:\.receipt\..+|.+\.agent-vent-backup)\.json\.\d+)$/;

/** A system error as one that names the mend; any other error as it is. */
export function explainStoreError(error: unknown, storeDir: string): unknown {
  const code = systemCode(error);
  if (typeof code !== "string" || !/^E[A-Z]+$/.test(code)) return error;
  const cause = code === "ENOTDIR" || code === "EEXIST" ? "A file is in the way. Move it." : causeOf(error);
  const message = `Cannot use the store in ${storeDir} (${code}). ${cause} PI_AGENT_VENT_DIR can name another folder.`;
  return new VentError("storage", message, { cause: error });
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

/** Files in `folder` that one of our writers has not renamed into place, or never will. */
export function temporaryFiles(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (TEMPORARY.test(name) ? join(folder, name) : []));
}

/** Makes the store's folder, and keeps our files, and only ours, out of any repository that it lies in. */
export function makeStoreDir(storeDir: string): void {
  const path = join(storeDir, ".gitignore");
  const old = fs.lstatSync(path, { throwIfNoEntry: false });
  if (old && !(old.isFile() && needsOurNames(fs.readFileSync(path, "utf8"), storeDir))) return;
  fs.mkdirSync(storeDir, { recursive: true, mode: PRIVATE_FOLDER });
  const names = (old ? IGNORED : [".gitignore", ...IGNORED]).map((name) => `/${name}\n`);
  try {
    fs.appendFileSync(path, `${old ? "\n" : ""}${IGNORE_HEADING}\n${names.join("")}`, { mode: PRIVATE_FILE });
  } catch (error) {
    // A partly written list has the heading, and would be taken for complete.
    if (old) fs.truncateSync(path, old.size);
    else fs.rmSync(path, { force: true });
    throw error;
  }
}

/** Once the store is in use, its .gitignore is the user's to edit. But the list that 0.1.0 wrote lacks the newer names. */
function needsOurNames(ignored: string, storeDir: string): boolean {
  if (ignored.includes(IGNORE_HEADING)) return false;
  return ignored.includes("/vents.jsonl*\n") || !fs.existsSync(join(storeDir, "vents.jsonl"));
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
