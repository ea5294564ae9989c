// The word indexes over a ledger's vents. They live only in memory, and most processes ask them one question. So the
// first question gets an index of its own words alone, which gives the same answer sooner, and the second a whole one.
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
  /** The one question that it can answer, unless it is whole. */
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
    const question = note && `${note.summary}\n${note.evidence}`;
    const earlier = this.matchers.get(project);
    const built =
      earlier && canAnswer(earlier, question)
        ? earlier
        : { index: this.newMatcher(earlier ? undefined : note), onlyFor: earlier ? undefined : question, seen: 0 };
    const add = (vent: Vent): void => (vent.project === project ? built.index.add(vent) : undefined);
    if (built !== earlier) for (const { vents } of await this.ledger.archivedFixes()) vents.forEach(add);
    this.matchers.set(project, built);
    return this.catchUp(built, add);
  }

  searchIndex(query: string): Promise<SearchIndex<Vent>> {
    const onlyFor = this.search ? undefined : query;
    if (!this.search || !canAnswer(this.search, query))
      this.search = { index: new SearchIndex(onlyFor), onlyFor, seen: 0 };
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

function canAnswer({ onlyFor }: Built<unknown>, question: string | undefined): boolean {
  return onlyFor === undefined || onlyFor === question;
}

/** All that `search` reads of a vent besides its summary. */
function searchedBody({ fields, key, category }: Vent): string {
  let body = key.length < LONGEST_GIVEN_KEY ? key : category;
  for (const name of SEARCHED_FIELDS) if (typeof fields[name] === "string") body += ` ${fields[name]}`;
  return Array.isArray(fields.tags)
    ? `${body} ${fields.tags.filter((tag) => typeof tag === "string").join(" ")}`
    : body;
}
