import { createHash } from "node:crypto";
import type { RankedItem } from "../../ledger/describe.ts";
import { filterWords } from "../../ledger/filters.ts";
import type { Report } from "../../ledger/report.ts";
import type { Count } from "../../ledger/selection.ts";
import { BOUNDARY } from "../../model/vocabulary.ts";
import { timeOf } from "../../support/time.ts";
import { counted, day, duration, number } from "../format.ts";
import { fixVerdict } from "../verdict.ts";
import { period, severityLegend, shareChart, timelineChart } from "./charts.ts";
import { badge, groupRow } from "./group.ts";
import { type Content, html, Markup } from "./html.ts";
import { STYLESHEET } from "./stylesheet.ts";

const TITLE = "Agent friction report";
const POLICY = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'";

/** One file with no script, whose policy lets the browser fetch nothing. The empty icon spares a request for one. */
export function reportPage(report: Report): string {
  const styleHash = createHash("sha256").update(STYLESHEET).digest("base64");
  const sections = [totals, timeline, groups, fixes, facets];
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}; style-src 'sha256-${styleHash}'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>${TITLE}, ${day(report.scope.generatedAt)}</title>
      <style>${new Markup(STYLESHEET)}</style>
    </head>
    <body>
      ${header(report)}
      <main>${report.totals.vents === 0 ? nothingToShow(report) : sections.map((section) => section(report))}</main>
      <footer><p>${BOUNDARY}</p></footer>
    </body>
    </html>`.source;
}

function header({ scope, stateFilter }: Report): Markup {
  const filters = [...(stateFilter === "all" ? [] : [`state=${stateFilter}`]), ...filterWords(scope.filters)];
  return html`<header>
    <p class="brand"><b>agent-vent</b> ${day(scope.generatedAt)}</p>
    <h1>${TITLE}</h1>
    <p class="lead">What coding agents keep running into, what it costs, and whether the fixes held.</p>
    ${filters.length > 0 && html`<p class="labels">Only ${filters.map((filter) => badge(filter))}</p>`}
  </header>`;
}

function nothingToShow({ scope }: Report): Markup {
  const [title, advice] =
    scope.totalRecords === 0
      ? ["No vents yet", html`Run <code>agent-vent scan</code> to find friction in your agents' session logs.`]
      : ["Nothing matches", `The store holds ${counted(scope.totalRecords, "vent")}. Export again with fewer filters.`];
  return html`<section class="card empty"><h2>${title}</h2><p>${advice}</p></section>`;
}

function totals(report: Report): Markup {
  const { vents, groups, open, candidateIncidents, minutesLost, held, regressed } = report.totals;
  const [firstBar] = report.timeline.bars;
  const resolved = held + regressed;
  const verdict = regressed > 0 ? badge(`${number(regressed)} regressed`, "error") : "none regressed";
  const tiles: [name: string, value: string | false, remark: Content][] = [
    ["Time lost", minutesLost > 0 && duration(minutesLost), minutesLost > 0 ? "as reported in vents" : "none reported"],
    ["Vents", number(vents), `since ${day(firstBar?.start)}`],
    ["Groups", number(groups), `${number(open)} open, ${counted(candidateIncidents, "candidate incident")}`],
    ["Fixes that held", resolved > 0 && `${number(held)} of ${number(resolved)}`, resolved ? verdict : "none resolved"],
  ];
  return html`<dl class="totals">${tiles.map(
    ([name, value, remark]) => html`<div class="card"><dt>${name}</dt><dd>${value || "–"}</dd><dd>${remark}</dd></div>`,
  )}</dl>`;
}

function timeline({ timeline }: Report): Content {
  const remark = html`<p>Per ${period(timeline.daysPerBar)}</p>${severityLegend()}`;
  return timeline.bars.length > 0 && card("Vents over time", remark, timelineChart(timeline));
}

function groups({ groups, totals }: Report): Markup {
  const highestCost = groups.reduce((highest, { group }) => Math.max(highest, group.cost.total), 1);
  const shown = portion(groups.length, totals.groups);
  const remark = html`<p>${shown}Regressed first, closed last. Open one for its vents.</p>`;
  const rows = groups.map((detail) => groupRow(detail, highestCost));
  return card("Costliest groups", remark, rows);
}

function fixes({ fixes, totals, scope }: Report): Content {
  const shown = portion(fixes.length, totals.held + totals.regressed);
  const rows = fixes.map((fix) => fixRow(fix, timeOf(scope.generatedAt)));
  const remark = html`<p>${shown}A fix holds until its group gets another vent.</p>`;
  return fixes.length > 0 && card("Fixes", remark, html`<ul>${rows}</ul>`);
}

function fixRow(fix: RankedItem, now: number): Markup {
  const stamps = [`Resolved on ${day(fix.reviewedAt)}`, fix.reviewRef, fix.reviewNote];
  return html`<li class="fix">
    ${badge(fixVerdict(fix, now), fix.flag ? "error" : "success")}
    <div>
      <p class="title" dir="auto">${fix.firstSummary}</p>
      <p class="quiet">${stamps.filter(Boolean).join(" · ")}</p>
    </div>
  </li>`;
}

function facets({ categories, tools, projects, totals }: Report): Markup {
  const row = ({ name, count }: Count): Markup =>
    html`<li><span dir="auto">${name}</span> <b>${number(count)}</b>${shareChart(count / totals.vents)}</li>`;
  const cards = Object.entries({ Categories: categories, Tools: tools, Projects: projects }).map(
    ([title, counts]) =>
      counts.length > 0 && card(title, html`<p>By vents</p>`, html`<ul class="counts">${counts.map(row)}</ul>`),
  );
  return html`<div class="facets">${cards}</div>`;
}

function card(title: string, remark: Markup, body: Content): Markup {
  return html`<section class="card"><div class="heading"><h2>${title}</h2>${remark}</div>${body}</section>`;
}

function portion(shown: number, total: number): Content {
  return shown < total && `${number(shown)} of ${number(total)}. `;
}
