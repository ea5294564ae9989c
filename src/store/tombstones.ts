// What is left of erased things: ids and hashes, by which an import or a sync knows not to bring them back.
import { messageOf } from "../model/message.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { listOf } from "../support/collections.ts";
import { sha256 } from "../support/hash.ts";
import type { LineFormat } from "./line-formats.ts";

const KINDS = ["vent", "event", "key", "message"] as const;
/** A long message can be cut at another place when it is imported, so only its start is hashed. */
const HASHED_LENGTH = 400;

export interface Tombstone {
  schemaVersion: 1;
  eventType: "erasure";
  id: string;
  kind: (typeof KINDS)[number];
  /** The id of a vent or an event, or the SHA-256 of a key or a message. */
  erased: string;
  projects: string[];
}

export function tombstone(kind: Tombstone["kind"], erased: string, projects: string[]): Tombstone {
  const id = sha256(JSON.stringify([kind, erased, projects])).slice(0, 32);
  return { schemaVersion: 1, eventType: "erasure", id, kind, erased, projects };
}

export const tombstoneFormat: LineFormat<Tombstone> = ({ eventType, kind, erased, projects }) => {
  const known = KINDS.find((each) => each === kind);
  if (eventType !== "erasure" || !known) return "foreign";
  if (typeof erased !== "string") return "invalid";
  const names = listOf(projects).filter((name) => typeof name === "string");
  return tombstone(known, erased, names);
};

/** A sink's file holds a vent's message without its id, and an import of that file would give it a new one. */
export function messageHash(vent: Pick<VentRecord, "summary" | "evidence">): string {
  return sha256(messageOf(vent).replace(/[\s—]/g, "").slice(0, HASHED_LENGTH));
}
