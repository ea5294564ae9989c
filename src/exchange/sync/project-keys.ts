// Keys belong to the whole store, and are made of vents' words. These are the ones that a project's remote may hear of.
import type { Ledger } from "../../ledger/ledger.ts";
import { covers } from "../../ledger/projects.ts";
import type { Vent } from "../../ledger/vent.ts";
import type { EventOf } from "../../model/events.ts";
import { readKey } from "../../model/keys.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { groupBy } from "../../support/collections.ts";
import { forEachYielding } from "../../support/event-loop.ts";
import { keysIn } from "../import/line-keys.ts";

export type SharedEvent = EventOf<
  "review_state" | "group_title" | "workaround_approval" | "recurrence_curation" | "vent_amendment"
>;

export class ProjectKeys {
  /** The project's vents, retracted ones included. */
  readonly vents: Vent[] = [];
  readonly own = new Set<string>();
  private readonly others = new Set<string>();
  private readonly ledger: Ledger;
  private readonly project: string;

  private constructor(ledger: Ledger, project: string) {
    this.ledger = ledger;
    this.project = project;
  }

  static async of(ledger: Ledger, project: string): Promise<ProjectKeys> {
    const keys = new ProjectKeys(ledger, project);
    const { logs } = ledger.store;
    await forEachYielding(ledger.vents, (vent) => keys.addVent(vent));
    // An archived group has no vents here, so only its decisions say whose it is.
    await forEachYielding(logs.reviewEvents.contents.entries, (event) => {
      if (event.eventType === "review_state" && event.projects && keys.namesOnlyProject(event)) {
        keys.own.add(event.recurrenceKey);
      }
    });
    for (const receipt of logs.retentionEvents.contents.entries) {
      const key = "recurrenceKey" in receipt && receipt.recurrenceKey;
      if (key && !keys.own.has(key)) keys.others.add(key);
    }
    keys.followCuration();
    return keys;
  }

  /** Whether only other projects use the key. */
  isForeign(key: string): boolean {
    return this.others.has(key) && !this.own.has(key);
  }

  isAbout(event: SharedEvent): boolean {
    if (event.eventType === "vent_amendment") return this.ledger.ventById(event.ventId)?.project === this.project;
    const projects = "projects" in event ? event.projects : undefined;
    return keysIn(event).every((key) => this.own.has(key)) && covers({ projects }, this.project);
  }

  /** Whether it is about no other project as well, whose words its note could hold. */
  isOnlyAbout(event: SharedEvent): boolean {
    if (!this.isAbout(event)) return false;
    if ("projects" in event && event.projects) return this.namesOnlyProject(event);
    return keysIn(event).every((key) => !this.others.has(this.ledger.curation.resolve(key)));
  }

  private namesOnlyProject({ projects = [] }: { projects?: string[] }): boolean {
    return projects.length > 0 && projects.every((name) => covers({ projects: [name] }, this.project));
  }

  private addVent(vent: Vent): void {
    const isOurs = vent.project === this.project;
    if (isOurs) this.vents.push(vent);
    if (isOurs && vent.isRetracted) return;
    const keys = isOurs ? this.own : this.others;
    const stored = this.ledger.store.logs.vents.contents.entries[vent.position];
    keys.add(vent.key);
    if (stored !== vent.fields) keys.add(readKey(stored?.recurrenceKey) ?? vent.key);
  }

  /** Adds the keys that a key was merged into or renamed to, except for a merge into another project's group. */
  private followCuration(): void {
    const { curation, store } = this.ledger;
    // A set's loop also visits what is added on the way.
    for (const key of this.others) this.others.add(curation.aliases.get(key)?.target ?? key);
    const bySource = groupBy(store.logs.curationEvents.contents.entries, (event) => event.sourceRecurrenceKey);
    for (const key of this.own) {
      for (const { action, targetRecurrenceKey: target } of bySource.get(key) ?? []) {
        if (target && (action === "rename" || !this.others.has(target))) this.own.add(target);
      }
    }
  }
}

export function isSynced({ context }: { context: { source?: unknown } }): boolean {
  return context.source === SOURCES.sync;
}

export function sharedEvents({ store: { logs } }: Ledger): SharedEvent[][] {
  return [logs.amendEvents, logs.curationEvents, logs.reviewEvents].map(({ contents }) => contents.entries);
}
