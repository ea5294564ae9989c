import type { CurationEvent } from "../model/events.ts";

export interface Alias {
  source: string;
  target: string;
  event: CurationEvent;
}

/** The merges and renames in force, replayed from their events. */
export class Curation {
  readonly aliases = new Map<string, Alias>();
  /** Merges that were taken back, which are never proposed again. */
  readonly removed: Alias[] = [];
  /** Stored events that would have closed a cycle. */
  quarantined = 0;
  /** Goes up whenever `home` may answer differently. */
  renameVersion = 0;
  private readonly mentioned = new Set<string>();

  apply(event: CurationEvent, source: string, target: string | undefined): void {
    const earlier = this.aliases.get(source);
    if (target !== undefined && this.wouldCycle(source, target)) {
      this.quarantined++;
      return;
    }
    if (event.action === "rename" || earlier?.event.action === "rename") this.renameVersion++;
    this.mentioned.add(source);
    if (target === undefined) {
      this.aliases.delete(source);
      if (earlier) this.removed.push(earlier);
    } else {
      this.mentioned.add(target);
      this.aliases.set(source, { source, target, event });
    }
  }

  mentions(key: string): boolean {
    return this.mentioned.has(key);
  }

  /** The key of the group that `key` belongs to. */
  resolve(key: string): string {
    let current = key;
    for (let alias = this.aliases.get(current); alias; alias = this.aliases.get(current)) current = alias.target;
    return current;
  }

  /** Where decisions about `key` count: they follow a rename, but a merge leaves the target's own in force. */
  home(key: string): string {
    return this.path(key).find(({ event }) => event.action === "merge")?.source ?? this.resolve(key);
  }

  /** The aliases that lead from `key` to its group. */
  path(key: string): Alias[] {
    const steps: Alias[] = [];
    for (let alias = this.aliases.get(key); alias; alias = this.aliases.get(alias.target)) steps.push(alias);
    return steps;
  }

  wouldCycle(source: string, target: string): boolean {
    return source === target || this.path(target).some((alias) => alias.target === source);
  }
}
