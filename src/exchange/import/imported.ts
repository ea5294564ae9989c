// What an import reports.
import type { Ledger } from "../../ledger/ledger.ts";
import type { ReviewState } from "../../model/vocabulary.ts";
import type { Unreadable } from "./peer-entry.ts";

/** How much of the source did not arrive as it stood, by the reason. */
export interface LeftOut {
  /** Lines or entries of a kind that is no vent. */
  otherKinds?: number;
  /** Vents whose text was cut to a field's limit. */
  cutShort?: number;
  /** Resolutions and dismissals that would have hidden a vent which is open. */
  stillOpen?: number;
  /** Decisions that a later one made here overrules. */
  overruled?: number;
  /** Vents of an export that it only counts. */
  onlyCounted?: number;
}

export interface ClosedGroup {
  recurrenceKey: string;
  shortId: string;
  title: string;
  state: ReviewState;
}

/** What the reader of one format did. */
export interface Intake {
  format: string;
  /** Those of the vents that were added. */
  ids: string[];
  /** Already here, archived or erased here, or written by our own sinks. */
  skipped: number;
  decisions: number;
  joined: number;
  /** Vents that got the file's date for want of their own. */
  undated: number;
  leftOut: LeftOut;
  unreadableCount: number;
  unreadable: Unreadable[];
}

export interface Imported extends Omit<Intake, "ids"> {
  imported: number;
  /** The projects of the new vents. */
  projects: string[];
  /** The groups that were open here before, and are closed now. */
  closed: ClosedGroup[];
  /** How many of the new vents are in closed groups. */
  arrivedClosed: number;
}

export function openKeys({ groups }: Ledger): string[] {
  return groups.flatMap(({ isOpen, key }) => (isOpen ? key : []));
}

/** Those of the groups with these keys that are closed now. */
export function closedAmong(keys: readonly string[], ledger: Ledger): ClosedGroup[] {
  const closed = new Set(keys.flatMap((key) => ledger.groupOf(key) ?? []).filter(({ isOpen }) => !isOpen));
  return [...closed].map(({ key, shortId, title, state }) => ({ recurrenceKey: key, shortId, title, state }));
}
