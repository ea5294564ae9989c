import { randomUUID } from "node:crypto";
import { isSpecific } from "../../failures/signature.ts";
import { usageError } from "../../grammar/complaints.ts";
import type { Syntax } from "../../grammar/syntax.ts";
import { categoryOfKey, keyFromHint, readKey } from "../../membrane/names.ts";
import { judge, type Verdict } from "../../membrane/quality.ts";
import { visible } from "../../membrane/text.ts";
import { type VentRecord, ventRecord } from "../../membrane/vent-record.ts";
import type { Group } from "../../recurrence/group.ts";
import { confidentJoin, hasDecisions, type Join, roundedScore } from "../../recurrence/joins.ts";
import type { Ledger } from "../../recurrence/ledger.ts";
import { workplaceOf } from "../../recurrence/projects.ts";
import { timestamp } from "../../support/time.ts";
import type { Similar } from "../../views/data.ts";
import type { Context } from "../action.ts";
import { inOurTerms, type Report, type ReportParams } from "./report-params.ts";

const MAX_SIMILAR = 3;
const NO_ANCHORS = new Set(["summary", "category", "severity", "minutesLost", "channel"]);

export interface NewVent {
  record: VentRecord;
  quality: Verdict;
  /** The key as the caller gave it, if they gave one. */
  givenKey?: string;
}

export interface Placement {
  record: VentRecord;
  join?: Join;
  similar: Similar[];
}

/** A vent as it would be stored. This reads nothing of the store. */
export function newVent(syntax: Syntax, params: ReportParams, context: Context, channel?: string): NewVent {
  const found = new Set<string>();
  const report = inOurTerms(params, found);
  const summary = visible(report.summary ?? "").trim() && report.summary;
  if (!summary) throw usageError(syntax, "A vent needs a summary: say in a sentence what got in the way.");
  const hint = report.recurrenceKey;
  const category = (hint && categoryOfKey(hint)) || report.category || "other";
  const { cwd, session, sessionFile, agent, model, source } = context;
  const { project, branch } = workplaceOf(cwd);
  const stamps = { cwd, sessionFile, source, session, project, branch, agent, model };
  const fields = { ...report, summary, category, channel, id: randomUUID(), createdAt: timestamp(), context: stamps };
  const record = ventRecord({ ...fields, recurrenceKey: hint && keyFromHint(hint, category, found) }, found);
  // Evidence often mentions what else was tried, so it is asked only if the summary names no failure.
  const named = (text: string): string[] => context.signaturesFor?.(text, record.tool) ?? [];
  const bySummary = named(record.summary);
  const signatures =
    bySummary.length > 0 || !record.evidence ? bySummary : named(`${record.summary} ${record.evidence}`);
  if (signatures.length > 0) record.signatures = signatures;
  return {
    record,
    quality: judge(record.summary, { anchored: isAnchored(report), category }),
    givenKey: readKey(hint),
  };
}

export function projectOfRecord({ context }: VentRecord): string {
  return context.project ?? "";
}

/** Where a new vent belongs among the groups of its project. */
export async function place({ record: drafted, givenKey }: NewVent, ledger: Ledger): Promise<Placement> {
  // A key in use is taken as it is, even one that we would have spelled otherwise.
  const record = givenKey && isInUse(givenKey, ledger) ? { ...drafted, recurrenceKey: givenKey } : drafted;
  const key = record.recurrenceKey;
  const own: Group | undefined = ledger.groupOf(key);
  const matcher = await ledger.indexes.matcher(projectOfRecord(record));
  const matches = matcher.match({ ...record, signatures: record.signatures?.filter(isSpecific) }, own);
  const join = givenKey || isInUse(key, ledger) ? undefined : confidentJoin(key, matches);
  const similar = matches
    .filter(({ group }) => group.key !== join?.target)
    .slice(0, MAX_SIMILAR)
    .map(({ group, score }) => ({ recurrenceKey: group.key, score: roundedScore(score) }));
  return { record, join, similar };
}

export function isInUse(key: string, ledger: Ledger): boolean {
  return ledger.groupOf(key) !== undefined || hasDecisions(ledger, key);
}

function isAnchored(report: Report): boolean {
  return Object.entries(report).some(([name, value]) => !NO_ANCHORS.has(name) && String(value).trim() !== "");
}
