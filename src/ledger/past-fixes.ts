// Resolved problems that may be back in other words: the fixes whose vents were archived, and the new groups that
// resemble a fix too little to be joined to it.
import { type Backup, backupPathIn, readBackup, ventsInBackup } from "../store/backup.ts";
import { statOwn } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { sample } from "../support/collections.ts";
import type { Curation } from "./curation.ts";
import type { Decisions } from "./decisions.ts";
import { Group } from "./group.ts";
import { Vent } from "./vent.ts";

/** An archived group is matched by this many of its vents. */
const VENTS_READ = 10;
/** An archived vent has no place in the log, and comes before all that do. */
export const ARCHIVED = -1;

interface LedgerParts {
  store: Store;
  curation: Curation;
  decisions: Decisions;
  groupOf(key: string): Group | undefined;
}

export interface PossibleRegression {
  /** It resembled the resolved group when it was recorded. */
  vent: Vent;
  group: Group;
  resolvedKey: string;
}

/** The keys of the groups that are resolved and have no vents left. */
export function archivedFixKeys(ledger: LedgerParts): string[] {
  const { decisions, curation } = ledger;
  const isFix = (key: string): boolean => decisions.review(key)?.state === "resolved" && !curation.aliases.has(key);
  return [...decisions.everResolved].filter((key) => !ledger.groupOf(key) && isFix(key));
}

/** Changes whenever `readArchivedFixes` may give another answer. */
export function archiveVersion({ logs, paths }: Store): string {
  const { length } = logs.retentionEvents.contents.entries;
  return length === 0 ? "" : `${length} ${statOwn(paths.backupDir, "folder")?.mtimeMs}`;
}

/** The resolved groups that were archived, made anew from their latest backups. */
export async function readArchivedFixes(ledger: LedgerParts): Promise<Group[]> {
  const { logs, paths } = ledger.store;
  const receipts = logs.retentionEvents.contents.entries;
  const wanted = new Set(receipts.length > 0 ? archivedFixKeys(ledger) : []);
  const groups: Group[] = [];
  for (const receipt of receipts.toReversed()) {
    if (receipt.eventType !== "retention_lifecycle" || !receipt.backupPath || !receipt.recurrenceKey) continue;
    const key = ledger.curation.resolve(receipt.recurrenceKey);
    if (!wanted.delete(key)) continue;
    // A backup that was deleted or cannot be read must not stop a vent from being recorded.
    const backup = await readBackup(backupPathIn(paths.backupDir, receipt.backupPath)).catch(() => undefined);
    const [first, ...rest] = backup ? await someVentsIn(backup) : [];
    if (!first) continue;
    const group = new Group(key, first);
    for (const vent of rest) group.add(vent);
    for (const vent of group.vents) vent.group = group;
    group.decide(ledger.decisions.about(key));
    groups.push(group);
  }
  return groups;
}

async function someVentsIn(backup: Backup): Promise<Vent[]> {
  const stored = await ventsInBackup({ ...backup, lines: [...sample(backup.lines, VENTS_READ)], wholeFile: undefined });
  return stored.flatMap((fields) => {
    const vent = new Vent(fields, ARCHIVED);
    for (const event of backup.amendments) if (event.ventId === fields.id) vent.amend(event);
    return vent.isRetracted ? [] : vent;
  });
}

/** Those of `vents` whose question is still open: nobody has decided on the new group, merged the two or parted them. */
export function possibleRegressionsAmong(vents: readonly Vent[], ledger: LedgerParts): PossibleRegression[] {
  const { curation, decisions, store } = ledger;
  const { contents } = store.logs.reviewEvents;
  const apart = vents.length > 0 ? curation.keptApart() : undefined;
  const byPair = new Map<string, PossibleRegression>();
  for (const vent of vents) {
    const { group } = vent;
    const fix = contents.entries[contents.indexOf(String(vent.fields.resemblesFix)) ?? -1];
    const resolvedKey = fix && curation.resolve(fix.recurrenceKey);
    if (!resolvedKey || group?.state !== "new" || group.key === resolvedKey) continue;
    if (decisions.review(resolvedKey) !== fix || apart?.get(group.key)?.has(resolvedKey)) continue;
    byPair.set(`${group.key} ${resolvedKey}`, { vent, group, resolvedKey });
  }
  return [...byPair.values()];
}
