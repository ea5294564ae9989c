// Groups and findings as the rows of the report's one list.
import type { Finding } from "../../findings/finding.ts";
import { isClosed } from "../../ledger/flags.ts";
import type { ReportedGroup } from "../../ledger/report.ts";
import { groupBy } from "../../support/collections.ts";
import { timeOf } from "../../support/time.ts";
import { type Row, rowOfFinding, rowOfGroup, rowOrder } from "../rows.ts";

export interface ListedRow extends Row {
  detail?: ReportedGroup;
  /** Costliest first. A group may hold several. */
  findings: Finding[];
}

/** Open ones first, in the order of the inbox. A finding that has a group goes into that group's row. */
export function listedRows(
  groups: readonly ReportedGroup[],
  groupedFindings: readonly Finding[],
  otherFindings: readonly Finding[],
): ListedRow[] {
  const findingsByKey = groupBy(groupedFindings, ({ recurrenceKey }) => recurrenceKey);
  const byCost = rowOrder("cost");
  return [
    ...groups.map((detail) => {
      const findings = findingsByKey.get(detail.group.recurrenceKey) ?? [];
      // A group's own dates stop at the day on which it was made from a finding.
      const [lastSeen = ""] = [detail.group, ...findings]
        .map((each) => each.lastSeen)
        .sort((a, b) => timeOf(b) - timeOf(a));
      return { ...rowOfGroup(detail.group, findings[0]), lastSeen, detail, findings };
    }),
    ...otherFindings.map((finding) => ({
      ...rowOfFinding(finding),
      reviewState: finding.state ?? "new",
      flag: finding.flag,
      findings: [finding],
    })),
  ].sort((a, b) => Number(isOpen(b)) - Number(isOpen(a)) || byCost(a, b));
}

export function isOpen({ reviewState, flag }: ListedRow): boolean {
  return !isClosed(reviewState) || flag !== undefined;
}

export function hasRuleToApprove(row: ListedRow): boolean {
  return isOpen(row) && row.finding?.rule !== undefined && row.group?.approvedWorkaround === undefined;
}
