// Lists of single vents.

import type { Scope } from "../ledger/selection.ts";
import { shortIdOf } from "../ledger/titles.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { counted, number } from "./format.ts";
import { ageCell, severityCell } from "./group-table.ts";
import { emptyState, heading, lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
import { type Cell, table } from "./table.ts";

const SHORT_ID = 8;

export function shortVentId(id: string): string {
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
    { title: "SUMMARY", isText: true },
    { title: "AGE", isNumber: true, dropOrder: 3 },
    { title: "SEVERITY", dropOrder: 1 },
    { title: "GROUP", dropOrder: 2 },
  ];
  const rows = records.map((record): Cell[] => [
    { text: shortVentId(record.id), tone: "accent" },
    record.summary,
    ageCell(record.createdAt, style.now),
    severityCell(record.severity),
    { text: shortIdOf(record.recurrenceKey), tone: "dim" },
  ]);
  return lines(
    title,
    table(columns, rows, style),
    nextSteps([["Open", style.command("show", shortVentId(records[0]?.id ?? ""))]], style),
  );
}
