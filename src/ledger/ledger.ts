import type { AmendEvent } from "../model/events.ts";
import type { Logs, Store } from "../store/store.ts";
import { getOrCreate, mapValues } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import { Curation } from "./curation.ts";
import { Decisions } from "./decisions.ts";
import { eventsToApply, needsReplay } from "./event-order.ts";
import { Group } from "./group.ts";
import { couldBeMangled, isMangled, spellingsOf } from "./mangled-keys.ts";
import { archiveVersion, type PossibleRegression, possibleRegressionsAmong, readArchivedFixes } from "./past-fixes.ts";
import { TextIndexes } from "./text-indexes.ts";
import { Vent } from "./vent.ts";

type Sources = { [Name in keyof Logs]: Logs[Name]["contents"] };

/** The vents, groups and decisions in a store. It catches up on appended lines, and is rebuilt after any other change. */
export class Ledger {
  readonly store: Store;
  /** In file order, retracted ones included. */
  readonly vents: Vent[] = [];
  readonly groupsByKey = new Map<string, Group>();
  readonly curation = new Curation();
  readonly indexes = new TextIndexes(this);
  decisions = new Decisions(this.curation);
  /** Retracted ones left out. */
  ventCount = 0;
  private readonly sources: Sources;
  private readonly amendments = new Map<string, AmendEvent[]>();
  private readonly sessions = new Map<string, { vents: Vent[]; seen: number }>();
  private readonly applied = { curation: 0, amendments: 0, decisions: 0, receipts: 0, renameVersion: 0 };
  private hasMangledEvents = false;
  private groupList: Group[] | undefined;
  private archive: { version: string; fixes: Group[] } | undefined;
  private readonly resemblingFixes: Vent[] = [];
  private knownPossibleRegressions: PossibleRegression[] | undefined;

  constructor(store: Store) {
    this.store = store;
    this.sources = mapValues(store.logs, (log) => log.contents) as Sources;
  }

  get groups(): readonly Group[] {
    this.groupList ??= [...this.groupsByKey.values()];
    return this.groupList;
  }

  groupOf(key: string): Group | undefined {
    return this.groupsByKey.get(this.curation.resolve(key));
  }

  /** The new groups that resembled a resolved one when they were recorded, and that nobody has judged. */
  get possibleRegressions(): readonly PossibleRegression[] {
    this.knownPossibleRegressions ??= possibleRegressionsAmong(this.resemblingFixes, this);
    return this.knownPossibleRegressions;
  }

  /** The resolved groups that only backups hold. They are not among `groups`, but a new vent may match one. */
  async archivedFixes(): Promise<Group[]> {
    this.archive ??= { version: archiveVersion(this.store), fixes: await readArchivedFixes(this) };
    return this.archive.fixes.filter(({ key }) => !this.groupOf(key));
  }

  ventById(id: string): Vent | undefined {
    return this.vents[this.sources.vents.indexOf(id) ?? -1];
  }

  /** Retracted ones included. Each call looks only at the vents that were added since the last. */
  ventsOfSession(session: string): readonly Vent[] {
    const known = getOrCreate(this.sessions, session, () => ({ vents: [], seen: 0 }));
    for (; known.seen < this.vents.length; known.seen++) {
      const vent = this.vents[known.seen] as Vent;
      if (vent.session === session) known.vents.push(vent);
    }
    return known.vents;
  }

  canCatchUp(): boolean {
    const names = ["vents", "reviewEvents", "curationEvents", "retentionEvents", "amendEvents"] as const;
    return (
      names.every((name) => this.store.logs[name].contents === this.sources[name]) &&
      (!this.archive || this.archive.version === archiveVersion(this.store)) &&
      !needsReplay(this.sources.curationEvents.entries, this.applied.curation) &&
      !needsReplay(this.sources.amendEvents.entries, this.applied.amendments) &&
      !needsReplay(this.sources.reviewEvents.entries, this.applied.decisions) &&
      !(this.hasMangledEvents && this.sources.vents.entries.slice(this.vents.length).some(couldBeMangled))
    );
  }

  async catchUp(): Promise<void> {
    // A merge or an amendment dissolves the group that it touches, and that group's vents are then placed again.
    const displaced: Vent[] = [];
    this.knownPossibleRegressions = undefined;
    await this.applyCuration(displaced);
    await this.applyAmendments(displaced);
    await this.applyDecisions();
    displaced.sort((a, b) => a.position - b.position);
    await forEachYielding(displaced, (vent) => this.place(vent));
    await forEachYielding(
      this.sources.vents.entries,
      (fields, position) => {
        const vent = new Vent(fields, position);
        if (this.amendments.size > 0) for (const event of this.amendments.get(fields.id) ?? []) vent.amend(event);
        this.vents.push(vent);
        if (fields.resemblesFix) this.resemblingFixes.push(vent);
        this.place(vent);
      },
      this.vents.length,
    );
  }

  private async applyCuration(displaced: Vent[]): Promise<void> {
    const { entries } = this.sources.curationEvents;
    await forEachYielding(eventsToApply(entries, this.applied.curation), (event) => {
      const target = event.targetRecurrenceKey && this.spellings(event.targetRecurrenceKey, event.createdAt)[0];
      for (const source of this.spellings(event.sourceRecurrenceKey, event.createdAt)) {
        this.dissolve(this.groupOf(source), displaced);
        if (source !== target) this.curation.apply(event, source, target);
      }
    });
    this.applied.curation = entries.length;
  }

  private async applyAmendments(displaced: Vent[]): Promise<void> {
    const { entries } = this.sources.amendEvents;
    await forEachYielding(eventsToApply(entries, this.applied.amendments), (event) => {
      getOrCreate(this.amendments, event.ventId, () => []).push(event);
      const vent = this.ventById(event.ventId);
      if (!vent) return;
      this.dissolve(vent.group, displaced);
      vent.amend(event);
      this.indexes.forget(vent, event);
    });
    this.applied.amendments = entries.length;
  }

  private async applyDecisions(): Promise<void> {
    const touched = new Set<string>();
    if (this.applied.renameVersion !== this.curation.renameVersion) {
      for (const key of this.decisions.keys) touched.add(key);
      this.decisions = new Decisions(this.curation);
      this.applied.decisions = 0;
      this.applied.receipts = 0;
      this.applied.renameVersion = this.curation.renameVersion;
    }
    const { entries } = this.sources.reviewEvents;
    await forEachYielding(eventsToApply(entries, this.applied.decisions), (event) => {
      for (const key of this.spellings(event.recurrenceKey, event.createdAt)) {
        touched.add(this.decisions.add(event, key));
      }
    });
    this.applied.decisions = entries.length;
    const receipts = this.sources.retentionEvents.entries;
    for (const receipt of receipts.slice(this.applied.receipts)) {
      if (receipt.eventType === "retention_lifecycle") this.decisions.addRegressions(receipt);
    }
    this.applied.receipts = receipts.length;
    for (const key of touched) this.groupsByKey.get(key)?.decide(this.decisions.about(key));
  }

  private place(vent: Vent): void {
    if (vent.isRetracted) return;
    const key = this.curation.resolve(vent.key);
    let group = this.groupsByKey.get(key);
    if (group) group.add(vent);
    else {
      group = new Group(key, vent);
      group.decide(this.decisions.about(key));
      this.groupsByKey.set(key, group);
      this.groupList?.push(group);
    }
    vent.group = group;
    this.ventCount++;
  }

  private dissolve(group: Group | undefined, displaced: Vent[]): void {
    if (!group) return;
    this.groupsByKey.delete(group.key);
    this.groupList = undefined;
    this.ventCount -= group.count;
    for (const vent of group.vents) {
      vent.group = undefined;
      displaced.push(vent);
    }
  }

  private spellings(key: string, eventTime: string): string[] {
    this.hasMangledEvents ||= isMangled(key);
    return spellingsOf(key, eventTime, this.sources.vents.entries);
  }
}
