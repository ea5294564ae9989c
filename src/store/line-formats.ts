import { ignoringEnvironment } from "../membrane/secrets/environment.ts";
import { type EventOf, type EventType, readEvent } from "../model/events.ts";
import type { Fields, StoredVent } from "../model/vent-record.ts";
import { sha256 } from "../support/hash.ts";

export type LineFault = "malformed" | "oversized" | "invalid";

/** Reads a line's fields. `foreign` is a kind of event that this version does not know, which is no fault. */
export type LineFormat<T> = (fields: Fields & { id: string }) => T | "invalid" | "foreign";

export const ventFormat: LineFormat<StoredVent> = (fields) =>
  typeof fields.summary === "string" && fields.summary.trim() !== "" ? (fields as StoredVent) : "invalid";

/** The first type is assumed for a line that names none. */
export function eventFormat<Type extends EventType>(...types: [Type, ...Type[]]): LineFormat<EventOf<Type>> {
  return (fields) => {
    const type = types.find((known) => known === (fields.eventType ?? types[0]));
    return type ? (ignoringEnvironment(() => readEvent(type, fields)) ?? "invalid") : "foreign";
  };
}

/** The entry on a line, why there is none, or undefined for a line that says nothing. */
export function parseLine<T>(line: string | undefined, format: LineFormat<T>): T | LineFault | undefined {
  if (line === undefined) return "oversized";
  // Trimming also drops a carriage return and a byte-order mark.
  const text = line.trim();
  if (text === "") return undefined;
  let fields: Fields | null;
  try {
    fields = JSON.parse(text);
  } catch {
    return "malformed";
  }
  if (typeof fields !== "object" || fields === null) return undefined;
  if (typeof fields.id !== "string" || fields.id === "") fields.id = idOfLine(text);
  const entry = format(fields as Fields & { id: string });
  return entry === "foreign" ? undefined : entry;
}

export function idOfLine(line: string): string {
  return sha256(line.trim()).slice(0, 32);
}
