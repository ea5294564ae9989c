import { Matcher } from "../matching/matcher.ts";
import { SearchIndex } from "../matching/search-index.ts";
import type { AmendEvent } from "../model/events.ts";
import { TEXT_LIMITS } from "../model/vent-record.ts";
import { getOrCreate } from "../support/collections.ts";
import { forEachYielding } from "../support/event-loop.ts";
import type { Group } from "./group.ts";
import type { Vent } from "./vent.ts";

const SEARCHED_FIELDS = [...Object.keys(TEXT_LIMITS).filter((name) => name !== "summary"), "tool", "packageName"];

interface Fed<Index> {
  index: Index;
  /** How many of the ledger's vents it has been offered. */
  seen: number;
}

/** The word indexes over a ledger's vents. Each is built on first use and lives only in memory. */
export class TextIndexes {
  private readonly vents: readonly Vent[];
  private readonly matchers = new Map<string, Fed<Matcher<Vent, Group>>>();
  private search: Fed<SearchIndex<Vent>> | undefined;

  constructor(vents: readonly Vent[]) {
    this.vents = vents;
  }

  matcher(project: string): Promise<Matcher<Vent, Group>> {
    const fed = getOrCreate(this.matchers, project, () => ({
      index: new Matcher<Vent, Group>({ groupOf: (vent) => vent.group, notesOf: (group) => group.vents }),
      seen: 0,
    }));
    return this.feed(fed, (vent) => vent.project === project && fed.index.add(vent));
  }

  searchIndex(): Promise<SearchIndex<Vent>> {
    this.search ??= { index: new SearchIndex(), seen: 0 };
    const { index } = this.search;
    return this.feed(this.search, (vent) => index.add(vent, vent.summary, searchedBody(vent)));
  }

  /** The indexes only grow, so one whose text has changed is dropped. Moving a vent to another key changes none. */
  forget(vent: Vent, { changes }: AmendEvent): void {
    const onlyMoved = changes && Object.keys(changes).every((name) => name === "recurrenceKey" || name === "category");
    if (!onlyMoved) this.matchers.delete(vent.project);
    this.search = undefined;
  }

  private async feed<Index>(fed: Fed<Index>, add: (vent: Vent) => void): Promise<Index> {
    await forEachYielding(this.vents, (vent) => !vent.isRetracted && add(vent), fed.seen);
    fed.seen = this.vents.length;
    return fed.index;
  }
}

/** All that `search` reads of a vent besides its summary. */
function searchedBody({ fields, key }: Vent): string {
  let body = key;
  for (const name of SEARCHED_FIELDS) if (typeof fields[name] === "string") body += ` ${fields[name]}`;
  return Array.isArray(fields.tags)
    ? `${body} ${fields.tags.filter((tag) => typeof tag === "string").join(" ")}`
    : body;
}
