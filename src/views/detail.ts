// One group in full, for `show` and for the inbox's detail pane.
import type { Finding } from "../findings/finding.ts";
import type { RankedItem } from "../ledger/describe.ts";
import type { GroupDetail } from "../ledger/detail.ts";
import { projectName } from "../ledger/projects.ts";
import { shortIdOf } from "../ledger/titles.ts";
import { clip } from "../membrane/text.ts";
import { TITLE_LIMIT } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { timeOf } from "../support/time.ts";
import { adviceLines } from "./finding.ts";
import { ago, costParts, counted, day, dotted, duration, estimate, number, sparkline } from "./format.ts";
import { paintedVerdict, stateCell } from "./group-table.ts";
import { labelled, lines, more, type NextStep, nextSteps } from "./parts.ts";
import type { Display, Style } from "./style.ts";
import { shortVentId } from "./vents.ts";
import { failedFixLines } from "./verdict.ts";

const SAMPLE_FIELDS = ["evidence", "expected", "actual", "reproduction", "frustration", "workaround"] as const;
/** A person is shown every field in full. For an agent each is cut to this length, to save tokens. */
const AGENT_FIELD_LIMIT = 500;
const AGENT_LIST_LIMIT = 200;

type DetailStyle = Display & Pick<Style, "now" | "isForAgent">;

export function detailView(shown: { reviewDetail: GroupDetail; finding?: Finding }, style: Style): string {
  const { reviewDetail: detail, finding } = shown;
  return lines(detailLines(detail, style, finding), nextSteps(commandsFor(detail, style), style));
}

/** What matters most for a decision comes first, since the inbox's pane may show only a few lines. */
export function detailLines(detail: GroupDetail, display: DetailStyle, finding?: Finding): string[] {
  const { group, samples, joins, history, proposals } = detail;
  const { paint } = display;
  const section = (title: string, body: string[]): string[] =>
    body.length === 0 ? [] : ["", paint("bold", title), ...body.map((line) => `  ${line}`)];
  const headline = headlineOf(group);
  return [
    paint("bold", headline),
    ...stateLines(group, display),
    ...section("From the logs", finding ? adviceBeyond(detail, finding, display) : []),
    ...section("Workaround", [
      ...(group.approvedWorkaround ? [`${paint("success", "approved")}  ${group.approvedWorkaround}`] : []),
      ...proposals.map(
        ({ id, text }) => `${paint("warning", "unapproved")}  ${text} ${paint("dim", `(${shortVentId(id)})`)}`,
      ),
    ]),
    ...section(
      "Vents",
      [
        ...samples.flatMap((sample) => sampleLines(sample, display, headline)),
        more(group.count, samples.length, display) || [],
      ].flat(),
    ),
    ...section(
      "Joined",
      joins.map((join) => joinLine(join, display)),
    ),
    ...section(
      "History",
      history.map((entry) => historyLine(entry, display)),
    ),
    "",
    ...factLines(group, display),
  ];
}

function joinLine(
  { recurrenceKey, action, automatic, note }: GroupDetail["joins"][number],
  { paint }: Display,
): string {
  const byHand = action === "merge" ? "merged" : "renamed";
  const how = automatic ? "automatically" : byHand;
  return `${paint("accent", shortIdOf(recurrenceKey))}  ${recurrenceKey} ${paint("dim", note ? `${how}: ${note}` : how)}`;
}

function historyLine(
  { createdAt, what, note, author }: GroupDetail["history"][number],
  { paint, now }: DetailStyle,
): string {
  const byAuthor = author ? ` by ${author}` : "";
  return `${paint("dim", ago(createdAt, now))}  ${what}${byAuthor}${note ? `: ${note}` : ""}`;
}

/** A finding's advice, without a rule that its group already shows or has improved on. */
function adviceBeyond({ group, proposals }: GroupDetail, finding: Finding, display: Display): string[] {
  const isKnown = group.approvedWorkaround !== undefined || proposals.some(({ text }) => text === finding.rule);
  return adviceLines(isKnown ? { ...finding, rule: undefined, correction: undefined } : finding, display);
}

/** The title, or the summary that it was cut from if that is not much longer. */
function headlineOf({ title, firstSummary }: RankedItem): string {
  const isCut = title.endsWith("…") && firstSummary.startsWith(title.slice(0, -1));
  return isCut && firstSummary.length <= 2 * TITLE_LIMIT ? firstSummary : title;
}

function stateLines(group: RankedItem, { paint, now }: DetailStyle): string[] {
  const state = stateCell(group);
  const verdict = paintedVerdict(group, { paint, now });
  const facts = [
    paint("accent", group.shortId),
    paint(state.tone ?? "bold", state.text),
    group.maxSeverity,
    group.candidateIncident && paint("warning", "candidate incident"),
    estimate(group.cost.minutes),
    `${counted(group.timesHit, "time")} in ${counted(group.sessions, "session")}`,
    group.people > 1 && `${group.people} people`,
    timeOf(group.lastSeen) > 0 && `last ${ago(group.lastSeen, now)}`,
  ];
  // The latest fix of a resolved group is covered by the verdict.
  const earlierFixes = group.reviewState === "resolved" ? group.fixes.slice(0, -1) : group.fixes;
  const { reopenedIn, possibleRegressionOf, possiblyBackAs } = group;
  const warnings = [
    ...failedFixLines(earlierFixes),
    reopenedIn && `Closed elsewhere, but seen in ${reopenedIn.join(", ")}.`,
    possibleRegressionOf && `Possible regression: it looks like the resolved ${possibleRegressionOf.join(", ")}.`,
    possiblyBackAs && `It may be back as ${possiblyBackAs.join(", ")}.`,
  ];
  return [
    dotted(...facts),
    ...(verdict ? [verdict] : []),
    ...warnings.flatMap((text) => (text ? paint("warning", text) : [])),
  ];
}

function factLines(group: RankedItem, display: DetailStyle): string[] {
  const { severityWeight, recencyWeight, total } = group.cost;
  const listed = (names: string[]): string =>
    display.isForAgent ? clip(names.join(", "), AGENT_LIST_LIMIT) : names.join(", ");
  const where = {
    key: group.recurrenceKey,
    ref: group.reviewRef,
    project: listed(group.projects),
    tool: listed(group.tools),
    package: listed(group.packages),
    tags: listed(group.tags),
  };
  if (display.isForAgent) return labelled(where, display);
  const [first, last] = [day(group.firstSeen), day(group.lastSeen)];
  const isDated = timeOf(group.lastSeen) > 0;
  const seen = first === last ? first : `${first} to ${last} ${display.paint("accent", sparkline(group.trend))}`;
  const rank = `${number(total)} = cost × ${severityWeight} for severity × ${recencyWeight} for recency`;
  return labelled(
    {
      ...where,
      category: listed(group.categories),
      seen: isDated ? seen : undefined,
      cost: costParts(group.cost, group.sessions),
      rank: isDated ? rank : "low, since it has no date",
    },
    display,
  );
}

/** One vent: its summary (unless it repeats `headline`), a line of when and where, and its other fields. */
export function sampleLines(sample: VentRecord, { paint, now, isForAgent }: DetailStyle, headline?: string): string[] {
  const { repo, project, cwd, branch, agent, model, author } = sample.context;
  const stamps = [
    shortVentId(sample.id),
    timeOf(sample.createdAt) > 0 && ago(sample.createdAt, now),
    sample.severity,
    sample.minutesLost !== undefined && duration(sample.minutesLost),
    projectName(repo ?? project ?? cwd ?? ""),
    branch,
    ...(isForAgent ? [model ?? agent] : [agent, model, author, sample.channel && `channel ${sample.channel}`]),
  ];
  const fieldLines = (name: (typeof SAMPLE_FIELDS)[number]): string[] => {
    const whole = sample[name];
    if (!whole || (isForAgent && name === "workaround")) return [];
    const [first, ...rest] = (isForAgent ? clip(whole, AGENT_FIELD_LIMIT) : whole).split("\n");
    const label = `  ${paint("dim", `${name}:`)}`;
    return rest.length === 0 ? [`${label} ${first}`] : [label, ...[first, ...rest].map((line) => `    ${line}`)];
  };
  const stampLine = paint("dim", dotted(...stamps));
  return [
    ...(sample.summary === headline ? [`• ${stampLine}`] : [`• ${sample.summary}`, `  ${stampLine}`]),
    ...SAMPLE_FIELDS.flatMap(fieldLines),
  ];
}

function commandsFor({ group, joins, proposals }: GroupDetail, { command, personCommand }: Style): NextStep[] {
  const id = group.shortId;
  const offer = (label: string, verb: string, state: string): NextStep =>
    (group.reviewState !== state || group.flag !== undefined) && [label, command(verb, id)];
  const proposal = proposals[0] && `from=${shortVentId(proposals[0].id)}`;
  const join = joins.findLast(({ automatic }) => automatic);
  const [fixed] = group.possibleRegressionOf ?? [];
  return [
    fixed !== undefined && ["If it is back", command("curate", "merge", id, fixed)],
    fixed !== undefined && ["If it is not", command("curate", "apart", id, fixed)],
    offer("Acknowledge", "ack", "acknowledged"),
    offer("Resolve", "resolve", "resolved"),
    offer("Dismiss", "dismiss", "dismissed"),
    group.approvedWorkaround
      ? ["Withdraw", personCommand("workaround", "withdraw", id)]
      : ["Approve", personCommand("workaround", "approve", id, proposal ?? "<text>")],
    join !== undefined && ["Split off", command("curate", "remove", shortIdOf(join.recurrenceKey))],
    ["Draft", command("draft", "github_issue", id)],
    group.reviewState !== "new" && ["Archive", command("retention", "preview", id)],
  ];
}
