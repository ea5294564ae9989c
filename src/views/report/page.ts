// The HTML report: one file that fetches nothing, and that can be read without its script.
import { createHash } from "node:crypto";
import type { Finding } from "../../findings/finding.ts";
import type { Report, ReportedFix } from "../../ledger/report.ts";
import { BOUNDARY } from "../../model/vocabulary.ts";
import { countOf, unique } from "../../support/collections.ts";
import { timeOf } from "../../support/time.ts";
import { counted, day, duration, number } from "../format.ts";
import { exportFilterWords } from "../parts.ts";
import { period, severityLegend, timelineChart } from "./charts.ts";
import { fixList, inFixOrder, verdictCounts } from "./fixes.ts";
import { type Content, html, Markup } from "./html.ts";
import { hasRuleToApprove, isOpen, type ListedRow, listedRows } from "./listed-rows.ts";
import { card, filterLink } from "./parts.ts";
import { breakdowns, problemList } from "./problems.ts";
import { SCRIPT } from "./script.ts";
import { STYLESHEET } from "./stylesheet.ts";

export interface ReportData extends Report {
  fixes: ReportedFix[];
  /** How many sessions' logs were read. */
  sessions: number;
  /** Log files that could not be read. */
  unreadableFiles: number;
  /** The findings that one of the report's groups holds, listed or not. */
  groupedFindings: Finding[];
  otherFindings: Finding[];
  /** The most problems, and the most fixes, that the page lists. */
  limit: number;
}

const FETCH_NOTHING = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'";
const TITLE = "Agent friction report";

export function reportPage(report: ReportData): string {
  const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const policy = `${FETCH_NOTHING}; style-src ${hashOf(STYLESHEET)}; script-src ${hashOf(SCRIPT)}`;
  const rows = listedRows(report.groups, report.groupedFindings, report.otherFindings);
  // The empty icon keeps the browser from requesting a favicon.
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>${TITLE}, ${day(report.scope.generatedAt)}</title>
      <style>${new Markup(STYLESHEET)}</style>
    </head>
    <body>
      ${header(report)}
      <main>${sections(report, rows)}</main>
      <footer><p>${BOUNDARY}</p></footer>
      ${rows.length > 0 && html`<script>${new Markup(SCRIPT)}</script>`}
    </body>
    </html>`.source;
}

function header({ scope, stateFilter, totals, sessions, unreadableFiles, skippedLines }: ReportData): Markup {
  const filters = exportFilterWords(stateFilter, scope);
  const sources = [
    totals.vents > 0 && counted(totals.vents, "vent"),
    sessions > 0 && `the logs of ${counted(sessions, "session")}`,
  ].filter(Boolean);
  return html`<header>
    <p class="brand"><b>agent-vent</b> ${day(scope.generatedAt)}</p>
    <h1>${TITLE}</h1>
    <p class="lead">What coding agents keep running into, and whether the fixes held.
      ${sources.length > 0 && `From ${sources.join(" and ")}.`}
      ${unreadableFiles > 0 && `${counted(unreadableFiles, "log file")} could not be read.`}
      ${skippedLines > 0 && `${counted(skippedLines, "line")} of the store could not be read.`}</p>
    ${filters.length > 0 && html`<p class="labels">Only ${filters.map((filter) => html`<code class="span">${filter}</code> `)}</p>`}
  </header>`;
}

function sections(report: ReportData, rows: ListedRow[]): Content {
  const { scope, totals, otherFindings, limit } = report;
  const now = timeOf(scope.generatedAt);
  const listed = rows.slice(0, limit);
  const fixes = inFixOrder(report.fixes);
  const fixCard = fixList(fixes, limit, new Map(listed.map(({ shortId, title }) => [shortId, title])), now);
  if (rows.length === 0) return [nothingToShow(report), fixCard];
  return [
    tiles({ ...report, fixes }, rows),
    html`<div class="overview">${fixCard}${timeline(report)}</div>`,
    problemList(listed, totals.groups + otherFindings.length, now),
    breakdowns(listed),
  ];
}

function nothingToShow({ scope, stateFilter }: ReportData): Markup {
  const step = (what: string, command: string): Markup => html`<p>${what}: <code class="command">${command}</code></p>`;
  const body =
    scope.hasFilters || stateFilter !== "all"
      ? html`<h2>Nothing matches</h2><p>The store holds ${counted(scope.totalRecords, "vent")}. Export again with fewer filters.</p>`
      : html`<h2>Nothing to report yet</h2>
        <p>The store has no vents, and no finding came from your agents' logs.</p>
        ${step("To see which logs were read", "agent-vent scan")}
        ${step("If you keep logs elsewhere", "agent-vent scan <folder>")}
        ${step("To let your agents record friction", "agent-vent setup")}
        ${step("To record some yourself", 'agent-vent record "<summary>"')}
        <p>Then export again.</p>`;
  return html`<section class="card empty">${body}</section>`;
}

function tiles({ totals, fixes, limit }: ReportData, rows: readonly ListedRow[]): Markup {
  const findings = rows.filter(({ group }) => !group);
  const minutesInLogs = findings.reduce((sum, { finding }) => sum + (finding?.seconds ?? 0) / 60, 0);
  const minutesLost = totals.minutesLost + minutesInLogs;
  const open = totals.open + countOf(findings, isOpen);
  const closed = totals.groups + findings.length - open;
  const rules = countOf(rows, hasRuleToApprove);
  const causes = rows.flatMap(({ finding }) => finding?.cause ?? []);
  const blamed = unique(causes.map((cause) => JSON.stringify(cause))).length;
  const tile = (name: string, value: Content, remark: Content): Markup =>
    html`<div class="card"><dt>${name}</dt> <dd>${value || "–"}</dd> <dd>${remark}</dd></div>`;
  return html`<dl class="totals">
    ${tile("Time lost", minutesLost >= 1 && duration(minutesLost), "by vents and logs")}
    ${tile(
      "Open problems",
      open > 0 ? filterLink("state", "open", "", number(open)) : "0",
      rows.slice(0, limit).every(isOpen)
        ? `${number(closed)} closed`
        : filterLink("state", "closed", "", `${number(closed)} closed`),
    )}
    ${tile(
      "Rules to approve",
      rules > 0 && filterLink("has", "a rule to approve", "", number(rules)),
      blamed > 0
        ? filterLink("has", "a line to fix", "", `${counted(blamed, "line")} of instructions to fix`)
        : "from the logs",
    )}
    ${tile(
      "Fixes",
      fixes.length > 0 && html`<a href="#fixes">${number(fixes.length)}</a>`,
      fixes.length > 0 ? verdictCounts(fixes, limit) : "none yet",
    )}
  </dl>`;
}

function timeline({ timeline }: Report): Content {
  const remark = html`<p>Per ${period(timeline.daysPerBar)}</p>${severityLegend()}`;
  return timeline.bars.length > 1 && card("timeline", "Vents", remark, timelineChart(timeline));
}
