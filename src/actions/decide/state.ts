// The actions that set a group's state or its title.
import { Optional, Object as Params } from "sinclair-typebox";
import { list, oneOf, text } from "../../grammar/field.ts";
import type { Syntax } from "../../grammar/syntax.ts";
import { echo, usageError } from "../../grammar/validate.ts";
import { regressionsOf } from "../../ledger/flags.ts";
import type { Group } from "../../ledger/group.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findGroup } from "../../ledger/lookup.ts";
import { isShortId } from "../../ledger/titles.ts";
import { clean } from "../../membrane/text.ts";
import { MAX_PROJECTS, newEvent, type ReviewEvent, TITLE_LIMIT } from "../../model/events.ts";
import { categoryOfKey } from "../../model/keys.ts";
import { REVIEW_STATES, type ReviewState, STATE_ALIASES } from "../../model/vocabulary.ts";
import { unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { mapYielding } from "../../support/event-loop.ts";
import { type StateChanges, stateChangesView, titleView } from "../../views/decisions.ts";
import { type Action, type Context, defineAction } from "../action.ts";
import { isFindingId, refreshVerdicts } from "../findings.ts";
import { keyParam, note, readGroupId } from "../params.ts";
import { withFindingsPromoted } from "./promote.ts";

const MAX_IDS = 500;
const VERBS: { [State in ReviewState]?: string } = { acknowledged: "ack", dismissed: "dismiss", resolved: "resolve" };

const ref = Optional(text("ref", { aliases: ["reference"] }));
const common = { section: "Decide", role: "agent", worksPastLimit: true, view: stateChangesView } as const;

const verbParams = Params({
  ids: list("id", {
    expects: `up to ${MAX_IDS} short ids, keys or findings' ids`,
    aliases: ["recurrenceKey", "key"],
    offers: "keys",
    read: (value) => ([value].flat().length > MAX_IDS ? undefined : [value].flat().map(readGroupId)),
  }),
  note,
  ref,
});

function stateVerb(state: ReviewState, about: string): Action<typeof verbParams, StateChanges> {
  return defineAction({
    ...common,
    usage: `${VERBS[state]} <ids…>`,
    about,
    params: verbParams,
    async run({ ids, ...remarks }, context) {
      // In "dismiss k3f9xq flaky", the last word is meant as a note, but could match the start of another group's key.
      const word = await context.db.read((ledger) =>
        ids.slice(1).find((id) => !isGroupId(id, ledger) && !isFindingId(id)),
      );
      if (word) throw new VentError("usage", `${echo(word)} is not a short id or a key. Give a note as note="…".`);
      return setState(ids, { state, ...remarks }, context);
    },
  });
}

export const ack = stateVerb("acknowledged", "Accept groups as real");
export const dismiss = stateVerb("dismissed", "Close groups as not worth acting on");
export const resolve = stateVerb("resolved", "Close groups as fixed; ref= names the commit or issue");

export const setReview = defineAction({
  ...common,
  usage: "review set <reviewState> <recurrenceKey> [reviewNote…]",
  name: "set_review",
  about: "Set a group's state; ref= names the commit or issue",
  params: Params({
    reviewState: oneOf("state", REVIEW_STATES, { spellings: STATE_ALIASES }),
    recurrenceKey: keyParam(),
    reviewNote: note,
    ref,
  }),
  async run({ reviewState: state, recurrenceKey, reviewNote: note, ref }, context) {
    const words = note?.trim().split(/[\s,]+/) ?? [];
    const isOnlyIds = await context.db.read(
      (ledger) => words.length > 0 && words.every((word) => isGroupId(word, ledger)),
    );
    if (isOnlyIds) {
      const verb = VERBS[state];
      const mend = verb ? `For several, use: ${context.command(verb, recurrenceKey, ...words)}` : "Run it for each.";
      throw new VentError("usage", `"review set" takes one group and a note, and this note is only ids. ${mend}`);
    }
    const changes = await setState([recurrenceKey], { state, note, ref }, context);
    return { reviewEvent: changes.reviewEvents[0] as ReviewEvent, ...changes };
  },
});

export const undoReview = defineAction({
  usage: "review undo <recurrenceKey>",
  about: "Take back a group's last change of state",
  section: "Decide",
  role: "person",
  params: Params({
    recurrenceKey: keyParam(),
    event: Optional(text("event", { expects: "the id of the event to take back" })),
  }),
  run: ({ recurrenceKey, event }, { db, source }) =>
    db.write(async (ledger, writer) => {
      const group = findGroup(ledger, recurrenceKey);
      const { key } = group;
      const [last, before] = ledger.decisions.reviews(key).reverse();
      if (!last) throw new VentError("refused", `${key} has no change of state to take back.`);
      if (event && event !== last.id) {
        throw new VentError("refused", `${key} has been decided on since, so nothing was undone.`);
      }
      const body = { recurrenceKey: key, state: before?.state ?? "new", undoes: last.id };
      const reviewEvent = newEvent("review_state", body, source);
      await writer.append(db.store.logs.reviewEvents, [reviewEvent]);
      return { reviewEvent, reviewEvents: [reviewEvent], groups: [identityOf(group)] };
    }),
  view: stateChangesView,
});

const titleSyntax = {
  usage: "title <id> <text…>",
  params: Params({ id: keyParam("id"), text: text("text") }),
} satisfies Syntax;

export const setTitle = defineAction({
  ...titleSyntax,
  about: "Name a group",
  section: "Decide",
  role: "agent",
  async run({ id, text }, context) {
    const title = clean(text, TITLE_LIMIT + 1);
    if (!title || title.length > TITLE_LIMIT) {
      throw usageError(titleSyntax, `A title has 1 to ${TITLE_LIMIT} characters.`);
    }
    const [key = id] = await withFindingsPromoted([id], context);
    return context.db.write(async (ledger, writer) => {
      const { key: recurrenceKey, shortId } = findGroup(ledger, key);
      const titleEvent = newEvent("group_title", { recurrenceKey, title }, context.source);
      await writer.append(context.db.store.logs.reviewEvents, [titleEvent]);
      return { titleEvent, recurrenceKey, shortId, title };
    });
  },
  view: titleView,
});

function isGroupId(word: string, ledger: Ledger): boolean {
  return isShortId(word.toLowerCase()) || Boolean(categoryOfKey(word) || ledger.groupOf(word));
}

type NewState = Pick<ReviewEvent, "state" | "note" | "ref">;

/** Changes every group or none. */
async function setState(ids: readonly string[], change: NewState, context: Context): Promise<StateChanges> {
  const { db, source } = context;
  const keys = await withFindingsPromoted(ids, context);
  // When a resolved group changes state, the event records whether its fix had failed. Only the logs may show that.
  const endsFix = await db.read((ledger) => keys.some((key) => findGroup(ledger, key).review?.state === "resolved"));
  if (endsFix) await refreshVerdicts(context);
  return db.write(async (ledger, writer) => {
    const groups = unique(await mapYielding(keys, (key) => findGroup(ledger, key)));
    const reviewEvents = groups.map((group) => newEvent("review_state", { ...change, ...asSeen(group) }, source));
    await writer.append(db.store.logs.reviewEvents, reviewEvents);
    return { reviewEvents, groups: groups.map(identityOf) };
  });
}

/** The group as the decision's author could see it, which is all that the decision covers. */
function asSeen({ key, count, maxSeverity, vents, fixes }: Group): Partial<ReviewEvent> & { recurrenceKey: string } {
  const now = Date.now();
  const projects = unique(vents.map(({ project }) => project)).filter(Boolean);
  return {
    recurrenceKey: key,
    recordCount: count,
    maxSeverity,
    projects: projects.length > 0 && projects.length <= MAX_PROJECTS ? projects : undefined,
    postdatedVentIds: vents.filter(({ time }) => time > now).map(({ fields }) => fields.id),
    regressions: regressionsOf(fixes),
  };
}

function identityOf({ key, shortId, title }: Group): StateChanges["groups"][number] {
  return { recurrenceKey: key, shortId, title };
}
