// How each fix has done, with its numbers before and since.
import type { ReportedFix } from "../../ledger/report.ts";
import { getOrCreate } from "../../support/collections.ts";
import { DAY, isoTime, timeOf } from "../../support/time.ts";
import { counted, day, dotted, number, span } from "../format.ts";
import type { Tone } from "../style.ts";
import { failedFixLines, VERDICT_TONES, verdictLabel } from "../verdict.ts";
import { shareChart } from "./charts.ts";
import { type Content, html, type Markup } from "./html.ts";
import { badgeClass, card, portion, prose } from "./parts.ts";

type Side = "before" | "since";

const SIDES: readonly Side[] = ["before", "since"];
const TONE_ORDER: readonly Tone[] = ["error", "warning", "success", "dim"];
/** For a group that was reopened after its fix failed, and so has no verdict now. */
const FAILED_EARLIER = "failed earlier";
/** The rest are folded, so that the problems stay near the top of the page. */
const UNFOLDED = 4;

/** Failed fixes first, then those that held, then those with no verdict yet. Within each, the latest is first. */
export function inFixOrder(fixes: readonly ReportedFix[]): ReportedFix[] {
  const place = (fix: ReportedFix): number => TONE_ORDER.indexOf(toneOf(fix));
  return fixes.toSorted((a, b) => place(a) - place(b) || timeOf(b.group.reviewedAt) - timeOf(a.group.reviewedAt));
}

/** A badge for each verdict, with its count, that leads to the first fix that has it. */
export function verdictCounts(fixes: readonly ReportedFix[], limit: number): Markup[] {
  const byStatus = new Map<string, { index: number; count: number }>();
  fixes.forEach(({ group }, index) => {
    const status = group.verdict?.status;
    const hasFailed = status !== "regressed" && group.fixes.some(({ regressedAt }) => regressedAt);
    for (const name of [status, hasFailed && FAILED_EARLIER]) {
      if (name) getOrCreate(byStatus, name, () => ({ index, count: 0 })).count++;
    }
  });
  return [...byStatus].map(([status, { index, count }]) => {
    const fix = fixes[index] as ReportedFix;
    const tone = status === FAILED_EARLIER ? "warning" : toneOf(fix);
    const target = index < limit ? `fix-${fix.group.shortId}` : "fixes";
    return html`<a class="${badgeClass(tone)}" href="#${target}">${status}: ${number(count)}</a> `;
  });
}

/** `listed` has the titles in the list of problems, by short id. */
export function fixList(
  fixes: readonly ReportedFix[],
  limit: number,
  listed: Map<string, string>,
  now: number,
): Content {
  const rows = fixes.slice(0, limit).map((fix) => fixRow(fix, listed.get(fix.group.shortId), now));
  if (fixes.length === 0) return false;
  const cut = portion(rows.length, fixes.length);
  const remark = html`<p>${cut && `The first ${cut}. `}Held means that sessions ran and the failure did not come back</p>`;
  const folded = rows.slice(UNFOLDED);
  const more =
    folded.length > 0 &&
    html`<details class="more"><summary>${number(folded.length)} more</summary>${folded}</details>`;
  return card("fixes", "Fixes", remark, [rows.slice(0, UNFOLDED), more]);
}

function fixRow(fix: ReportedFix, listedAs: string | undefined, now: number): Markup {
  const { shortId, title, verdict, fixes, approvedWorkaround, possiblyBackAs } = fix.group;
  const last = verdict?.of === "workaround" ? undefined : fixes.at(-1);
  const what = last ? dotted(`Resolved on ${day(isoTime(last.time))}`, last.ref, last.note) : approvedWorkaround;
  const failures = failedFixLines(fixes.filter(({ until }) => until));
  const warnings = [...failures, possiblyBackAs && `It may be back as ${possiblyBackAs.join(", ")}.`];
  const label = verdict ? verdictLabel(fix.group, now) : FAILED_EARLIER;
  return html`<div class="fix ${toneOf(fix)}" id="fix-${shortId}">
    <div>
      <p class="title" dir="auto">${listedAs ? html`<a href="#${shortId}">${prose(listedAs)}</a>` : prose(title)}</p>
      <p class="quiet"><b class="verdict">${label}</b> · <span dir="auto">${prose(what ?? "")}</span></p>
      ${warnings.map((text) => text && html`<p class="quiet">${text}</p>`)}
    </div>
    <dl class="comparison">${inSessions(fix)}${inVents(fix)}</dl>
  </div>`;
}

function inSessions({ group: { verdict } }: ReportedFix): Content {
  return SIDES.map((side) => {
    const share = verdict?.[side];
    return (
      share &&
      comparisonRow(side, share.hit / (share.of || 1), `${number(share.hit)} of ${counted(share.of, "session")}`)
    );
  });
}

/** The periods differ in length, so the bars show rates. */
function inVents({ vents }: ReportedFix): Content {
  // With its earlier vents archived, there is nothing to compare.
  if (!vents?.before.count) return false;
  const rate = (side: Side): number => vents[side].count / Math.max(vents[side].milliseconds, DAY);
  const peak = Math.max(...SIDES.map(rate));
  return SIDES.map((side) =>
    comparisonRow(
      side,
      rate(side) / peak,
      `${counted(vents[side].count, "vent")} in ${span(vents[side].milliseconds)}`,
    ),
  );
}

function comparisonRow(side: Side, share: number, text: string): Markup {
  return html`<dt>${side}</dt> <dd class="${side}">${shareChart(share)}<span>${text}</span></dd> `;
}

function toneOf({ group: { verdict } }: ReportedFix): Tone {
  return verdict ? VERDICT_TONES[verdict.status] : "warning";
}
