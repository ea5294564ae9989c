// Shapes are placed in percent and the SVGs have no viewBox, so charts fill any width while their text keeps its size.

import type { Timeline } from "../../ledger/report.ts";
import { SEVERITIES } from "../../model/vocabulary.ts";
import { counted, number } from "../format.ts";
import { html, type Markup } from "./html.ts";

type Bar = Timeline["bars"][number];

/** The chart has room for at least this many bars, so that one or two do not fill the page's width. */
const MIN_SLOTS = 7;
const BAR_SHARE = 0.66;
const MAX_GRID_STEPS = 4;
/** As many dates as fit side by side in a narrow card. */
const MAX_DATE_LABELS = 3;
const PERIODS: Record<number, string> = { 1: "day", 7: "week" };

export function timelineChart({ bars, daysPerBar }: Timeline): Markup {
  const peak = Math.max(1, ...bars.map(totalOf));
  const step = gridStep(peak);
  const steps = Math.ceil(peak / step);
  const slot = 1 / Math.max(bars.length, MIN_SLOTS);
  const labelEvery = Math.ceil(1 / slot / MAX_DATE_LABELS);
  const grid = Array.from({ length: steps + 1 }, (_, index) => gridLine(index * step, 1 - index / steps));
  const columns = bars.map((bar, index) => {
    const middle = (index + 0.5) * slot;
    const label = html`<text class="date" x="${percent(middle)}" y="100%" dy="20">${bar.date}</text>`;
    return [stack(bar, middle, slot * BAR_SHARE, steps * step), index % labelEvery === 0 && label];
  });
  const description = `Vents per ${period(daysPerBar)} by severity, at most ${number(peak)}. The numbers follow.`;
  return html`<div class="timeline"><svg role="img" aria-label="${description}">${grid}${columns}</svg></div>
    <ul class="unseen">${bars.map((bar) => html`<li>${barInWords(bar)}</li>`)}</ul>`;
}

export function severityLegend(): Markup {
  return html`<ul class="legend">${SEVERITIES.map((name) => html`<li class="severity ${name}">${name}</li>`)}</ul>`;
}

export function period(days: number): string {
  return PERIODS[days] ?? counted(days, "day");
}

/** A group's vents in each of the last weeks. Blank if it had none in any. */
export function trendChart(counts: readonly number[]): Markup {
  if (sum(counts) === 0) return html`<span></span>`;
  const peak = Math.max(...counts, 2);
  const slot = 1 / counts.length;
  const bars = counts.map((count, index) => {
    const height = Math.max(count / peak, 0.07);
    return box(count > 0 ? "mark" : "track", index * slot, 1 - height, slot * BAR_SHARE, height);
  });
  const description = `Vents in each of the last ${counts.length} weeks: ${counts.join(", ")}`;
  return html`<svg class="trend" role="img"><title>${description}</title>${bars}</svg>`;
}

/** Decoration for a number that stands beside it. */
export function shareChart(share: number): Markup {
  return html`<svg class="share" aria-hidden="true">${box("track", 0, 0, 1, 1)}${box("mark", 0, 0, share, 1)}</svg>`;
}

/** The most severe vents lie on the baseline, where their heights can be compared. */
function stack(bar: Bar, middle: number, width: number, ceiling: number): Markup {
  const boxes = SEVERITIES.map((severity, rank) => {
    const count = bar.bySeverity[rank] ?? 0;
    const top = 1 - sum(bar.bySeverity.slice(rank)) / ceiling;
    return count > 0 && box(severity, middle - width / 2, top, width, count / ceiling);
  });
  return html`<g><title>${barInWords(bar)}</title>${boxes}</g>`;
}

function box(kind: string, x: number, y: number, width: number, height: number): Markup {
  const size = html`width="${percent(width)}" height="${percent(height)}"`;
  return html`<rect class="${kind}" x="${percent(x)}" y="${percent(y)}" ${size} rx="2"/>`;
}

function gridLine(value: number, fromTop: number): Markup {
  const y = percent(fromTop);
  return html`<line x2="100%" y1="${y}" y2="${y}"/><text class="tick" x="-8" y="${y}" dy="4">${number(value)}</text>`;
}

/** 1, 2 or 5 times a power of ten. */
function gridStep(peak: number): number {
  const least = Math.ceil(peak / MAX_GRID_STEPS);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function barInWords(bar: Bar): string {
  const parts = bar.bySeverity.flatMap((count, rank) => (count > 0 ? `${number(count)} ${SEVERITIES[rank]}` : []));
  return `${bar.date}: ${parts.join(", ") || "none"}`;
}

function totalOf({ bySeverity }: Bar): number {
  return sum(bySeverity);
}

function sum(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function percent(share: number): string {
  return `${Math.round(share * 10_000) / 100}%`;
}
