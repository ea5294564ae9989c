import type { Static, TObject } from "sinclair-typebox";
import type { Action } from "../actions/action.ts";
import type { ActionResult } from "../actions/execute.ts";
import { reviewShow, reviewSimilar } from "../actions/look/review.ts";
import { top } from "../actions/look/top.ts";
import { search } from "../actions/look/vents.ts";
import type { RankedItem } from "../ledger/describe.ts";
import type { GroupDetail } from "../ledger/detail.ts";
import { unique } from "../support/collections.ts";

export type Run = <Params extends TObject, Details extends object>(
  action: Action<Params, Details>,
  params: Static<Params>,
) => Promise<ActionResult<Details>>;
export type ListingFilters = Omit<Static<typeof top.params>, "limit" | "skip">;

const PAGE = 64;
const SAMPLES = 3;

/** The inbox's rows and selection. Only a page around the selection is held, so size does not slow a key press. */
export class Listing {
  filters: ListingFilters;
  query: string | undefined;
  /** While set, the rows are the groups that this one could be merged into. */
  merging: RankedItem | undefined;
  similarKeys = new Set<string>();
  total = 0;
  regressed = 0;
  isStoreEmpty = false;
  index = 0;
  detail: GroupDetail | undefined;
  private page = { start: 0, rows: [] as RankedItem[] };
  private readonly run: Run;

  constructor(run: Run, filters: ListingFilters) {
    this.run = run;
    this.filters = filters;
  }

  rowAt(index: number): RankedItem | undefined {
    return this.page.rows[index - this.page.start];
  }

  get selected(): RankedItem | undefined {
    return this.rowAt(this.index);
  }

  /** `reach` is how many rows on either side of the selection may be on screen. */
  async select(index: number, reach: number): Promise<void> {
    this.index = Math.max(0, Math.min(index, this.total - 1));
    const edges = [Math.max(0, this.index - reach), Math.min(this.total - 1, this.index + reach)];
    if (this.total > 0 && edges.some((edge) => !this.rowAt(edge))) await this.loadRows();
    await this.loadDetail();
  }

  /** Reads the rows again, and keeps `key` selected if it is still near. */
  async reload(key?: string): Promise<void> {
    await this.loadRows();
    const at = this.page.rows.findIndex((row) => row.recurrenceKey === key);
    this.index = at >= 0 ? this.page.start + at : Math.max(0, Math.min(this.index, this.total - 1));
    if (this.total > 0 && !this.selected) await this.loadRows();
    await this.loadDetail();
  }

  private async loadRows(): Promise<void> {
    const isPaged = this.query === undefined && !this.merging;
    const start = isPaged ? Math.max(0, this.index - PAGE / 2) : 0;
    const { details } = await this.run(top, { ...this.filters, limit: PAGE, skip: start });
    const found = this.query === undefined ? details.groups : await this.found(this.query);
    const rows = this.merging ? await this.mergeTargets(this.merging, found) : found;
    this.page = { start, rows };
    this.total = isPaged ? details.rankedCount : rows.length;
    this.regressed = details.regressedCount;
    this.isStoreEmpty = details.scope.totalRecords === 0;
  }

  private async found(query: string): Promise<RankedItem[]> {
    const { by: _, ...filters } = this.filters;
    const { results } = (await this.run(search, { ...filters, query, limit: PAGE })).details;
    const found = await Promise.all(
      unique(results.map(({ groupKey }) => groupKey)).map((key) => this.detailOf(key, 1)),
    );
    return found.map(({ group }) => group);
  }

  private async mergeTargets({ recurrenceKey }: RankedItem, others: RankedItem[]): Promise<RankedItem[]> {
    const similar = this.query === undefined ? (await this.run(reviewSimilar, { recurrenceKey })).details.similar : [];
    this.similarKeys = new Set(similar.map((row) => row.recurrenceKey));
    return [
      ...similar,
      ...others.filter((row) => row.recurrenceKey !== recurrenceKey && !this.similarKeys.has(row.recurrenceKey)),
    ];
  }

  private async loadDetail(): Promise<void> {
    this.detail = undefined;
    if (this.selected) this.detail = await this.detailOf(this.selected.recurrenceKey, SAMPLES);
  }

  private async detailOf(recurrenceKey: string, limit: number): Promise<GroupDetail> {
    return (await this.run(reviewShow, { recurrenceKey, limit })).details.reviewDetail;
  }
}
