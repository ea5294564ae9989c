// Lists of single vents.

import type { Scope } from "../ledger/selection.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { age, counted, number } from "./format.ts";
import { emptyState, heading, KEY_COLUMN, lines, nextSteps, severityCell } from "./parts.ts";
import type { Style } from "./style.ts";
import { table } from "./table.ts";

const SHORT_ID = 8;
/** The summary is what these lists are for, so on a narrow screen the row wraps instead of losing it. */
const LEAST_WIDTH = 140;

export function shortId(id: string): string {
  return /^[0-9a-f-]{32,}$/.test(id) ? id.slice(0, SHORT_ID) : id;
}

export function listView(
  { count, records, scope }: { count: number; records: VentRecord[]; scope: Scope },
  style: Style,
): string {
  if (records.length === 0) return emptyState(scope, "No vents.", style);
  return ventList(
    heading("Latest vents", [`${number(records.length)} of ${number(count)}`], scope, style),
    records,
    style,
  );
}

export function searchView(
  { query, results, scope }: { query: string; results: (VentRecord & { groupKey: string })[]; scope: Scope },
  style: Style,
): string {
  if (results.length === 0) return emptyState({ ...scope, hasFilters: false }, `No vent matches "${query}".`, style);
  const records = results.map((result) => ({ ...result, recurrenceKey: result.groupKey }));
  return ventList(heading(`Search "${query}"`, [counted(results.length, "vent")], scope, style), records, style);
}

function ventList(title: string, records: readonly VentRecord[], style: Style): string {
  const columns = [
    { title: "ID" },
    { title: "AGE", isNumber: true },
    { title: "SEVERITY" },
    KEY_COLUMN,
    { title: "SUMMARY" },
  ];
  const rows = records.map((record) => [
    { text: shortId(record.id), tone: "dim" as const },
    age(record.createdAt, style.now),
    severityCell(record.severity),
    { text: record.recurrenceKey, tone: "accent" as const },
    record.summary,
  ]);
  return lines(
    title,
    table(columns, rows, { ...style, width: Math.max(style.width, LEAST_WIDTH) }),
    nextSteps([["Open", style.command("review", "show", shortId(records[0]?.id ?? ""))]], style),
  );
}
