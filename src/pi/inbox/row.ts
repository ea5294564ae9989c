import type { RankedItem } from "../../recurrence/describe.ts";
import { stateCell } from "../../views/parts.ts";
import type { Look } from "../../views/style.ts";
import { cutToWidth } from "../../views/table.ts";
import { age, counted, duration, sparkline } from "../../views/words.ts";

/** A group in two lines: what the problem is, then what it costs, with its state at the right edge. */
export function groupRow(item: RankedItem, isSimilar: boolean, { width, paint }: Look): string[] {
  const { text: state, tone = "dim" } = isSimilar ? { text: "similar", tone: "success" as const } : stateCell(item);
  const trend = sparkline(item.trend);
  const facts = [
    counted(item.count, "vent"),
    counted(item.sessions, "session"),
    item.minutesLost > 0 && duration(item.minutesLost),
    age(item.lastSeen, Date.now()),
  ];
  const room = Math.max(1, width - trend.length - state.length - 4);
  const cost = cutToWidth(facts.filter(Boolean).join(" · "), room).padEnd(room);
  return [
    `${item.candidateIncident ? paint("warning", "!") : " "} ${cutToWidth(item.firstSummary, width - 2)}`,
    `  ${paint("accent", trend)} ${paint("dim", cost)} ${paint(tone, state)}`,
  ];
}
