// The word indexes over a ledger's vents, held in memory. Most processes make only one query, so the first query gets
// a quick index of just its own words. A second, different query gets a full index.
import { Matcher } from "../matching/matcher.ts";
import { SearchIndex } from "../matching/search-index.ts";
import type { Note } from "../matching/similarity.ts";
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

interface Built<Index> {
  index: Index;
  /** The one query that it can answer. Absent for a full index. */
  onlyFor?: string;
  /** How many of the ledger's vents it has been offered. */
  seen: number;
}

export class TextIndexes {
  private readonly ledger: Indexed;
  private readonly matchers = new Map<string, Built<Matcher<Vent, Group>>>();
  private search: Built<SearchIndex<Vent>> | undefined;

  constructor(ledger: Indexed) {
    this.ledger = ledger;
  }

  /** It knows the project's vents, and those of its archived fixes. Give `note` if it will match only that. */
  async matcher(project: string, note?: Note): Promise<Matcher<Vent, Group>> {
    const query = note && `${note.summary}\n${note.evidence}`;
    let built = this.matchers.get(project);
    if (!built || !canAnswer(built, query)) {
      const onlyNote = built ? undefined : note;
      built = { index: this.newMatcher(onlyNote), onlyFor: onlyNote && query, seen: 0 };
      const archived = (await this.ledger.archivedFixes()).flatMap(({ vents }) => vents);
      for (const vent of archived) if (vent.project === project) built.index.add(vent);
    }
    const { index } = built;
    this.matchers.set(project, built);
    return this.catchUp(built, (vent) => {
      if (vent.project === project) index.add(vent);
    });
  }

  searchIndex(query: string): Promise<SearchIndex<Vent>> {
    const onlyFor = this.search ? undefined : query;
    if (!this.search || !canAnswer(this.search, query)) {
      this.search = { index: new SearchIndex(onlyFor), onlyFor, seen: 0 };
    }
    const { index } = this.search;
    return this.catchUp(this.search, (vent) => index.add(vent, vent.summary, searchedBody(vent)));
  }

  /** The indexes only grow, so one whose text has changed is dropped. Moving a vent to another key changes none. */
  forget(vent: Vent, { changes }: AmendEvent): void {
    const onlyMoved = changes && Object.keys(changes).every((name) => name === "recurrenceKey" || name === "category");
    if (!onlyMoved) this.matchers.delete(vent.project);
    this.search = undefined;
  }

  private newMatcher(onlyNote: Note | undefined): Matcher<Vent, Group> {
    // An archived group may since have got new vents.
    const groupOf = ({ group, position }: Vent): Group | undefined =>
      (position === ARCHIVED && group && this.ledger.groupOf(group.key)) || group;
    return new Matcher({ groupOf, notesOf: (group) => group.vents }, { onlyNote });
  }

  private async catchUp<Index>(built: Built<Index>, add: (vent: Vent) => void): Promise<Index> {
    await forEachYielding(this.ledger.vents, (vent) => !vent.isRetracted && add(vent), built.seen);
    built.seen = this.ledger.vents.length;
    return built.index;
  }
}

function canAnswer({ onlyFor }: Built<unknown>, query: string | undefined): boolean {
  return onlyFor === undefined || onlyFor === query;
}

/** All that `search` reads of a vent besides its summary. */
function searchedBody({ fields, key, category }: Vent): string {
  let body = key.length < LONGEST_GIVEN_KEY ? key : category;
  for (const name of SEARCHED_FIELDS) if (typeof fields[name] === "string") body += ` ${fields[name]}`;
  return Array.isArray(fields.tags)
    ? `${body} ${fields.tags.filter((tag) => typeof tag === "string").join(" ")}`
    : body;
}
