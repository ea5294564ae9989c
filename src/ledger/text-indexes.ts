import { Matcher } from "../matching/matcher.ts";
import { SearchIndex } from "../matching/search-index.ts";
import type { AmendEvent } from "../model/events.ts";
import { TEXT_LIMITS } from "../model/vent-record.ts";
import { forEachYielding } from "../support/event-loop.ts";
import type { Group } from "./group.ts";
import { ARCHIVED } from "./past-fixes.ts";
import type { Vent } from "./vent.ts";

const SEARCHED_FIELDS = [...Object.keys(TEXT_LIMITS).filter((name) => name !== "summary"), "tool", "packageName"];

/** A longer key is nearly always made from the summary, and would only repeat its words. */
const LONGEST_GIVEN_KEY = 56;

interface Indexed {
  readonly vents: readonly Vent[];
  groupOf(key: string): Group | undefined;
  archivedFixes(): Promise<Group[]>;
}

interface Fed<Index> {
  index: Index;
  /** How many of the ledger's vents it has been offered. */
  seen: number;
}

/** The word indexes over a ledger's vents. Each is built on first use and lives only in memory. */
export class TextIndexes {
  private readonly ledger: Indexed;
  private readonly matchers = new Map<string, Fed<Matcher<Vent, Group>>>();
  private search: Fed<SearchIndex<Vent>> | undefined;

  constructor(ledger: Indexed) {
    this.ledger = ledger;
  }

  /** It knows the project's vents, and those of its archived fixes. */
  async matcher(project: string): Promise<Matcher<Vent, Group>> {
    const fed = this.matchers.get(project) ?? { index: this.newMatcher(), seen: 0 };
    const add = (vent: Vent): void => (vent.project === project ? fed.index.add(vent) : undefined);
    if (!this.matchers.has(project)) for (const { vents } of await this.ledger.archivedFixes()) vents.forEach(add);
    this.matchers.set(project, fed);
    return this.feed(fed, add);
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

  private newMatcher(): Matcher<Vent, Group> {
    return new Matcher<Vent, Group>({
      // An archived group may since have got new vents.
      groupOf: ({ group, position }) => (position === ARCHIVED && group && this.ledger.groupOf(group.key)) || group,
      notesOf: (group) => group.vents,
    });
  }

  private async feed<Index>(fed: Fed<Index>, add: (vent: Vent) => void): Promise<Index> {
    await forEachYielding(this.ledger.vents, (vent) => !vent.isRetracted && add(vent), fed.seen);
    fed.seen = this.ledger.vents.length;
    return fed.index;
  }
}

/** All that `search` reads of a vent besides its summary. */
function searchedBody({ fields, key, category }: Vent): string {
  let body = key.length < LONGEST_GIVEN_KEY ? key : category;
  for (const name of SEARCHED_FIELDS) if (typeof fields[name] === "string") body += ` ${fields[name]}`;
  return Array.isArray(fields.tags)
    ? `${body} ${fields.tags.filter((tag) => typeof tag === "string").join(" ")}`
    : body;
}
