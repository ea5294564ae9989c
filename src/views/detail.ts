import type { GroupDetail } from "../ledger/detail.ts";
import { projectName } from "../ledger/projects.ts";
import { clip } from "../membrane/text.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { ago, costSum, counted, duration, sparkline } from "./format.ts";
import { lines, nextSteps, stateCell } from "./parts.ts";
import type { Display, Style } from "./style.ts";
import { shortId } from "./vents.ts";
import { fixVerdict } from "./verdict.ts";

const SAMPLE_FIELDS = ["evidence", "expected", "actual", "reproduction", "frustration"] as const;
const SAMPLE_LIMIT = 500;
const TITLE_LIMIT = 120;

type Clocked = Display & { now: number };

export function detailView({ reviewDetail: detail }: { reviewDetail: GroupDetail }, style: Style): string {
  return lines(detailLines(detail, style), nextSteps(commandsFor(detail, style), style));
}

/** Also the inbox's detail pane. */
export function detailLines({ group, samples, joins, history, proposals }: GroupDetail, display: Clocked): string[] {
  const { paint, now } = display;
  const state = stateCell(group);
  const section = (title: string, body: string[]): string[] =>
    body.length === 0 ? [] : ["", paint("bold", title), ...body.map((line) => `  ${line}`)];
  const facts = [
    counted(group.count, "vent"),
    counted(group.sessions, "session"),
    group.minutesLost > 0 && `${duration(group.minutesLost)} lost`,
    group.maxSeverity,
    group.candidateIncident && "candidate incident",
    group.reviewRef,
  ];
  const where = Object.entries({
    project: group.projects,
    tool: group.tools,
    package: group.packages,
    tags: group.tags,
  })
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => `${name} ${clip(values.join(", "), 200)}`);
  return [
    paint("bold", clip(group.firstSummary, TITLE_LIMIT)),
    paint("accent", group.recurrenceKey),
    [
      paint(
        state.tone ?? "bold",
        group.reviewState === "resolved" ? `resolved, ${fixVerdict(group, now)}` : state.text,
      ),
      ...facts.filter(Boolean),
    ].join(" · "),
    paint("dim", [`first ${ago(group.firstSeen, now)}`, `last ${ago(group.lastSeen, now)}`, ...where].join(" · ")),
    `${paint("accent", sparkline(group.trend))} ${paint("dim", `cost ${costSum(group.cost)}`)}`,
    ...section("Workaround", [
      ...(group.approvedWorkaround ? [`${paint("success", "approved")}  ${group.approvedWorkaround}`] : []),
      ...proposals.map(
        ({ id, text }) => `${paint("warning", "unapproved")}  ${text} ${paint("dim", `(${shortId(id)})`)}`,
      ),
    ]),
    ...section(
      "Vents",
      samples.flatMap((sample) => sampleLines(sample, display)),
    ),
    ...section(
      "Joined",
      joins.map(({ recurrenceKey, action, automatic, note }) => {
        const how = automatic ? "automatically" : action === "merge" ? "merged" : "renamed";
        return `${recurrenceKey} ${paint("dim", note ? `${how}: ${note}` : how)}`;
      }),
    ),
    ...section(
      "History",
      history.map(
        ({ createdAt, what, note }) => `${paint("dim", ago(createdAt, now))}  ${what}${note ? `: ${note}` : ""}`,
      ),
    ),
  ];
}

export function sampleLines(sample: VentRecord, { paint, now }: Clocked): string[] {
  const { project, cwd, branch, agent, model } = sample.context;
  const minutes = sample.minutesLost !== undefined && duration(sample.minutesLost);
  const stamps = [shortId(sample.id), ago(sample.createdAt, now), sample.severity, minutes];
  return [
    `• ${sample.summary}`,
    `  ${paint("dim", [...stamps, projectName(project ?? cwd ?? ""), branch, model ?? agent].filter(Boolean).join(" · "))}`,
    ...SAMPLE_FIELDS.flatMap((name) =>
      sample[name] ? `  ${paint("dim", `${name}:`)} ${clip(sample[name], SAMPLE_LIMIT)}` : [],
    ),
  ];
}

function commandsFor(
  { group, joins, proposals }: GroupDetail,
  { command, personCommand }: Style,
): ([string, string] | false)[] {
  const key = group.recurrenceKey;
  const offer = (label: string, state: string): [string, string] | false =>
    (group.reviewState !== state || group.flag !== undefined) && [label, command("review", "set", state, key)];
  const proposal = proposals[0] && `from=${shortId(proposals[0].id)}`;
  const join = joins.findLast(({ automatic }) => automatic);
  return [
    offer("Acknowledge", "acknowledged"),
    offer("Resolve", "resolved"),
    offer("Dismiss", "dismissed"),
    group.approvedWorkaround
      ? ["Withdraw", personCommand("workaround", "withdraw", key)]
      : ["Approve", personCommand("workaround", "approve", key, proposal ?? "<text>")],
    join !== undefined && ["Split off", command("curate", "remove", join.recurrenceKey)],
    ["Draft", command("draft", "github_issue", key)],
    group.reviewState !== "new" && ["Archive", command("retention", "preview", key)],
  ];
}
