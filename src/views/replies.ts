// What the author of a vent is told. Agents pay for every character, so these keep to a budget.
import type { Delivery } from "../exchange/channels/deliver.ts";
import type { GroupStatus } from "../ledger/describe.ts";
import type { Offer } from "../ledger/joins.ts";
import { clipAtWord, shortIdOf } from "../ledger/titles.ts";
import type { Quality } from "../membrane/quality.ts";
import { clip } from "../membrane/text.ts";
import type { AmendEvent } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import type { ReviewState } from "../model/vocabulary.ts";
import { deliveryWarnings } from "./channels.ts";
import { number, stateWord } from "./format.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
import { shortVentId } from "./vents.ts";

const REPLY_BUDGET = 300;
const SHORTEST_KEY = 24;
const TERMS_LIMIT = 40;
const JOINED_TITLE_LIMIT = 60;

const STATE_REMARKS: { [State in ReviewState]?: string } = {
  resolved: "resolved, so a possible regression",
  dismissed: "dismissed",
};

export interface Joined {
  score: number;
  terms: string[];
  /** Of the group that the vent joined. */
  title: string;
  /** The words of the command that takes the join back. */
  undo: string[];
}

interface Recorded {
  record: VentRecord;
  recurrenceGroup: GroupStatus;
  similar: Offer[];
  joined?: Joined;
  deliveries: Delivery[];
}

export function recordView(
  { record, recurrenceGroup: group, similar, joined, deliveries }: Recorded,
  style: Style,
): string {
  const id = shortVentId(record.id);
  const notes = [record.privacy.redacted && " A secret was redacted.", joined && joinText(joined, style)];
  return lines(
    statusText(`Recorded ${id} locally`, group, notes, style),
    deliveryWarnings(deliveries, style),
    group.count === 1 && !joined && offerLines(id, similar, style),
    style.isScreen === true && nextSteps([["Open", style.command("show", shortIdOf(group.recurrenceKey))]], style),
  );
}

export function amendView(
  { record, recurrenceGroup }: Pick<Recorded, "record" | "recurrenceGroup">,
  style: Style,
): string {
  return statusText(`Amended ${shortVentId(record.id)} locally`, recurrenceGroup, [], style);
}

export function retractView({ amendEvent }: { amendEvent: AmendEvent }): string {
  return `Retracted ${shortVentId(amendEvent.ventId)} locally. It no longer counts in its group.`;
}

interface Previewed {
  recordPreview: VentRecord;
  quality: Quality;
  wouldJoin?: string;
  similar: Offer[];
}

export function previewView(
  { recordPreview: record, quality, wouldJoin, similar }: Previewed,
  { paint }: Style,
): string {
  return lines(
    quality.recordable
      ? `Preview only: this would be recorded as ${paint("accent", record.recurrenceKey)} (${record.severity}).`
      : paint("error", "Preview only: this would be refused."),
    `Summary: ${record.summary}`,
    quality.issues,
    quality.warnings.map((warning) => paint("warning", warning)),
    record.privacy.redacted && `Redacted: ${record.privacy.redactionPatterns.join(", ")}.`,
    wouldJoin && `It would join ${wouldJoin}.`,
    similar.length > 0 && ["It resembles:", ...similar.map((offer) => offerLine(offer, { paint }))],
  );
}

/** An approved workaround is never cut. If the reply is over its budget, the notes are dropped and the key is shortened. */
function statusText(
  opening: string,
  group: GroupStatus,
  notes: (string | false | undefined)[],
  { paint }: Style,
): string {
  const { recurrenceKey: key, count, flag, approvedWorkaround } = group;
  const seen = count === 1 ? "first time" : `seen ${number(count)} times`;
  const status = `(${seen}, ${flag ?? stateWord(group.reviewState)}).`;
  const workaround = approvedWorkaround ? `\nApproved workaround: ${approvedWorkaround}` : "";
  const room = REPLY_BUDGET - `${opening} in  ${status}${workaround}`.length;
  const remarks = notes.filter(Boolean).join("");
  const shown = remarks.length + SHORTEST_KEY <= room ? remarks : "";
  const shownKey = clip(key, Math.max(room - shown.length, SHORTEST_KEY));
  return `${opening} in ${paint("accent", shownKey)} ${status}${shown}${workaround}`;
}

function joinText({ title, terms, undo }: Joined, { command }: Style): string {
  const shared = clip(terms.join(", "), TERMS_LIMIT) || "the same failure";
  return `\nMatched "${clipAtWord(title, JOINED_TITLE_LIMIT)}" on: ${shared}.\nUndo: ${command(...undo)}`;
}

function offerLines(id: string, offers: readonly Offer[], style: Style): string[] {
  const [best] = offers;
  if (!best) return [];
  const confirm = style.command("amend", id, `key=${best.shortId}`);
  return [
    "It resembles:",
    ...offers.map((offer) => offerLine(offer, style)),
    offers.length > 1
      ? `If it is the same problem as one, give its id: ${confirm}`
      : `If it is the same problem: ${confirm}`,
  ];
}

function offerLine({ shortId, title, reviewState }: Offer, { paint }: Pick<Style, "paint">): string {
  const remark = STATE_REMARKS[reviewState];
  return `  ${paint("accent", shortId)}  "${title}"${remark ? ` (${remark})` : ""}`;
}
