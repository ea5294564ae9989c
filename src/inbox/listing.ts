import type { Static, TObject } from "sinclair-typebox";
import type { Action } from "../actions/action.ts";
import type { ActionResult } from "../actions/execute.ts";
import { findingPasses } from "../actions/findings.ts";
import { reviewShow, reviewSimilar } from "../actions/look/review.ts";
import { type inbox, top } from "../actions/look/top.ts";
import { hasEveryWord, search } from "../actions/look/vents.ts";
import type { Finding } from "../findings/finding.ts";
import type { RankedItem } from "../ledger/describe.ts";
import type { GroupDetail } from "../ledger/detail.ts";
import { countOf, unique } from "../support/collections.ts";
import { type Row, rowOfFinding, rowOfGroup, rowOrder } from "../views/rows.ts";
import type { LogScan } from "./log-scan.ts";

export type Run = <Params extends TObject, Details extends object>(
  action: Action<Params, Details>,
  params: Static<Params>,
) => Promise<ActionResult<Details>>;
export type ListingFilters = Omit<Static<typeof inbox.params>, "limit" | "skip">;

/** The most rows on screen. A page has twice as many groups, so it covers the screen wherever the selection is. */
export const MAX_ROWS_SHOWN = 30;
const PAGE = 2 * MAX_ROWS_SHOWN + 4;
const SAMPLES = 5;

/** The inbox's rows and selection. Only a page of groups around the selection is held, so size does not slow a key. */
export class Listing {
  filters: ListingFilters;
  query: string | undefined;
  /** While set, the rows are the groups that these could be merged into. */
  merging: Row[] | undefined;
  readonly marked = new Map<string, Row>();
  /** The rows that are held, and the place of the first among all. */
  page = { start: 0, rows: [] as Row[] };
  total = 0;
  alerts = { regressedCount: 0, possibleRegressionCount: 0 };
  isStoreEmpty = false;
  index = 0;
  private groups = { skipped: 0, total: 0, items: [] as RankedItem[], similarCount: 0 };
  private findingsLaidOut: readonly Finding[] = [];
  private lastDetail: GroupDetail | undefined;
  private readonly run: Run;
  private readonly scan: LogScan;

  constructor(run: Run, scan: LogScan, filters: ListingFilters) {
    this.run = run;
    this.scan = scan;
    this.filters = filters;
  }

  rowAt(index: number): Row | undefined {
    return this.page.rows[index - this.page.start];
  }

  get selected(): Row | undefined {
    return this.rowAt(this.index);
  }

  /** The rows that a decision applies to: the marked ones, or else the selected one. */
  get chosen(): Row[] {
    if (this.marked.size > 0) return [...this.marked.values()];
    return this.selected ? [this.selected] : [];
  }

  /** The selected group in full, once `loadDetail` has read it. */
  get detail(): GroupDetail | undefined {
    return this.lastDetail?.group.recurrenceKey === this.selected?.id ? this.lastDetail : undefined;
  }

  /** `reach` is how many rows on either side of the selection may be on screen. */
  async select(index: number, reach: number): Promise<void> {
    const wanted = this.clamp(index);
    const isHeld = [wanted - reach, wanted + reach].every((edge) => this.rowAt(this.clamp(edge)));
    if (!isHeld) await this.loadGroups(wanted);
    this.index = this.clamp(wanted);
  }

  /** Reads the rows again, and selects the row `id` if it is near. */
  async reload(id?: string): Promise<void> {
    await this.loadGroups(this.index);
    this.selectRow(id);
    if (this.total > 0 && !this.selected) await this.loadGroups(this.index);
    this.lastDetail = undefined;
  }

  /** Lays the rows out again if the scan has new findings. */
  updateFindings(keepsSelection: boolean): void {
    if (this.findingsLaidOut === this.scan.findings) return;
    const id = keepsSelection ? this.selected?.id : undefined;
    this.layOutRows();
    this.selectRow(id);
  }

  async loadDetail(): Promise<void> {
    const key = this.selected?.group?.recurrenceKey;
    if (key && !this.detail) this.lastDetail = await this.detailOf(key, SAMPLES);
  }

  private selectRow(id: string | undefined): void {
    const at = this.page.rows.findIndex((row) => row.id === id);
    this.index = at >= 0 ? this.page.start + at : this.clamp(this.index);
  }

  private clamp(index: number): number {
    return Math.max(0, Math.min(index, this.total - 1));
  }

  /** Reads the page of groups around the row at `index`. */
  private async loadGroups(index: number): Promise<void> {
    const { paths: _, ...filters } = this.filters;
    const isPaged = this.query === undefined && !this.merging;
    const skip = isPaged ? this.groupsBeforePage(index) : 0;
    const { details } = await this.run(top, { ...filters, limit: PAGE, skip });
    const found = this.query === undefined ? details.groups : await this.searchGroups(this.query);
    const similar = this.query === undefined ? await this.similarGroups() : [];
    const leftOut = new Set([
      ...similar.map(({ recurrenceKey }) => recurrenceKey),
      ...(this.merging ?? []).map(({ id }) => id),
    ]);
    const items = [...similar, ...found.filter(({ recurrenceKey }) => !leftOut.has(recurrenceKey))];
    this.groups = {
      skipped: skip,
      total: isPaged ? details.rankedCount : items.length,
      items,
      similarCount: similar.length,
    };
    this.alerts = details;
    this.isStoreEmpty = details.scope.totalRecords === 0;
    this.layOutRows();
  }

  /** How many groups to skip, so that the row at `index` falls in the middle of the page. */
  private groupsBeforePage(index: number): number {
    const offset = index - this.page.start;
    const findingsAbove = countOf(this.page.rows.slice(0, Math.max(0, offset)), (row) => !row.group);
    const groupsAbove = this.groups.skipped + offset - findingsAbove;
    return Math.max(0, Math.min(groupsAbove, this.groups.total - 1) - PAGE / 2);
  }

  /** Puts each finding that has no group among the page's groups, if its rank falls there. */
  private layOutRows(): void {
    const { skipped, total, items, similarCount } = this.groups;
    const { scan } = this;
    this.findingsLaidOut = scan.findings;
    const findingsByKey = new Map(scan.findings.toReversed().map((finding) => [finding.recurrenceKey, finding]));
    const groups = items.map((item, at) => ({
      ...rowOfGroup(item, findingsByKey.get(item.recurrenceKey)),
      isSimilar: at < similarCount,
    }));
    const order = rowOrder(this.filters.by ?? "cost");
    const findings = scan.findings
      .filter((finding) => this.isListed(finding))
      .map(rowOfFinding)
      .sort(order);
    this.total = total + findings.length;

    const takeAbove = (group: Row): Row[] => {
      const count = countOf(findings, (row) => order(row, group) < 0);
      return findings.splice(0, count);
    };
    const onEarlierPages = skipped > 0 && groups[0] ? takeAbove(groups[0]).length : 0;
    const rows = groups.flatMap((group) => [...takeAbove(group), group]);
    const isLastPage = skipped + items.length >= total;
    this.page = { start: skipped + onEarlierPages, rows: isLastPage ? [...rows, ...findings] : rows };
  }

  /** A finding that has no group counts as new. */
  private isListed(finding: Finding): boolean {
    const { reviewState = "new" } = this.filters;
    if (this.merging || finding.recurrenceKey) return false;
    const { id, title, example, rule = "" } = finding;
    return (
      (reviewState === "new" || reviewState === "all") &&
      findingPasses(finding, this.filters) &&
      hasEveryWord(`${id} ${title} ${example.call} ${rule}`, this.query ?? "")
    );
  }

  private async searchGroups(query: string): Promise<RankedItem[]> {
    const { by: _by, paths: _paths, ...filters } = this.filters;
    const { results } = (await this.run(search, { ...filters, query, limit: PAGE })).details;
    const found = await Promise.all(
      unique(results.map(({ groupKey }) => groupKey)).map((key) => this.detailOf(key, 1)),
    );
    return found.map(({ group }) => group);
  }

  private async similarGroups(): Promise<RankedItem[]> {
    const sources = this.merging ?? [];
    const recurrenceKey = sources.find(({ group }) => group)?.id;
    const similar = recurrenceKey ? (await this.run(reviewSimilar, { recurrenceKey })).details.similar : [];
    return similar.filter((item) => !sources.some(({ id }) => id === item.recurrenceKey));
  }

  private async detailOf(recurrenceKey: string, limit: number): Promise<GroupDetail> {
    return (await this.run(reviewShow, { recurrenceKey, limit })).details.reviewDetail;
  }
}
