// One group in full, for `show` and for the inbox's detail pane.
import type { Finding } from "../findings/finding.ts";
import type { RankedItem } from "../ledger/describe.ts";
import type { GroupDetail } from "../ledger/detail.ts";
import { projectName } from "../ledger/projects.ts";
import { shortIdOf } from "../ledger/titles.ts";
import { clip } from "../membrane/text.ts";
import { TITLE_LIMIT } from "../model/events.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { isoTime, timeOf } from "../support/time.ts";
import { adviceLines } from "./finding.ts";
import { ago, counted, day, duration, estimate, number, sparkline } from "./format.ts";
import { paintedVerdict, stateCell } from "./group-table.ts";
import { labelled, lines, more, type NextStep, nextSteps } from "./parts.ts";
import type { Display, Style } from "./style.ts";
import { shortId } from "./vents.ts";

const SAMPLE_FIELDS = ["evidence", "expected", "actual", "reproduction", "frustration", "workaround"] as const;
/** A person gets every field whole. An agent pays for each word, and gets this much of one. */
const AGENT_FIELD_LIMIT = 500;
const AGENT_LIST_LIMIT = 200;

type Clocked = Display & Pick<Style, "now" | "isForAgent">;

export function detailView(shown: { reviewDetail: GroupDetail; finding?: Finding }, style: Style): string {
  const { reviewDetail: detail, finding } = shown;
  return lines(detailLines(detail, style, finding), nextSteps(commandsFor(detail, style), style));
}

/** What a person decides by comes first, since the inbox's pane may show only a few lines. */
export function detailLines(detail: GroupDetail, display: Clocked, finding?: Finding): string[] {
  const { group, samples, joins, history, proposals } = detail;
  const { paint, now } = display;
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
        ({ id, text }) => `${paint("warning", "unapproved")}  ${text} ${paint("dim", `(${shortId(id)})`)}`,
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
      joins.map(({ recurrenceKey, action, automatic, note }) => {
        const how = automatic ? "automatically" : action === "merge" ? "merged" : "renamed";
        return `${paint("accent", shortIdOf(recurrenceKey))}  ${recurrenceKey} ${paint("dim", note ? `${how}: ${note}` : how)}`;
      }),
    ),
    ...section(
      "History",
      history.map(
        ({ createdAt, what, note, author }) =>
          `${paint("dim", ago(createdAt, now))}  ${what}${author ? ` by ${author}` : ""}${note ? `: ${note}` : ""}`,
      ),
    ),
    "",
    ...factLines(group, display),
  ];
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

function stateLines(group: RankedItem, { paint, now }: Clocked): string[] {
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
  // The verdict speaks of the fix that is in force.
  const earlierFixes = group.reviewState === "resolved" ? group.fixes.slice(0, -1) : group.fixes;
  const failedFixes = earlierFixes.flatMap(({ time, regressedAt }) =>
    regressedAt ? `The fix of ${day(isoTime(time))} failed on ${day(regressedAt)}.` : [],
  );
  const { reopenedIn, possibleRegressionOf, possiblyBackAs } = group;
  const warnings = [
    ...failedFixes,
    reopenedIn && `Closed elsewhere, but seen in ${reopenedIn.join(", ")}.`,
    possibleRegressionOf && `Possible regression: it looks like the resolved ${possibleRegressionOf.join(", ")}.`,
    possiblyBackAs && `It may be back as ${possiblyBackAs.join(", ")}.`,
  ];
  return [
    facts.filter(Boolean).join(" · "),
    ...(verdict ? [verdict] : []),
    ...warnings.flatMap((text) => (text ? paint("warning", text) : [])),
  ];
}

function factLines(group: RankedItem, display: Clocked): string[] {
  const { minutesLost, sessionMinutes, severityWeight, recencyWeight, total } = group.cost;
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
  const sum = `${duration(minutesLost)} lost + ${duration(sessionMinutes)} for ${counted(group.sessions, "session")}`;
  return labelled(
    {
      ...where,
      category: listed(group.categories),
      seen: isDated ? seen : undefined,
      cost: sum,
      rank: isDated ? rank : "low, since it has no date",
    },
    display,
  );
}

/** Its summary, unless that is the `headline` above it, then its stamps and its other fields. */
export function sampleLines(sample: VentRecord, { paint, now, isForAgent }: Clocked, headline?: string): string[] {
  const { repo, project, cwd, branch, agent, model, author } = sample.context;
  const stamps = [
    shortId(sample.id),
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
  const stampLine = paint("dim", stamps.filter(Boolean).join(" · "));
  return [
    ...(sample.summary === headline ? [`• ${stampLine}`] : [`• ${sample.summary}`, `  ${stampLine}`]),
    ...SAMPLE_FIELDS.flatMap(fieldLines),
  ];
}

function commandsFor({ group, joins, proposals }: GroupDetail, { command, personCommand }: Style): NextStep[] {
  const id = group.shortId;
  const offer = (label: string, verb: string, state: string): NextStep =>
    (group.reviewState !== state || group.flag !== undefined) && [label, command(verb, id)];
  const proposal = proposals[0] && `from=${shortId(proposals[0].id)}`;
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
