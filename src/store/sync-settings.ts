// sync.json: the remotes that a person named. It is the only place that holds their URLs, which may hold credentials.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fieldsOf } from "../model/vent-record.ts";
import { VentError } from "../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../support/files.ts";
import { statOwn } from "./files.ts";
import type { Store } from "./store.ts";

export interface SyncRemote {
  project: string;
  url: string;
  /** The start of the names of this project's branches, which all its machines share. */
  prefix: string;
  author: string;
}

export interface SyncSettings {
  /** Random. It names this store's branch, and outlives `sync remove`. */
  machine: string;
  remotes: SyncRemote[];
}

export const MACHINE_ID = /^[\da-f]{12}$/;
const PREFIX = /^agent-vent\/[a-z\d-]+$/;

export function readSyncSettings(storeDir: string): SyncSettings {
  const path = settingsPath(storeDir);
  if (!statOwn(path, "file")) return { machine: randomBytes(6).toString("hex"), remotes: [] };
  const settings = parsed(new TextDecoder().decode(readFileSync(path)));
  if (settings) return settings;
  throw new VentError("config", `${path} is damaged. Delete it, and run "sync add" again in each project.`);
}

export function changeSyncSettings(store: Store, change: (settings: SyncSettings) => SyncRemote[]): Promise<void> {
  const { storeDir } = store.paths;
  return store.locked(() => {
    const settings = readSyncSettings(storeDir);
    const text = JSON.stringify({ ...settings, remotes: change(settings) }, null, 2);
    return writeAtomically(settingsPath(storeDir), `${text}\n`, PRIVATE_FILE);
  });
}

function settingsPath(storeDir: string): string {
  return join(storeDir, "sync.json");
}

function parsed(text: string): SyncSettings | undefined {
  const isRemote = (value: unknown): boolean => {
    const { project, url, prefix, author } = fieldsOf(value);
    return [project, url, author].every((each) => typeof each === "string") && PREFIX.test(String(prefix));
  };
  try {
    const settings = JSON.parse(text);
    return MACHINE_ID.test(settings.machine) && settings.remotes.every(isRemote) ? settings : undefined;
  } catch {
    // The parser's message would quote the file.
    return undefined;
  }
}
