// The report's list of problems, with its filters, and the counts by project, category and tool.
import { MINUTES_PER_SESSION } from "../../ledger/ranking.ts";
import type { Count } from "../../ledger/selection.ts";
import { facet } from "../../membrane/names.ts";
import { mapValues, unique } from "../../support/collections.ts";
import { timeOf } from "../../support/time.ts";
import { ago, counted, estimate, number } from "../format.ts";
import { stateCell } from "../group-table.ts";
import { VERDICT_TONES, verdictLabel } from "../verdict.ts";
import { shareChart, trendChart } from "./charts.ts";
import { problemDetail } from "./detail.ts";
import { type Content, html, type Markup } from "./html.ts";
import { hasRuleToApprove, isOpen, type ListedRow } from "./listed-rows.ts";
import { badgeClass, card, filterLink, portion, prose } from "./parts.ts";

/** What the list can be filtered by, and the values that a row has for each. */
const FILTERS = {
  state: (row) => [isOpen(row) ? "open" : "closed", stateCell(row).text],
  has: (row) => [
    row.finding && "logged failures",
    row.group && "vents",
    hasRuleToApprove(row) && "a rule to approve",
    row.finding?.cause && "a line to fix",
    row.group?.approvedWorkaround && "a workaround",
    (row.group?.possibleRegressionOf ?? row.group?.possiblyBackAs) && "a possible regression",
    row.candidateIncident && "a candidate incident",
  ],
  project: ({ projects }) => projects,
  severity: ({ group }) => [group?.maxSeverity],
  category: ({ group }) => group?.categories ?? ["tool_failure"],
  tool: ({ group, finding }) => group?.tools ?? [facet(finding?.tool)],
} satisfies Record<string, (row: ListedRow) => (string | false | undefined)[]>;

type FilterName = keyof typeof FILTERS;

const BREAKDOWNS = { project: "Projects", category: "Categories", tool: "Tools" } as const;
const RANKING = `Cost is time lost plus ${MINUTES_PER_SESSION} min a session; severe and recent ones rank higher`;
const BREAKDOWN_ROWS = 8;
const PROJECTS_NAMED = 3;

/** `total` is how many pass the export's filters; `rows` may be fewer. */
export function problemList(rows: readonly ListedRow[], total: number, now: number): Markup {
  const cut = portion(rows.length, total);
  const leftOut = `Only the first ${cut} are on this page. To see the other ${number(total - rows.length)}, export again with a filter such as project= or since=.`;
  return card(
    "problems",
    "Problems",
    html`<p><span id="count" role="status">${counted(rows.length, "problem")}</span>. ${RANKING}</p>`,
    html`${cut && html`<p class="notice">${leftOut}</p>`}
      <div class="toolbar">${controls(rows)}
      <div class="columns" aria-hidden="true"><span class="figures">
        <span>How often</span><span>Cost</span><span>Times</span><span>Sessions</span><span>Last seen</span>
      </span></div></div>
      ${rows.map((row) => problemRow(row, now))}
      <p class="empty" id="none" hidden>Nothing matches. <a href="#problems">Show all</a></p>`,
  );
}

export function breakdowns(rows: readonly ListedRow[]): Markup {
  const cards = (Object.keys(BREAKDOWNS) as (keyof typeof BREAKDOWNS)[]).map((filter) => {
    const counts = countsOf(rows, filter);
    const cut = portion(BREAKDOWN_ROWS, counts.length);
    const items = counts
      .slice(0, BREAKDOWN_ROWS)
      .map(
        ({ name, count }) =>
          html`<li>${filterLink(filter, name)} <b>${number(count)}</b>${shareChart(count / rows.length)}</li>`,
      );
    const remark = html`<p>By problems listed${cut && `, the top ${cut}`}</p>`;
    return (
      counts.length > 0 && card(`by-${filter}`, BREAKDOWNS[filter], remark, html`<ul class="counts">${items}</ul>`)
    );
  });
  return html`<div class="breakdowns">${cards}</div>`;
}

/** Hidden until the script shows them, since they need it. A filter that would change nothing is left out. */
function controls(rows: readonly ListedRow[]): Markup {
  const menus = (Object.keys(FILTERS) as FilterName[]).map((filter) => {
    const counts = countsOf(rows, filter);
    const options = counts.map(({ name, count }) => html`<option value="${name}">${name} (${number(count)})</option>`);
    return (
      counts.some(({ count }) => count < rows.length) &&
      html`<select name="${filter}" aria-label="${filter}"><option value="">${filter}</option>${options}</select>`
    );
  });
  return html`<form id="controls" role="search" hidden>
    <input type="search" name="q" placeholder="Search" aria-label="Search" autocomplete="off">
    ${menus}
    <button type="button" id="open-all">Open all</button>
  </form>`;
}

function problemRow(row: ListedRow, now: number): Markup {
  const values = JSON.stringify(mapValues(FILTERS, (_, filter) => valuesOf(row, filter)));
  return html`<details class="problem" data-values="${values}">
    <summary>
      <span class="headline">
        <span class="title" dir="auto">${prose(row.title)}</span>
        <span class="labels">${labels(row, now).map((label) => label && [label, " "])}</span>
      </span>
      ${figures(row, now)}
    </summary>
    ${problemDetail(row)}
  </details>`;
}

function labels(row: ListedRow, now: number): Content[] {
  const { shortId, group, finding, projects } = row;
  const state = stateCell(row);
  const has = (value: string, className: string, label: string): Markup => filterLink("has", value, className, label);
  const verdict = group?.verdict;
  return [
    html`<a class="id" href="#${shortId}" title="A link to this problem">${shortId}</a>`,
    state.text !== "new" && verdict?.status !== state.text && filterLink("state", state.text, badgeClass(state.tone)),
    verdict &&
      html`<a class="${badgeClass(VERDICT_TONES[verdict.status])}" href="#fix-${shortId}">${verdictLabel(group, now)}</a>`,
    group?.possibleRegressionOf &&
      has("a possible regression", badgeClass("warning"), `may be ${group.possibleRegressionOf.join(", ")} again`),
    group?.possiblyBackAs &&
      has("a possible regression", badgeClass("warning"), `may be back as ${group.possiblyBackAs.join(", ")}`),
    finding?.cause && has("a line to fix", badgeClass("error"), `${finding.cause.file}:${finding.cause.line}`),
    hasRuleToApprove(row) && has("a rule to approve", badgeClass(), "rule to approve"),
    group?.approvedWorkaround &&
      verdict?.of !== "workaround" &&
      has("a workaround", badgeClass("success"), "workaround"),
    group
      ? filterLink("severity", row.maxSeverity, `severity ${row.maxSeverity}`)
      : has("logged failures", "", "in logs"),
    row.candidateIncident && isOpen(row) && has("a candidate incident", "", "candidate incident"),
    ...projects.slice(0, PROJECTS_NAMED).map((project) => project !== "" && filterLink("project", project)),
    projects.length > PROJECTS_NAMED && html`<span>and ${number(projects.length - PROJECTS_NAMED)} more</span>`,
    group && group.people > 1 && html`<span>${number(group.people)} people</span>`,
  ];
}

function figures({ group, finding, cost, timesHit, sessions, lastSeen, flag }: ListedRow, now: number): Markup {
  const share = finding && finding.sessions / finding.sessionsSinceFirst;
  const chart = share
    ? html`<span class="rate">${shareChart(share)}${share < 0.01 ? "<1" : number(100 * share)}% of sessions</span>`
    : trendChart(group?.trend ?? []);
  const figure = (count: number, noun: string): Markup =>
    html`<span>${number(count)}<small> ${count === 1 ? noun : `${noun}s`}</small></span>`;
  return html`<span class="figures ${flag}">
    ${chart} <b>${estimate(cost.minutes)}</b> ${figure(timesHit, "time")} ${figure(sessions, "session")}
    <span>${timeOf(lastSeen) > 0 ? ago(lastSeen, now) : "undated"}</span>
  </span>`;
}

function valuesOf(row: ListedRow, filter: FilterName): string[] {
  return unique(FILTERS[filter](row).flatMap((value) => value || []));
}

/** The commonest first. */
function countsOf(rows: readonly ListedRow[], filter: FilterName): Count[] {
  const counts = new Map<string, number>();
  for (const value of rows.flatMap((row) => valuesOf(row, filter))) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([name, count]) => ({ name, count })).sort((a, b) => b.count - a.count);
}
