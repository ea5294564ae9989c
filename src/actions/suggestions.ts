// Tab completion: the grammar's own words, and ids and names from the store and the logs.
import { completionOf, type Suggestion } from "../grammar/completion.ts";
import type { FieldRules } from "../grammar/field.ts";
import type { Group } from "../ledger/group.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { projectName } from "../ledger/projects.ts";
import { topGroups } from "../ledger/ranking.ts";
import { tally } from "../ledger/selection.ts";
import type { Vent } from "../ledger/vent.ts";
import type { Action, Reader } from "./action.ts";
import { findingsWithId } from "./findings.ts";

const MAX_OFFERS = 20;
const SCAN_TIMEOUT_MS = 3000;
const NAMES = {
  tags: (vent: Vent) => vent.tags,
  tools: (vent: Vent) => [vent.tool],
  packages: (vent: Vent) => [vent.packageName],
  projects: (vent: Vent) => [projectName(vent.project)],
};

/** The words that could end a half-typed command. `head` is the text that stays before them. */
export async function suggestionsFor(
  actions: readonly Action[],
  line: string,
  reader: Reader,
): Promise<{ head: string; partial: string; found: Suggestion[] }> {
  const { head, partial, suggestions, offers } = completionOf(actions, line);
  // A store that cannot be read offers nothing; running the command will say why.
  const stored = offers
    ? await reader.db.read((ledger) => storeSuggestions(ledger, offers, partial)).catch(() => [])
    : [];
  const logged = offers === "keys" && stored.length === 0 ? await findingSuggestions(partial, reader) : [];
  return {
    head,
    partial,
    found: [...suggestions.filter(({ word }) => word.startsWith(partial)), ...stored, ...logged],
  };
}

/** Logs that were scanned before take little time, but a first scan is too long to wait for at a prompt. */
async function findingSuggestions(partial: string, reader: Reader): Promise<Suggestion[]> {
  if (!/^[\da-f]{2,8}$/.test(partial)) return [];
  const signal = AbortSignal.timeout(SCAN_TIMEOUT_MS);
  const findings = await findingsWithId(partial, { ...reader, signal }).catch(() => []);
  return findings.map(({ id, title }) => ({ word: id, description: title }));
}

/** The store's ids, keys or facet values that hold `partial`, the likeliest first. */
async function storeSuggestions(
  ledger: Ledger,
  kind: NonNullable<FieldRules["offers"]>,
  partial: string,
): Promise<Suggestion[]> {
  if (kind === "keys") {
    const byId = (group: Group): boolean => group.shortId.startsWith(partial);
    // One letter is more likely the start of an id than a part of a key, and nearly every key holds it.
    const byKey = ({ key }: Group): boolean => (partial.length > 1 ? key.includes(partial) : key.startsWith(partial));
    const { page } = await topGroups(ledger.groups, (group) => byId(group) || byKey(group), { limit: MAX_OFFERS });
    return page.map((group) => ({ word: byId(group) ? group.shortId : group.key, description: group.title }));
  }
  const namesOf = (vent: Vent): (string | undefined)[] =>
    vent.group ? NAMES[kind](vent).filter((name) => name?.includes(partial)) : [];
  return (await tally(ledger.vents, MAX_OFFERS, namesOf)).map(({ name }) => ({ word: name }));
}
