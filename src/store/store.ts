import { join, resolve } from "node:path";
import type { AmendEvent, ApprovalEvent, CurationEvent, EventOf, ReviewEvent, TitleEvent } from "../model/events.ts";
import type { StoredVent, VentRecord } from "../model/vent-record.ts";
import { VentError } from "../support/errors.ts";
import { expandHome } from "../support/paths.ts";
import { makeStoreDir, statOwn } from "./files.ts";
import { eventFormat, ventFormat } from "./line-formats.ts";
import { withLock } from "./lock.ts";
import { Log } from "./log.ts";
import { messageHash, type Tombstone, tombstoneFormat } from "./tombstones.ts";

const MAX_STORE_MIB = 256;

export interface Logs {
  vents: Log<StoredVent>;
  reviewEvents: Log<ReviewEvent | ApprovalEvent | TitleEvent>;
  curationEvents: Log<CurationEvent>;
  retentionEvents: Log<EventOf<"retention_lifecycle" | "retention_ids">>;
  amendEvents: Log<AmendEvent>;
}

/** The folder of JSONL files. It knows lines, not what they add up to. */
export class Store {
  readonly paths: StorePaths;
  readonly logs: Logs;
  readonly tombstones: Log<Tombstone>;

  constructor(storeDir: string) {
    const paths = storePaths(storeDir);
    this.paths = paths;
    this.logs = {
      vents: new Log(paths.storePath, ventFormat),
      reviewEvents: new Log(paths.reviewPath, eventFormat("review_state", "workaround_approval", "group_title")),
      curationEvents: new Log(paths.curationPath, eventFormat("recurrence_curation")),
      retentionEvents: new Log(paths.retentionPath, eventFormat("retention_lifecycle", "retention_ids")),
      amendEvents: new Log(paths.amendPath, eventFormat("vent_amendment")),
    };
    this.tombstones = new Log(join(storeDir, "erase-events.jsonl"), tombstoneFormat);
  }

  async refresh(): Promise<void> {
    for (const log of [...Object.values(this.logs), this.tombstones]) await log.refresh();
  }

  locked<T>(work: () => Promise<T>): Promise<T> {
    makeStoreDir(this.paths.storeDir);
    return withLock(this.paths.storePath, work);
  }

  assertRoom(bytesToAdd = 0): void {
    const mend = "Archive reviewed groups to make room: stats, export, review set and retention still work.";
    assertWithinLimit(this.paths.storePath, bytesToAdd, mend);
  }

  /** The ids of every vent that was ever archived here. */
  archivedIds(): Set<string> {
    return new Set(this.logs.retentionEvents.contents.entries.flatMap((event) => event.archivedRecordIds));
  }

  /** How many lines of its logs could not be read. */
  get skippedLines(): number {
    return Object.values(this.logs).reduce((sum: number, { contents }) => sum + contents.skippedCount, 0);
  }

  /** The ids of the vents and events that were erased. */
  erasedIds(): Set<string> {
    const { entries } = this.tombstones.contents;
    return new Set(entries.flatMap(({ kind, erased }) => (kind === "vent" || kind === "event" ? erased : [])));
  }

  /** A test for vents that come from a file: whether one was erased here, under its own id or as a sink's copy. */
  erasedVents(): (vent: VentRecord) => boolean {
    const erased = new Set(this.tombstones.contents.entries.map((each) => each.erased));
    return (vent) => erased.size > 0 && (erased.has(vent.id) || erased.has(messageHash(vent)));
  }

  /** Call with the lock held. */
  async addTombstones(tombstones: readonly Tombstone[]): Promise<void> {
    await this.tombstones.refresh();
    await this.tombstones.append(tombstones.filter(({ id }) => !this.tombstones.contents.has(id)));
  }
}

export function assertWithinLimit(path: string, bytesToAdd = 0, mend = "Split it, and use each part."): void {
  if ((statOwn(path, "file")?.size ?? 0) + bytesToAdd <= MAX_STORE_MIB * 2 ** 20) return;
  throw new VentError(
    "limit",
    `${path} ${bytesToAdd ? "would be" : "is"} over the limit of ${MAX_STORE_MIB} MiB. ${mend}`,
  );
}

export interface StorePaths {
  storeDir: string;
  storePath: string;
  reviewPath: string;
  curationPath: string;
  retentionPath: string;
  amendPath: string;
  backupDir: string;
}

export function storeDirOf(env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_AGENT_VENT_DIR || "~/.pi/agent/agent-vent", env));
}

export function storePaths(storeDir: string): StorePaths {
  return {
    storeDir,
    storePath: join(storeDir, "vents.jsonl"),
    reviewPath: join(storeDir, "review-events.jsonl"),
    curationPath: join(storeDir, "curation-events.jsonl"),
    retentionPath: join(storeDir, "retention-events.jsonl"),
    amendPath: join(storeDir, "amend-events.jsonl"),
    backupDir: join(storeDir, "backups"),
  };
}
