// A unique prefix stands for a key or an id. So does the start of a key's words, without its category.
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import type { Vent } from "./vent.ts";

const CHOICES_SHOWN = 5;

/** The whole key that `given` stands for: a group's, or one that was merged or renamed into a group. */
export function completeKey(ledger: Ledger, given: string, extra: Iterable<string> = []): string | undefined {
  const others = [...extra];
  if (ledger.groupOf(given) || others.includes(given)) return given;
  const start = given.toLowerCase();
  const aliases = [...ledger.curation.aliases.keys()].filter((key) => ledger.groupOf(key));
  const tests = [(key: string) => key.startsWith(given), (key: string) => key.startsWith(start, key.indexOf(":") + 1)];
  for (const test of tests) {
    // A group's own key comes first, or every merge would make its old prefixes ambiguous.
    for (const keys of [new Set([...ledger.groupsByKey.keys(), ...others].filter(test)), aliases.filter(test)]) {
      const found = only([...keys], given, "keys");
      if (found) return found;
    }
  }
  return undefined;
}

export function findKey(ledger: Ledger, given: string, extra?: Iterable<string>): string {
  const key = completeKey(ledger, given, extra);
  if (key) return key;
  throw new VentError("not_found", `No group has the key "${given}". "review all" lists the keys.`);
}

export function findGroup(ledger: Ledger, given: string): Group {
  return ledger.groupOf(findKey(ledger, given)) as Group;
}

export function findGroupByKeyOrId(ledger: Ledger, given: string): Group {
  const key = completeKey(ledger, given);
  return (key ? ledger.groupOf(key) : ventWithId(ledger, given)?.group) ?? findGroup(ledger, given);
}

/** Vents that fail `isVisible` are treated as absent, so that their ids cannot be probed. */
export function findVent(ledger: Ledger, given: string, isVisible?: (vent: Vent) => boolean): Vent {
  const vent = ventWithId(ledger, given, isVisible);
  if (vent?.isRetracted) throw new VentError("refused", `Vent ${given} was retracted. Record a new one instead.`);
  if (vent) return vent;
  const mend = isVisible ? "An agent may touch only its own session's vents." : `"list" and "search" show ids.`;
  throw new VentError("not_found", `No vent ${isVisible ? "of this session " : ""}has the id "${given}". ${mend}`);
}

function ventWithId(ledger: Ledger, given: string, isVisible = (_: Vent): boolean => true): Vent | undefined {
  const exact = ledger.ventById(given);
  if (exact && isVisible(exact)) return exact;
  const ids = ledger.vents.filter((vent) => vent.fields.id.startsWith(given) && isVisible(vent));
  const id = only(unique(ids.map((vent) => vent.fields.id)), given, "ids");
  return id === undefined ? undefined : ledger.ventById(id);
}

function only(matches: string[], given: string, what: string): string | undefined {
  if (matches.length <= 1) return matches[0];
  const choices = matches.sort().slice(0, CHOICES_SHOWN).join(", ") + (matches.length > CHOICES_SHOWN ? ", …" : "");
  throw new VentError("not_found", `"${given}" starts ${matches.length} ${what}: ${choices}. Give more of it.`);
}
