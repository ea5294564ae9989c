// What the author of a vent is told. Agents pay for every character, so these keep to a budget.
import type { Delivery } from "../exchange/channels/deliver.ts";
import type { GroupStatus } from "../ledger/describe.ts";
import type { Similar } from "../ledger/joins.ts";
import type { Quality } from "../membrane/quality.ts";
import { clip } from "../membrane/text.ts";
import type { AmendEvent } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { deliveryWarnings } from "./channels.ts";
import { number, stateWord } from "./format.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";
import { shortId } from "./vents.ts";

const REPLY_BUDGET = 300;
const BUDGET_WITH_CANDIDATES = 700;
const SHORTEST_KEY = 24;

interface Recorded {
  record: VentRecord;
  recurrenceGroup: GroupStatus;
  similar: Similar[];
  joined?: { terms: string[] };
  deliveries: Delivery[];
}

export function recordView(
  { record, recurrenceGroup: group, similar, joined, deliveries }: Recorded,
  style: Style,
): string {
  const id = shortId(record.id);
  const notes = [
    joined && `Matched on: ${clip(joined.terms.join(", "), 50) || "the same failure"}.`,
    record.privacy.redacted && "A secret was redacted.",
  ];
  const reply = lines(statusText(`Recorded ${id} locally`, group, notes, style), deliveryWarnings(deliveries, style));
  if (group.count > 1) return reply;
  const withOffers = (count: number): string => lines(reply, offerLines(id, similar.slice(0, count), style));
  return [3, 2, 1].map(withOffers).find((text) => text.length <= BUDGET_WITH_CANDIDATES) ?? reply;
}

export function amendView(
  { record, recurrenceGroup }: Pick<Recorded, "record" | "recurrenceGroup">,
  style: Style,
): string {
  return statusText(`Amended ${shortId(record.id)} locally`, recurrenceGroup, [], style);
}

export function retractView({ amendEvent }: { amendEvent: AmendEvent }): string {
  return `Retracted ${shortId(amendEvent.ventId)} locally. It no longer counts in its group.`;
}

export function previewView(
  {
    recordPreview: record,
    quality,
    wouldJoin,
    similar,
  }: { recordPreview: VentRecord; quality: Quality; wouldJoin?: string; similar: Similar[] },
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
    similar.length > 0 && `Similar: ${similar.map(({ recurrenceKey }) => recurrenceKey).join(", ")}`,
  );
}

/** A person's approved words are never cut. To make room for them the notes go first, then the end of the key. */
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
  const remarks = notes.map((note) => (note ? ` ${note}` : "")).join("");
  const shown = remarks.length + SHORTEST_KEY <= room ? remarks : "";
  return `${opening} in ${paint("accent", clip(key, Math.max(room - shown.length, SHORTEST_KEY)))} ${status}${shown}${workaround}`;
}

function offerLines(id: string, offers: readonly Similar[], { command }: Style): string[] {
  const [best, ...others] = offers.map(({ recurrenceKey }) => recurrenceKey);
  if (!best) return [];
  return [
    `If it is the same problem as this group, confirm: ${command("amend", id, `key=${best}`)}`,
    ...others.map((key) => `or key=${key}`),
  ];
}
