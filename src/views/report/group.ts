import type { RankedItem } from "../../ledger/describe.ts";
import type { GroupDetail } from "../../ledger/detail.ts";
import { projectName } from "../../ledger/projects.ts";
import type { VentRecord } from "../../model/vent-record.ts";
import { costSum, counted, day, duration, number } from "../format.ts";
import { stateCell } from "../parts.ts";
import { shareChart, trendChart } from "./charts.ts";
import { type Content, html, type Markup } from "./html.ts";

const SAMPLE_FIELDS = ["evidence", "expected", "actual", "reproduction", "frustration"] as const;

/** A row that opens to all that is known of the group. Its cost is drawn as a share of `highestCost`. */
export function groupRow(detail: GroupDetail, highestCost: number): Markup {
  const { group, samples } = detail;
  const shown = samples.length < group.count ? `Latest ${samples.length} of ${counted(group.count, "vent")}` : "Vents";
  return html`<details class="group">
    <summary>${headline(group)}${figures(group, highestCost)}</summary>
    <div class="detail">
      <div>${part("Workaround", workarounds(detail))}${part(shown, samples.map(sample))}</div>
      <div>${part("Facts", [facts(group)])}${part("History", history(detail))}${part("Joined", joins(detail))}</div>
    </div>
  </details>`;
}

export function badge(text: string, tone = "plain"): Markup {
  return html`<span class="badge ${tone}">${text}</span>`;
}

function headline(group: RankedItem): Markup {
  const state = stateCell(group);
  return html`<span class="headline">
    <span class="title" dir="auto">${group.firstSummary || group.recurrenceKey}</span>
    <span class="labels">
      ${badge(state.text, state.tone)}
      <span class="severity ${group.maxSeverity}">${group.maxSeverity}</span>
      <code>${group.recurrenceKey}</code>
    </span>
  </span>`;
}

function figures(group: RankedItem, highestCost: number): Markup {
  const { trend, count, minutesLost, cost } = group;
  return html`<span class="figures ${stateCell(group).tone}">
    ${trendChart(trend)}
    <span><b>${number(count)}</b> ${count === 1 ? "vent" : "vents"}</span>
    <span>${minutesLost > 0 && html`<b>${duration(minutesLost)}</b> lost`}</span>
    <span class="gauge"><span>cost <b>${number(cost.total)}</b></span>${shareChart(cost.total / highestCost)}</span>
  </span>`;
}

function part(title: string, body: Markup[]): Content {
  return body.length > 0 && html`<h3>${title}</h3>${body}`;
}

function workarounds({ group, proposals }: GroupDetail): Markup[] {
  const note = (label: string, tone: string, text: string): Markup =>
    html`<p class="workaround ${tone}"><b>${label}</b> <span dir="auto">${text}</span></p>`;
  return [
    ...(group.approvedWorkaround ? [note("Approved by a person", "success", group.approvedWorkaround)] : []),
    ...proposals.map(({ text }) => note("Suggested, not approved", "warning", text)),
  ];
}

function sample(vent: VentRecord): Markup {
  const { project, cwd, branch, agent, model } = vent.context;
  const minutes = vent.minutesLost !== undefined && duration(vent.minutesLost);
  const stamps = [
    day(vent.createdAt),
    vent.severity,
    minutes,
    projectName(project ?? cwd ?? ""),
    branch,
    model ?? agent,
  ];
  return html`<div class="sample">
    <p dir="auto">${vent.summary}</p>
    <p class="quiet">${stamps.filter(Boolean).join(" · ")}</p>
    ${definitions(SAMPLE_FIELDS.map((name) => [name, vent[name]]))}
  </div>`;
}

function facts(group: RankedItem): Markup {
  const [first, last] = [day(group.firstSeen), day(group.lastSeen)];
  return html`${definitions([
    ["seen", `${first === last ? first : `${first} to ${last}`}, in ${counted(group.sessions, "session")}`],
    ["projects", group.projects.join(", ")],
    ["tools", group.tools.join(", ")],
    ["packages", group.packages.join(", ")],
    ["tags", group.tags.join(", ")],
    ["reference", group.reviewRef],
    ["priority", group.candidateIncident ? "candidate incident" : undefined],
    ["cost", costSum(group.cost)],
  ])}`;
}

function history(detail: GroupDetail): Markup[] {
  return detail.history.map(({ createdAt, what, note }) =>
    entry(html`<b>${what.replace("_", " ")}</b> on ${day(createdAt)}`, note),
  );
}

function joins(detail: GroupDetail): Markup[] {
  return detail.joins.map(({ recurrenceKey, action, automatic, note }) => {
    const how = automatic ? "Automatically" : action === "merge" ? "Merged" : "Renamed";
    return entry(html`<code>${recurrenceKey}</code>`, note ? `${how}: ${note}` : how);
  });
}

function entry(what: Markup, note: string | undefined): Markup {
  return html`<div class="entry"><p>${what}</p>${note && html`<p class="quiet" dir="auto">${note}</p>`}</div>`;
}

function definitions(pairs: [name: string, value: string | undefined][]): Content {
  const rows = pairs.flatMap(([name, value]) =>
    value ? html`<dt>${name}</dt><dd class="${name}" dir="auto">${value}</dd>` : [],
  );
  return rows.length > 0 && html`<dl>${rows}</dl>`;
}
