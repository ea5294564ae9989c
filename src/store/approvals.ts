import { closeSync, constants } from "node:fs";
import type { ApprovalEvent } from "../model/events.ts";
import { openOwn, statOwn } from "./files.ts";
import { eventFormat, parseLine } from "./line-formats.ts";
import { readLines } from "./log.ts";
import { storePaths } from "./store.ts";

const format = eventFormat("review_state", "workaround_approval");

/** The approvals among the review events. A tool call waits for this, so no other line is parsed. */
export class ApprovalLog {
  private readonly path: string;
  private known: { stamp: string; approvals: ApprovalEvent[] } | undefined;

  constructor(storeDir: string) {
    this.path = storePaths(storeDir).reviewPath;
  }

  /** Oldest first. A withdrawal names its approval's own key, so this needs no other file. */
  async inForce(): Promise<ApprovalEvent[]> {
    const stats = statOwn(this.path, "file");
    if (!stats) return [];
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    if (this.known?.stamp !== stamp) this.known = { stamp, approvals: await this.read(stats.size) };
    return this.known.approvals;
  }

  private async read(size: number): Promise<ApprovalEvent[]> {
    const byKey = new Map<string, ApprovalEvent>();
    const fd = openOwn(this.path, constants.O_RDONLY);
    try {
      await readLines(fd, 0, size, (line) => {
        const event = line?.includes("workaround_approval") && parseLine(line, format);
        if (typeof event !== "object" || event.eventType !== "workaround_approval") return;
        if (event.action === "propose") return;
        // Deleting first moves a renewed approval to the end.
        byKey.delete(event.recurrenceKey);
        if (event.action === "approve") byKey.set(event.recurrenceKey, event);
      });
    } finally {
      closeSync(fd);
    }
    return [...byKey.values()];
  }
}
