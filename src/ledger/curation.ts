import type { CurationEvent } from "../model/events.ts";
import { getOrCreate } from "../support/collections.ts";

export interface Alias {
  source: string;
  target: string;
  event: CurationEvent;
}

/** The merges and renames in force, replayed from their events. */
export class Curation {
  readonly aliases = new Map<string, Alias>();
  /** Merges that were removed as wrong, which are never proposed again. */
  private readonly removed: Alias[] = [];
  /** How many stored events were ignored because they would have closed a cycle. */
  quarantined = 0;
  /** Goes up whenever `home` may answer differently. */
  renameVersion = 0;
  private readonly mentioned = new Set<string>();
  /** For each key, a later key in its chain of aliases (or of renames alone), so that a long chain is walked only once. */
  private readonly shortcuts = { all: new Map<string, string>(), renames: new Map<string, string>() };

  apply(event: CurationEvent, source: string, target: string | undefined): void {
    const earlier = this.aliases.get(source);
    if (target !== undefined && this.wouldCycle(source, target)) {
      this.quarantined++;
      return;
    }
    if (event.action === "rename" || earlier?.event.action === "rename") this.renameVersion++;
    if (earlier) for (const shortcuts of Object.values(this.shortcuts)) shortcuts.clear();
    this.mentioned.add(source);
    if (target === undefined) {
      this.aliases.delete(source);
      if (earlier && !event.undoes) this.removed.push(earlier);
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
    return this.aliases.has(key) ? this.endOfChain(key, "all") : key;
  }

  /** Where decisions about `key` count: they follow a rename, but a merge leaves the target's own in force. */
  home(key: string): string {
    return this.endOfChain(key, "renames");
  }

  /** The aliases that lead from `key` to its group. */
  path(key: string): Alias[] {
    const steps: Alias[] = [];
    for (let alias = this.aliases.get(key); alias; alias = this.aliases.get(alias.target)) steps.push(alias);
    return steps;
  }

  /** For each group's key, the keys of the groups that were said to be another problem. */
  keptApart(): Map<string, Set<string>> {
    const apart = new Map<string, Set<string>>();
    for (const { source, target } of this.removed) {
      const [a, b] = [this.resolve(source), this.resolve(target)];
      getOrCreate(apart, a, () => new Set()).add(b);
      getOrCreate(apart, b, () => new Set()).add(a);
    }
    return apart;
  }

  wouldCycle(source: string, target: string): boolean {
    if (!this.aliases.has(source)) return this.resolve(target) === source;
    return source === target || this.path(target).some((alias) => alias.target === source);
  }

  private endOfChain(key: string, through: "all" | "renames"): string {
    const shortcuts = this.shortcuts[through];
    const passed: string[] = [];
    let end = key;
    for (let alias = this.aliases.get(end); alias; alias = this.aliases.get(end)) {
      if (through === "renames" && alias.event.action !== "rename") break;
      passed.push(end);
      end = shortcuts.get(end) ?? alias.target;
    }
    if (passed.length > 1) for (const step of passed) shortcuts.set(step, end);
    return end;
  }
}
