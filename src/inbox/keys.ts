// What each key does, and how the footer and the help name it.
import type { KeyId } from "@earendil-works/pi-tui";
import { facets } from "../actions/look/overviews.ts";
import { draft } from "../actions/share/draft.ts";
import { REVIEW_STATES, type ReviewState } from "../model/vocabulary.ts";
import { unique } from "../support/collections.ts";
import { DRAFT_PURPOSES, type DraftTarget } from "../views/drafts.ts";
import { counted } from "../views/format.ts";
import type { Verb } from "./changes.ts";
import type { ListingFilters } from "./listing.ts";
import { type Row, rowOfFinding } from "./rows.ts";
import type { InboxState } from "./state.ts";

export interface Binding {
  keys: KeyId[];
  /** The key as it is shown, and what it does. */
  help?: [key: string, does: string];
  /** Its word in the footer, which holds as many as fit, in the order of the bindings. */
  hint?: string;
  /** It is in the footer at any width. */
  isAlwaysShown?: boolean;
  act(state: InboxState): unknown;
}

const MAX_PROJECTS = 100;
const SCROLL_LINES = 5;

const move = (keys: KeyId[], rows: (page: number) => number, help?: Binding["help"]): Binding => ({
  keys,
  help,
  act: (state) => moveBy(state, rows(state.rowsShown)),
});

const scroll = (keys: KeyId[], lines: number, help?: Binding["help"]): Binding => ({
  keys,
  help,
  act(state) {
    state.detailScroll += lines;
  },
});

const onRow = (key: KeyId, does: string, act: (state: InboxState, row: Row) => unknown, hint?: string): Binding => ({
  keys: [key],
  help: [key.replace(/^shift\+(.)/, (_, letter: string) => letter.toUpperCase()), does],
  hint,
  act: (state) => state.listing.selected && act(state, state.listing.selected),
});

const MOVES = [
  move(["down", "j"], () => 1, ["↑ ↓", "Move; also j, k, PgUp, PgDn, Home and End"]),
  move(["up", "k"], () => -1),
  move(["pageDown"], (page) => page),
  move(["pageUp"], (page) => -page),
  move(["end", "shift+g"], () => Number.POSITIVE_INFINITY),
  move(["home", "g"], () => Number.NEGATIVE_INFINITY),
  scroll(["right", "shift+j"], SCROLL_LINES, ["← →", "Scroll the detail"]),
  scroll(["left", "shift+k"], -SCROLL_LINES),
];
const SEARCH: Binding = { keys: ["/"], help: ["/", "Search"], hint: "search", act: askQuery };

export const BROWSING: Binding[] = [
  ...MOVES,
  onRow("w", "Edit and approve what agents are told", askWorkaround, "workaround"),
  onRow("e", "Leave with a prompt to fix the cause", (state, row) => leaveWith(state, row, "fix_prompt"), "fix"),
  onRow("r", "Resolve: it is fixed", (state) => decide(state, "Resolved"), "resolve"),
  onRow("d", "Dismiss: not worth acting on", (state) => decide(state, "Dismissed"), "dismiss"),
  onRow("a", "Acknowledge: it is real", (state) => decide(state, "Acknowledged"), "ack"),
  onRow("shift+r", "Resolve with a note", askResolution),
  onRow("enter", "Show the detail on the whole screen, and back", toggleDetail, "open"),
  onRow("space", "Select several for a, d, r, R and m", toggleMark, "select"),
  SEARCH,
  onRow(
    "m",
    "Merge into another group",
    (state) => state.relist({ merging: state.listing.chosen, query: undefined }),
    "merge",
  ),
  onRow("t", "Change the title", askTitle, "title"),
  onRow("f", "Leave with a draft, such as an issue", askDraft, "draft"),
  onRow("x", "Archive a reviewed group", askArchive),
  { keys: ["p"], help: ["p", "Filter by project"], hint: "project", act: askProject },
  { keys: ["s"], help: ["s", "Filter by state"], hint: "state", act: askState },
  { keys: ["u"], help: ["u", "Undo"], act: (state) => state.undo() },
  {
    keys: ["?"],
    help: ["?", "Show these keys"],
    hint: "keys",
    isAlwaysShown: true,
    act: (state) => show(state, "help"),
  },
  { keys: ["q", "ctrl+c"], help: ["q", "Quit"], hint: "quit", isAlwaysShown: true, act: (state) => state.close() },
  { keys: ["escape"], act: stepBack },
];

const MERGING: Binding[] = [
  ...MOVES,
  onRow("enter", "Merge into the selected group", mergeInto, "merge into this"),
  SEARCH,
  {
    keys: ["escape", "q", "ctrl+c"],
    help: ["esc", "Cancel"],
    hint: "cancel",
    act: (state) => state.relist({ merging: undefined, query: undefined }, state.listing.merging?.[0]?.id),
  },
];

const READING_HELP: Binding[] = [
  scroll(["down", "j", "right", "pageDown"], SCROLL_LINES),
  scroll(["up", "k", "left", "pageUp"], -SCROLL_LINES),
  {
    keys: ["escape", "?", "q", "enter", "ctrl+c"],
    help: ["esc", "Back"],
    hint: "back",
    act: (state) => show(state, "list"),
  },
];

export function bindingsFor({ listing, view }: InboxState): Binding[] {
  if (view === "help") return READING_HELP;
  return listing.merging ? MERGING : BROWSING;
}

function moveBy(state: InboxState, rows: number): Promise<void> {
  state.detailScroll = 0;
  return state.listing.select(state.listing.index + rows, state.rowsShown);
}

function show(state: InboxState, view: InboxState["view"]): void {
  Object.assign(state, { view, detailScroll: 0 });
}

function toggleDetail(state: InboxState): void {
  show(state, state.view === "detail" ? "list" : "detail");
}

function toggleMark(state: InboxState, row: Row): Promise<void> {
  if (!state.listing.marked.delete(row.id)) state.listing.marked.set(row.id, row);
  return moveBy(state, 1);
}

function stepBack(state: InboxState): Promise<void> | void {
  const { marked, query } = state.listing;
  if (state.view !== "list") return show(state, "list");
  if (marked.size > 0) return marked.clear();
  return query ? state.relist({ query: undefined }) : state.close();
}

/** The selection goes on to the next row, so that a queue can be worked through with one key. */
function decide(state: InboxState, verb: Verb, note?: string): Promise<void> {
  const { listing } = state;
  const { chosen } = listing;
  const rest = listing.page.rows.slice(listing.index - listing.page.start);
  const next = rest.find((row) => !chosen.some(({ id }) => id === row.id));
  state.detailScroll = 0;
  return state.apply(state.changes.decide(chosen, verb, note), next?.id);
}

function mergeInto(state: InboxState, target: Row): Promise<void> {
  const sources = state.listing.merging ?? [];
  Object.assign(state.listing, { merging: undefined, query: undefined });
  return state.apply(state.changes.merge(sources, target), target.id);
}

async function leaveWith(state: InboxState, { id, finding }: Row, target: DraftTarget): Promise<void> {
  state.close(await state.run(draft, { draftTarget: target, recurrenceKey: finding?.id ?? id }));
}

function refilter(state: InboxState, change: ListingFilters): Promise<void> {
  state.listing.marked.clear();
  return state.relist({ filters: { ...state.listing.filters, ...change } });
}

function askQuery(state: InboxState): void {
  const submit = (query: string): Promise<void> => state.relist({ query: query || undefined });
  state.dialog = { title: "Search", initial: state.listing.query ?? "", submit };
}

function askResolution(state: InboxState): void {
  state.dialog = { title: "What fixed it?", initial: "", submit: (note) => decide(state, "Resolved", note) };
}

function askTitle(state: InboxState, row: Row): void {
  state.dialog = {
    title: "Title",
    initial: row.title,
    submit: (text) => (text && text !== row.title ? state.apply(state.changes.retitle(row, text)) : undefined),
  };
}

async function askWorkaround(state: InboxState, row: Row): Promise<void> {
  await state.listing.loadDetail();
  const approved = row.group?.approvedWorkaround;
  state.dialog = {
    title: `Agents will be told these words${approved ? " (empty withdraws them)" : ""}`,
    initial: approved ?? row.finding?.rule ?? state.listing.detail?.proposals[0]?.text ?? "",
    submit: (text) => (text === (approved ?? "") ? undefined : state.apply(state.changes.setWorkaround(row, text))),
  };
}

function askDraft(state: InboxState, row: Row): void {
  const items = Object.entries(DRAFT_PURPOSES).map(([value, description]) => ({ value, label: value, description }));
  state.dialog = { title: "Draft", items, submit: (target) => leaveWith(state, row, target as DraftTarget) };
}

function askArchive(state: InboxState, row: Row): void {
  if (!row.group || row.reviewState === "new") {
    state.notice = { text: "Acknowledge, dismiss or resolve it before archiving it.", isError: true };
    return;
  }
  const items = [{ value: "archive", label: `Move ${counted(row.group.count, "vent")} into a backup` }];
  state.dialog = { title: "Archive", items, submit: () => state.apply(state.changes.archive(row)) };
}

async function askProject(state: InboxState): Promise<void> {
  const { projects } = (await state.run(facets, { limit: MAX_PROJECTS })).details;
  const inLogs = state.scan.findings.flatMap((finding) => rowOfFinding(finding).projects);
  const names = unique([...projects.map(({ name }) => name), ...inLogs]).filter(Boolean);
  state.dialog = {
    title: "Project",
    items: [{ value: "", label: "all projects" }, ...names.map((name) => ({ value: name, label: name }))],
    async submit(project) {
      state.listing.filters = { ...state.listing.filters, project: project || undefined };
      state.startScan();
      await refilter(state, {});
    },
  };
}

function askState(state: InboxState): void {
  state.dialog = {
    title: "State",
    items: ["open", "all", ...REVIEW_STATES].map((value) => ({ value, label: value })),
    submit: (value) => refilter(state, { reviewState: value === "open" ? undefined : (value as ReviewState | "all") }),
  };
}
