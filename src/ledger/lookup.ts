// Finds the group or vent that a caller names. A group is named by its key, its short id, or a unique start of the key
// with or without its category.
import { categoryOfKey, deriveKey, hashedKey, plainKey } from "../model/keys.ts";
import { CATEGORIES, type Category } from "../model/vocabulary.ts";
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { archivedFixKeys } from "./past-fixes.ts";
import { isShortId, shortIdOf } from "./titles.ts";
import type { Vent } from "./vent.ts";

const CHOICES_SHOWN = 5;

/** The whole key that `given` stands for: a group's, or one that was merged or renamed into a group. */
export function completeKey(ledger: Ledger, given: string, extra: Iterable<string> = []): string | undefined {
  const others = [...extra];
  if (ledger.groupOf(given) || others.includes(given)) return given;
  const start = given.toLowerCase();
  const byId = keyWithShortId(ledger, start, others);
  if (byId || isFormerKey(ledger, given)) return byId;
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

/** A key that was merged or renamed keeps its short id, which then leads to its group. */
export function keyWithShortId(ledger: Ledger, id: string, extra: readonly string[] = []): string | undefined {
  if (!isShortId(id)) return undefined;
  const hasId = (key: string): boolean => shortIdOf(key) === id;
  const known = [...ledger.groupsByKey.keys(), ...ledger.curation.aliases.keys()].filter(hasId);
  const matches = unique([...known.filter((key) => ledger.groupOf(key)), ...extra.filter(hasId)]);
  if (matches.length <= 1) return matches[0];
  throw new VentError("not_found", `"${id}" is the id of ${matches.join(" and ")}. Give the key instead.`);
}

/** Whether `given` names in full a key whose vents are gone. It must not then be taken for the start of another key. */
function isFormerKey({ decisions, curation, vents, groupsByKey }: Ledger, given: string): boolean {
  const keys = given.includes(":") ? [given] : CATEGORIES.map((category) => `${category}:${given.toLowerCase()}`);
  if (keys.some((key) => groupsByKey.has(curation.resolve(key)))) return false;
  return (
    keys.some((key) => decisions.history(key).length > 0 || curation.mentions(key)) ||
    vents.some(({ isRetracted, key }) => isRetracted && keys.includes(key))
  );
}

/** The key for a summary: the one that the same summary has here already, and never that of a different summary. */
export function keyForSummary(ledger: Ledger, category: Category, summary: string): string {
  const [plain, hashed] = [plainKey(category, summary), hashedKey(category, summary)];
  if (ledger.groupOf(hashed)) return hashed;
  // A key's first vent says which summary the key stands for.
  const owner = ledger.groupOf(plain)?.vents.find((vent) => vent.key === plain);
  if (!owner || !hasDerivedKey(owner)) return deriveKey(category, summary);
  return hashedKey(category, owner.redactedSummary) === hashed ? plain : hashed;
}

/** Whether a vent's key was made from its summary, as opposed to given. */
export function hasDerivedKey({ key, redactedSummary }: Vent): boolean {
  const category = categoryOfKey(key) ?? "other";
  return key === plainKey(category, redactedSummary) || key === hashedKey(category, redactedSummary);
}

export function findKey(ledger: Ledger, given: string, extra?: Iterable<string>): string {
  const key = completeKey(ledger, given, extra);
  if (key) return key;
  throw new VentError("not_found", `No group has the key or id "${given}". "review all" lists them.`);
}

export function findGroup(ledger: Ledger, given: string): Group {
  return ledger.groupOf(findKey(ledger, given)) as Group;
}

/** As `findKey`, but it also finds a resolved group that was archived, since a new vent may belong to that. */
export function findTargetKey(ledger: Ledger, given: string): string {
  return completeKey(ledger, given) ?? findKey(ledger, given, archivedFixKeys(ledger));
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

/** The one match, if there is any. Several are an error. */
function only(matches: string[], given: string, what: string): string | undefined {
  if (matches.length <= 1) return matches[0];
  const choices = matches.sort().slice(0, CHOICES_SHOWN).join(", ") + (matches.length > CHOICES_SHOWN ? ", …" : "");
  throw new VentError("not_found", `"${given}" starts ${matches.length} ${what}: ${choices}. Give more of it.`);
}
