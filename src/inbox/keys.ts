import type { KeyId } from "@earendil-works/pi-tui";
import { facets } from "../actions/look/overviews.ts";
import { draft } from "../actions/share/draft.ts";
import type { RankedItem } from "../ledger/describe.ts";
import { REVIEW_STATES, type ReviewState } from "../model/vocabulary.ts";
import { DRAFT_PURPOSES, type DraftTarget } from "../views/drafts.ts";
import { counted } from "../views/format.ts";
import { archiveGroup, changeState, changeWorkaround, mergeInto } from "./changes.ts";
import type { Inbox } from "./inbox.ts";
import type { Listing, ListingFilters } from "./listing.ts";

export interface Binding {
  keys: KeyId[];
  /** The key and what it does, as the footer shows them. */
  hint?: [key: string, does: string];
  act(inbox: Inbox): unknown;
}

const MAX_PROJECTS = 100;

const move = (keys: KeyId[], rows: (page: number) => number, hint?: Binding["hint"]): Binding => ({
  keys,
  hint,
  act({ parts: { listing, screen } }) {
    screen.detailScroll = 0;
    return listing.select(listing.index + rows(screen.listRows), screen.listRows);
  },
});

const scroll = (keys: KeyId[], lines: number, hint?: Binding["hint"]): Binding => ({
  keys,
  hint,
  act({ parts: { screen } }) {
    screen.detailScroll += lines;
  },
});

const onGroup = (key: KeyId, hint: Binding["hint"], act: (inbox: Inbox, group: RankedItem) => unknown): Binding => ({
  keys: [key],
  hint,
  act: (inbox) => inbox.parts.listing.selected && act(inbox, inbox.parts.listing.selected),
});

const decide = (key: KeyId, does: string, state: ReviewState): Binding =>
  onGroup(key, [key, does], (inbox, group) => {
    const { run, listing } = inbox.parts;
    return inbox.apply(changeState(run, group, state), listing.rowAt(listing.index + 1)?.recurrenceKey);
  });

const MOVES = [
  move(["down", "j"], () => 1, ["↑↓", "move"]),
  move(["up", "k"], () => -1),
  move(["pageDown"], (page) => page),
  move(["pageUp"], (page) => -page),
  move(["end", "shift+g"], () => Number.POSITIVE_INFINITY),
  move(["home", "g"], () => Number.NEGATIVE_INFINITY),
  scroll(["right", "shift+j"], 5, ["←→", "scroll"]),
  scroll(["left", "shift+k"], -5),
];
const SEARCH: Binding = { keys: ["/"], hint: ["/", "search"], act: askQuery };

const BROWSING: Binding[] = [
  ...MOVES,
  decide("a", "ack", "acknowledged"),
  decide("d", "dismiss", "dismissed"),
  decide("r", "resolve", "resolved"),
  onGroup("shift+r", ["R", "with note"], askResolution),
  onGroup("m", ["m", "merge"], (inbox, group) => relist(inbox, { merging: group, query: undefined })),
  onGroup("w", ["w", "workaround"], askWorkaround),
  onGroup("f", ["f", "draft"], askDraft),
  onGroup("x", ["x", "archive"], askArchive),
  SEARCH,
  { keys: ["p"], hint: ["p", "project"], act: askProject },
  { keys: ["s"], hint: ["s", "state"], act: askState },
  { keys: ["u"], hint: ["u", "undo"], act: (inbox) => inbox.undo() },
  { keys: ["q", "ctrl+c"], hint: ["q", "quit"], act: (inbox) => inbox.close() },
  {
    keys: ["escape"],
    act: (inbox) => (inbox.parts.listing.query ? relist(inbox, { query: undefined }) : inbox.close()),
  },
];

const MERGING: Binding[] = [
  ...MOVES,
  onGroup("enter", ["enter", "merge into this"], (inbox, target) => {
    const source = inbox.parts.listing.merging as RankedItem;
    Object.assign(inbox.parts.listing, { merging: undefined, query: undefined });
    return inbox.apply(mergeInto(inbox.parts.run, source, target), target.recurrenceKey);
  }),
  SEARCH,
  {
    keys: ["escape", "q", "ctrl+c"],
    hint: ["esc", "cancel"],
    act: (inbox) => relist(inbox, { merging: undefined, query: undefined }, inbox.parts.listing.merging?.recurrenceKey),
  },
];

export function bindingsFor({ merging }: Listing): Binding[] {
  return merging ? MERGING : BROWSING;
}

function relist(
  { parts }: Inbox,
  view: Partial<Pick<Listing, "merging" | "query" | "filters">>,
  key?: string,
): Promise<void> {
  return Object.assign(parts.listing, view, { index: 0 }).reload(key);
}

function refilter(inbox: Inbox, change: ListingFilters): Promise<void> {
  return relist(inbox, { filters: { ...inbox.parts.listing.filters, ...change } });
}

function askQuery(inbox: Inbox): void {
  const { dialogs, listing } = inbox.parts;
  inbox.dialog = dialogs.prompt("Search", listing.query ?? "", (query) => relist(inbox, { query: query || undefined }));
}

function askResolution(inbox: Inbox, group: RankedItem): void {
  const { dialogs, run } = inbox.parts;
  inbox.dialog = dialogs.prompt("What fixed it?", "", (note) => inbox.apply(changeState(run, group, "resolved", note)));
}

function askWorkaround(inbox: Inbox, group: RankedItem): void {
  const { dialogs, listing, run } = inbox.parts;
  const initial = group.approvedWorkaround ?? listing.detail?.proposals[0]?.text ?? "";
  const title = `Agents will be told these words${group.approvedWorkaround ? " (empty withdraws them)" : ""}`;
  inbox.dialog = dialogs.prompt(title, initial, (text) =>
    inbox.apply(changeWorkaround(run, group, text), group.recurrenceKey),
  );
}

function askDraft(inbox: Inbox, { recurrenceKey }: RankedItem): void {
  const { dialogs, run } = inbox.parts;
  const items = Object.entries(DRAFT_PURPOSES).map(([value, description]) => ({ value, label: value, description }));
  inbox.dialog = dialogs.menu("Draft", items, async (target) =>
    inbox.close(await run(draft, { draftTarget: target as DraftTarget, recurrenceKey })),
  );
}

function askArchive(inbox: Inbox, group: RankedItem): void {
  if (group.reviewState === "new") {
    inbox.notice = { text: "Acknowledge, dismiss or resolve a group before archiving it.", isError: true };
    return;
  }
  const items = [{ value: "archive", label: `Move ${counted(group.count, "vent")} into a backup` }];
  inbox.dialog = inbox.parts.dialogs.menu("Archive", items, () => inbox.apply(archiveGroup(inbox.parts.run, group)));
}

async function askProject(inbox: Inbox): Promise<void> {
  const { projects } = (await inbox.parts.run(facets, { limit: MAX_PROJECTS })).details;
  const items = projects.map(({ name, count }) => ({ value: name, label: name, description: counted(count, "vent") }));
  inbox.dialog = inbox.parts.dialogs.menu("Project", [{ value: "", label: "all projects" }, ...items], (project) =>
    refilter(inbox, { project: project || undefined }),
  );
}

function askState(inbox: Inbox): void {
  const items = ["open", "all", ...REVIEW_STATES].map((value) => ({ value, label: value }));
  inbox.dialog = inbox.parts.dialogs.menu("State", items, (state) =>
    refilter(inbox, { reviewState: state === "open" ? undefined : (state as ReviewState | "all") }),
  );
}
