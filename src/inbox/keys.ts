// What each key does, and how the footer and the help name it.
import type { KeyId } from "@earendil-works/pi-tui";
import { facets } from "../actions/look/overviews.ts";
import { draft } from "../actions/share/draft.ts";
import { visible } from "../membrane/text.ts";
import { REVIEW_STATES, type ReviewState } from "../model/vocabulary.ts";
import { unique } from "../support/collections.ts";
import { DRAFT_PURPOSES, type DraftTarget } from "../views/drafts.ts";
import { counted } from "../views/format.ts";
import type { Row } from "../views/rows.ts";
import type { Verb } from "./changes.ts";
import type { ListingFilters } from "./listing.ts";
import type { InboxState } from "./state.ts";

interface Binding {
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

const onKey = (key: KeyId, does: string, act: Binding["act"], hint?: string): Binding => ({
  keys: [key],
  help: [key.replace(/^shift\+(.)/, (_, letter: string) => letter.toUpperCase()), does],
  hint,
  act,
});

const onRow = (key: KeyId, does: string, act: (state: InboxState, row: Row) => unknown, hint?: string): Binding =>
  onKey(key, does, (state) => state.listing.selected && act(state, state.listing.selected), hint);

const onEscape = (hint: string, act: Binding["act"], ...keys: KeyId[]): Binding => ({
  keys: ["escape", "q", "ctrl+c", ...keys],
  help: ["esc", hint],
  hint,
  isAlwaysShown: true,
  act,
});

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
const SCROLLS = [
  scroll(["down", "j", "right", "pageDown"], SCROLL_LINES),
  scroll(["up", "k", "left", "pageUp"], -SCROLL_LINES),
];
const SEARCH = onKey("/", "Search", askQuery, "search");
const UNDO = onKey("u", "Undo", (state) => state.undo());

export const BROWSING: Binding[] = [
  ...MOVES,
  onRow("w", "Edit and approve what agents are told", askWorkaround, "workaround"),
  onRow("e", "Leave with a prompt to fix the cause", (state, row) => leaveWith(state, row, "fix_prompt"), "fix"),
  onRow("r", "Resolve: it is fixed", (state) => decide(state, "Resolved"), "resolve"),
  onRow("d", "Dismiss: not worth acting on", (state) => decide(state, "Dismissed"), "dismiss"),
  onRow("a", "Acknowledge: it is real", (state) => decide(state, "Acknowledged"), "ack"),
  onRow("shift+r", "Resolve with a note", askResolution),
  onKey("c", "Compare look-alikes and possible regressions", (state) => state.askQuestions(), "compare"),
  onRow("enter", "Show the detail on the whole screen, and back", toggleDetail, "open"),
  onRow("space", "Select several for a, d, r, R and m", toggleMark, "select"),
  SEARCH,
  onRow("m", "Merge into another group", startMerge, "merge"),
  onRow("t", "Change the title", askTitle, "title"),
  onRow("f", "Leave with a draft, such as an issue", askDraft, "draft"),
  onRow("x", "Archive a reviewed group", askArchive),
  onKey("p", "Filter by project", askProject, "project"),
  onKey("s", "Filter by state", askState, "state"),
  UNDO,
  { ...onKey("?", "Show these keys", (state) => state.show("help"), "keys"), isAlwaysShown: true },
  { ...onKey("q", "Quit", (state) => state.close(), "quit"), keys: ["q", "ctrl+c"], isAlwaysShown: true },
  { keys: ["escape"], act: stepBack },
];

const MERGING: Binding[] = [
  ...MOVES,
  onRow("enter", "Merge into the selected group", mergeInto, "merge into this"),
  SEARCH,
  onEscape("cancel", (state) => state.relist({ merging: undefined, query: undefined }, state.listing.merging?.[0]?.id)),
];

const ANSWERING: Binding[] = [
  ...SCROLLS,
  onKey("y", "Yes", (state) => answer(state, true), "yes"),
  onKey("n", "No", (state) => answer(state, false), "no"),
  onKey("space", "Ask again later", (state) => state.questions.skip(), "later"),
  UNDO,
  onEscape("back", (state) => state.show("list")),
];

const READING_HELP: Binding[] = [...SCROLLS, onEscape("back", (state) => state.show("list"), "?", "enter")];

export function bindingsFor({ listing, view }: InboxState): Binding[] {
  if (view === "help") return READING_HELP;
  if (view === "questions") return ANSWERING;
  return listing.merging ? MERGING : BROWSING;
}

function moveBy(state: InboxState, rows: number): Promise<void> {
  state.detailScroll = 0;
  return state.listing.select(state.listing.index + rows, state.rowsShown);
}

function toggleDetail(state: InboxState): void {
  state.show(state.view === "detail" ? "list" : "detail");
}

function toggleMark(state: InboxState, row: Row): Promise<void> {
  if (!state.listing.marked.delete(row.id)) state.listing.marked.set(row.id, row);
  return moveBy(state, 1);
}

function stepBack(state: InboxState): Promise<void> | void {
  const { marked, query } = state.listing;
  if (state.view !== "list") return state.show("list");
  if (marked.size > 0) return marked.clear();
  return query ? state.relist({ query: undefined }) : state.close();
}

/** The selection goes on to the next row, so that a queue can be worked through with one key. */
function decide(state: InboxState, verb: Verb, chosen = state.listing.chosen, note?: string): Promise<void> {
  const { listing } = state;
  const rest = listing.page.rows.slice(listing.index - listing.page.start);
  const next = rest.find((row) => !chosen.some(({ id }) => id === row.id));
  state.detailScroll = 0;
  return state.apply(state.changes.decide(chosen, verb, note), next?.id);
}

function answer(state: InboxState, isYes: boolean): Promise<void> | void {
  const { questions, changes, listing } = state;
  state.detailScroll = 0;
  if (questions.current) return state.apply(changes.answer(questions, questions.current, isYes), listing.selected?.id);
}

function startMerge(state: InboxState): Promise<void> {
  return state.relist({ merging: state.listing.chosen, query: undefined });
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
  const submit = (query: string): Promise<void> => state.relist({ query: visible(query) || undefined });
  state.dialog = { title: "Search", initial: state.listing.query ?? "", submit };
}

function askResolution(state: InboxState): void {
  const { chosen } = state.listing;
  state.dialog = { title: "What fixed it?", initial: "", submit: (note) => decide(state, "Resolved", chosen, note) };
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
  const inLogs = state.scan.findings.flatMap((finding) => finding.projects);
  const names = unique([...projects, ...inLogs].map(({ name }) => name)).filter(Boolean);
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
