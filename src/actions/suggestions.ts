import type { Suggestion } from "../grammar/completion.ts";
import type { Reading } from "../grammar/field.ts";
import { summarise } from "../ledger/describe.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { projectName } from "../ledger/projects.ts";
import { topGroups } from "../ledger/ranking.ts";
import { tally } from "../ledger/selection.ts";
import type { Vent } from "../ledger/vent.ts";

const MAX_OFFERS = 20;
const NAMES = {
  tags: (vent: Vent) => vent.tags,
  tools: (vent: Vent) => [vent.tool],
  packages: (vent: Vent) => [vent.packageName],
  projects: (vent: Vent) => [projectName(vent.project)],
};

/** The store's keys or facet values that hold `partial`, the likeliest first. */
export async function storeSuggestions(
  ledger: Ledger,
  kind: NonNullable<Reading["offers"]>,
  partial: string,
): Promise<Suggestion[]> {
  if (kind === "keys") {
    const { page } = await topGroups(ledger.groups, ({ key }) => key.includes(partial), { limit: MAX_OFFERS });
    return page.map((group) => ({
      word: group.key,
      description: summarise(group).latestSummary,
    }));
  }
  const namesOf = (vent: Vent): (string | undefined)[] =>
    vent.group ? NAMES[kind](vent).filter((name) => name?.includes(partial)) : [];
  return (await tally(ledger.vents, MAX_OFFERS, namesOf)).map(({ name }) => ({ word: name }));
}
