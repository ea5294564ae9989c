// What a row of the report opens to: all that is known of a group, of a finding, or of both.
import type { Finding } from "../../findings/finding.ts";
import { commandPrinter } from "../../grammar/commands.ts";
import { projectName } from "../../ledger/projects.ts";
import type { ReportedGroup } from "../../ledger/report.ts";
import { projectShares } from "../finding.ts";
import { costParts, counted, day, dayRange, dotted, duration, number } from "../format.ts";
import type { Tone } from "../style.ts";
import { type Content, html, type Markup } from "./html.ts";
import { hasRuleToApprove, type ListedRow } from "./listed-rows.ts";
import { filterLink, portion, prose } from "./parts.ts";

type Definition = [name: string, value: Content];

const OUTPUT_FIELDS = ["evidence", "actual", "reproduction", "call", "output", "then"];
const command = commandPrinter("cli");

/** The id is here and not on the row, because a browser opens a closed row only for a link to something inside it. */
export function problemDetail(row: ListedRow): Markup {
  const { shortId, detail, findings } = row;
  const examples = findings.map((finding) => example(finding, row));
  return html`<div class="detail" id="${shortId}">
    <div>${part("What to do", advice(row))}${part("In the logs", examples)}${detail && vents(detail)}</div>
    <div>${part("Facts", [facts(row)])}${detail && [history(detail), joins(detail)]}</div>
  </div>`;
}

function advice({ detail, findings }: ListedRow): Markup[] {
  const approved = detail?.group.approvedWorkaround;
  const suggested = (detail?.proposals ?? []).filter(({ text }) => !findings.some(({ rule }) => rule === text));
  const notes: [label: string, tone: Tone, texts: (string | undefined)[]][] = [
    ...findings.flatMap(({ cause }): typeof notes =>
      cause ? [[`${cause.file}, line ${cause.line}, tells agents to do this`, "error", [cause.text]]] : [],
    ),
    ["Workaround, approved by a person", "success", [approved]],
    ["Rule from the logs, not approved", "accent", approved ? [] : findings.map(({ rule }) => rule)],
    ["What worked instead", "accent", findings.map(({ rule, correction }) => (rule ? undefined : correction))],
    ["Suggested, not approved", "warning", suggested.map(({ text }) => text)],
  ];
  return notes.flatMap(([label, tone, texts]) =>
    texts.flatMap((text) =>
      text ? html`<p class="advice ${tone}"><b>${label}</b> <span dir="auto">${prose(text)}</span></p>` : [],
    ),
  );
}

function example(finding: Finding, row: ListedRow): Markup {
  const { id, title, example, workedNext, count, sessions, sessionsSinceFirst, firstSeen } = finding;
  const share = `${number(sessions)} of ${counted(sessionsSinceFirst, "session")}`;
  return html`<div class="sample"${id !== row.shortId && html` id="${id}"`}>
    ${title !== row.title && html`<p dir="auto">${prose(title)}</p>`}
    <p class="quiet">${counted(count, "time")} in ${share} since ${day(firstSeen)}${count > 1 && ". One example:"}</p>
    ${definitions([
      ["call", example.call],
      ["output", example.output],
      ["then", workedNext],
    ])}
  </div>`;
}

function vents({ group, samples, proposals, totals }: ReportedGroup): Content {
  const shownAbove = [group.approvedWorkaround, ...proposals.map(({ text }) => text)];
  const cut = portion(samples.length, totals.samples);
  const cards = samples.map(({ vent, count }) => {
    const { repo, project, cwd, branch, agent, model, author } = vent.context;
    const stamps = dotted(
      count > 1 ? `${counted(count, "time")}, last on ${day(vent.createdAt)}` : day(vent.createdAt),
      vent.severity,
      !!vent.minutesLost && duration(vent.minutesLost),
      projectName(repo ?? project ?? cwd ?? ""),
      branch,
      model ?? agent,
      author,
    );
    return html`<div class="sample">
      <p dir="auto">${prose(vent.summary)}</p>
      <p class="quiet">${stamps}</p>
      ${definitions([
        ["evidence", vent.evidence],
        ["expected", vent.expected],
        ["actual", vent.actual],
        ["reproduction", vent.reproduction],
        ["frustration", vent.frustration],
        ["suggestion", !shownAbove.includes(vent.workaround) && vent.workaround],
      ])}
    </div>`;
  });
  return part(`${counted(group.count, "vent")}${cut ? `: the latest ${cut} wordings` : ""}`, cards);
}

function facts(row: ListedRow): Content {
  const { shortId, group, finding, cost, sessions, lastSeen } = row;
  const links = (name: string, values: readonly string[] = []): Content =>
    values.length > 0 && values.map((value, index) => [index > 0 && ", ", filterLink(name, value)]);
  const approve = finding && hasRuleToApprove(row);
  const next = approve ? command("workaround", "approve", finding.id, `from=${finding.id}`) : command("show", shortId);
  return definitions([
    ["seen", dayRange(group?.firstSeen ?? finding?.firstSeen, lastSeen)],
    ["cost", costParts(cost, sessions)],
    ["people", group && group.people > 1 && number(group.people)],
    ["agents", finding?.agents.join(", ")],
    ["projects", group ? group.projects.join(", ") : finding && projectShares(finding)],
    ["reopened", group?.reopenedIn && `closed elsewhere, but seen in ${group.reopenedIn.join(", ")}`],
    ["category", links("category", group?.categories)],
    ["tools", links("tool", group?.tools)],
    ["packages", group?.packages.join(", ")],
    ["tags", group?.tags.join(", ")],
    ["reference", group?.reviewRef],
    ["key", group && html`<code>${group.recurrenceKey}</code>`],
    [approve ? "approve" : "in full", html`<code class="command">${next}</code>`],
  ]);
}

function history({ history, totals }: ReportedGroup): Content {
  const entries = history.map(({ createdAt, what, note }) =>
    entry(html`<b>${what.replace("_", " ")}</b> on ${day(createdAt)}`, note),
  );
  return part("History", entries, totals.history);
}

function joins({ joins, totals }: ReportedGroup): Content {
  const entries = joins.map(({ recurrenceKey, action, automatic, note }) => {
    const byHand = action === "merge" ? "Merged" : "Renamed";
    const how = automatic ? "Automatically" : byHand;
    return entry(html`<code>${recurrenceKey}</code>`, note ? `${how}: ${note}` : how);
  });
  return part("Joined", entries, totals.joins);
}

function part(title: string, items: readonly Content[], total = items.length): Content {
  const cut = portion(items.length, total);
  return items.length > 0 && html`<h3>${title}${cut && `: the latest ${cut}`}</h3>${items}`;
}

function entry(what: Markup, note: string | undefined): Markup {
  return html`<div class="entry"><p>${what}</p>${note && html`<p class="quiet" dir="auto">${prose(note)}</p>`}</div>`;
}

function definitions(pairs: Definition[]): Content {
  const rows = pairs.flatMap(([name, value]) =>
    value
      ? html`<dt>${name}</dt> <dd${OUTPUT_FIELDS.includes(name) && html` class="output"`} dir="auto">${value}</dd> `
      : [],
  );
  return rows.length > 0 && html`<dl>${rows}</dl>`;
}
