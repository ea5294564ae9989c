import type { AmendEvent, ApprovalEvent, CurationEvent, EventOf, ReviewEvent } from "../membrane/events.ts";
import type { StoredVent } from "../membrane/vent-record.ts";
import { VentError } from "../support/errors.ts";
import { makeStoreDir, statOwn } from "./files.ts";
import { eventFormat, ventFormat } from "./line-formats.ts";
import { withLock } from "./lock.ts";
import { Log } from "./log.ts";
import { type StorePaths, storePaths } from "./paths.ts";

const MAX_STORE_MIB = 256;

export interface Logs {
  vents: Log<StoredVent>;
  reviewEvents: Log<ReviewEvent | ApprovalEvent>;
  curationEvents: Log<CurationEvent>;
  retentionEvents: Log<EventOf<"retention_lifecycle" | "retention_ids">>;
  amendEvents: Log<AmendEvent>;
}

/** The folder of JSONL files. It knows lines, not what they add up to. */
export class Store {
  readonly paths: StorePaths;
  readonly logs: Logs;

  constructor(storeDir: string) {
    const paths = storePaths(storeDir);
    this.paths = paths;
    this.logs = {
      vents: new Log(paths.storePath, ventFormat),
      reviewEvents: new Log(paths.reviewPath, eventFormat("review_state", "workaround_approval")),
      curationEvents: new Log(paths.curationPath, eventFormat("recurrence_curation")),
      retentionEvents: new Log(paths.retentionPath, eventFormat("retention_lifecycle", "retention_ids")),
      amendEvents: new Log(paths.amendPath, eventFormat("vent_amendment")),
    };
  }

  async refresh(): Promise<void> {
    for (const log of Object.values(this.logs)) await log.refresh();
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
}

export function assertWithinLimit(path: string, bytesToAdd = 0, mend = "Split it, and use each part."): void {
  if ((statOwn(path, "file")?.size ?? 0) + bytesToAdd <= MAX_STORE_MIB * 2 ** 20) return;
  throw new VentError(
    "limit",
    `${path} ${bytesToAdd ? "would be" : "is"} over the limit of ${MAX_STORE_MIB} MiB. ${mend}`,
  );
}
