import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import { findGroup } from "../../ledger/lookup.ts";
import { newEvent } from "../../model/events.ts";
import { REVIEW_STATES, STATE_ALIASES } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { reviewEventView } from "../../views/decisions.ts";
import { defineAction } from "../action.ts";
import { keyParam, note } from "../params.ts";

export const setReview = defineAction({
  usage: "review set <reviewState> <recurrenceKey> [reviewNote…]",
  name: "set_review",
  about: "Set a group's state; ref= names the commit or issue",
  section: "Decide",
  role: "agent",
  worksPastLimit: true,
  params: Params({
    reviewState: oneOf("state", REVIEW_STATES, { spellings: STATE_ALIASES }),
    recurrenceKey: keyParam(),
    reviewNote: note,
    ref: Optional(text("ref", { aliases: ["reference"] })),
  }),
  run: ({ reviewState: state, recurrenceKey, reviewNote: note, ref }, { db, source }) =>
    db.write(async (ledger, writer) => {
      const { key, count: recordCount, maxSeverity } = findGroup(ledger, recurrenceKey);
      const body = { recurrenceKey: key, state, ref, recordCount, maxSeverity, note };
      const reviewEvent = newEvent("review_state", body, source);
      await writer.append(db.store.logs.reviewEvents, [reviewEvent]);
      return { reviewEvent };
    }),
  view: reviewEventView,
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
      const { key } = findGroup(ledger, recurrenceKey);
      const [last, before] = ledger.decisions.reviews(key).reverse();
      if (!last) throw new VentError("refused", `${key} has no change of state to take back.`);
      if (event && event !== last.id)
        throw new VentError("refused", `${key} has been decided on since, so nothing was undone.`);
      const body = { recurrenceKey: key, state: before?.state ?? "new", undoes: last.id };
      const reviewEvent = newEvent("review_state", body, source);
      await writer.append(db.store.logs.reviewEvents, [reviewEvent]);
      return { reviewEvent };
    }),
  view: reviewEventView,
});
