import { AGENTS } from "../agents/table.ts";
import type { Finding } from "../findings/finding.ts";
import type { ScanProgress } from "../findings/logs/threads.ts";
import type { FileCounts, FindingCounts } from "../findings/scan.ts";
import type { Filters } from "../ledger/filters.ts";
import { visible } from "../membrane/text.ts";
import { approveStep, findingFacts, findingState } from "./finding.ts";
import { counted, dotted, number } from "./format.ts";
import { heading, lines, more, nextSteps } from "./parts.ts";
import type { Display, Style, Tone } from "./style.ts";
import { cutToWidth } from "./table.ts";

interface Scanned extends FileCounts, FindingCounts {
  roots: string[];
  findings: Finding[];
  filters: Filters;
}

type Row = [label: string, text: string | false | undefined];

const INDENT = " ".repeat(10);
const LABEL_WIDTH = 5;
const PROJECTS_NAMED = 3;

export function scanView(scanned: Scanned, style: Style): string {
  const { files, sessions, failures, noise, findings, findingCount, routine } = scanned;
  const { paint } = style;
  if (files === 0) {
    const where = scanned.roots.length > 0 ? visible(scanned.roots.join(", ")) : "the agents' usual folders";
    const agents = AGENTS.flatMap(({ logs, title }) => (logs ? title : [])).join(", ");
    return lines(
      `No session logs that can be read in ${where}. Name a folder that has logs of: ${agents}.`,
      skippedLines(scanned, style),
    );
  }
  const hasProjects = new Set(findings.flatMap(({ projects }) => projects.map(({ name }) => name))).size > 1;
  const slips = routine.map(({ name, count }) => `${name} ${number(count)}`).join(" · ");
  const inFull = countShownInFull(findings);
  const blamed = findings.find(({ cause, state }) => cause && !state);
  const best = findings.find(({ rule, state }) => rule && !state);
  return lines(
    heading(
      "Scan",
      [counted(sessions, "session"), counted(failures, "failure"), counted(findingCount, "finding")],
      scanned,
      style,
    ),
    findings.length === 0 && nothingFound(scanned),
    findings.slice(0, inFull).flatMap((finding) => findingRow(finding, hasProjects, style)),
    inFull < findings.length && [
      "",
      paint("dim", "Seen in one session"),
      ...findings.slice(inFull).map((each) => titleRow(each, style)),
    ],
    findings.length > 0 && "",
    more(findingCount, findings.length, style),
    slips !== "" && paint("dim", `Routine slips: ${slips}.`),
    noise > 0 &&
      paint("dim", `Left out: ${counted(noise, "ordinary failure")}, such as red tests and cancelled calls.`),
    skippedLines(scanned, style),
    nextSteps(
      [
        findings[0] && ["Open", style.command("show", findings[0].id)],
        best && approveStep(best, style),
        blamed && ["Fix a line", style.command("draft", "fix_prompt", blamed.id)],
      ],
      style,
    ),
  );
}

/** At the end of the list, findings of one session with no rule or group get only a title, unless all are like that. */
function countShownInFull(findings: readonly Finding[]): number {
  const last = findings.findLastIndex(({ sessions, rule, state }) => sessions > 1 || rule || state);
  return last === -1 ? findings.length : last + 1;
}

export function scanProgress({ bytes, totalBytes, totalFiles }: ScanProgress): string {
  return `Scanning logs: ${Math.floor((bytes / (totalBytes || 1)) * 100)}% of ${counted(totalFiles, "file")}`;
}

export function promoteView(
  { recurrenceKey, records }: { recurrenceKey: string; records: unknown[] },
  style: Style,
): string {
  const key = style.paint("accent", recurrenceKey);
  return lines(
    records.length > 0 ? `Recorded the finding locally as ${key}.` : `This finding is already the group ${key}.`,
    nextSteps([["Open", style.command("show", recurrenceKey)]], style),
  );
}

function titleRow({ id, title }: Finding, { paint }: Display, tone?: Tone): string {
  return `${paint("accent", id)}  ${tone ? paint(tone, title) : title}`;
}

function findingRow(finding: Finding, withProjects: boolean, style: Style): string[] {
  const { paint, width, now } = style;
  const names = finding.projects.map(({ name }) => name).filter(Boolean);
  const where = withProjects && (names.length > PROJECTS_NAMED ? counted(names.length, "project") : names.join(", "));
  const room = width - INDENT.length - LABEL_WIDTH - 2;
  const rows = adviceRows(finding);
  const shown: Row[] = finding.rule ? rows : [...rows, ["call", finding.example.call], ["next", finding.workedNext]];
  const state = findingState(finding, style);
  const facts = dotted(where, ...findingFacts(finding, now));
  return [
    "",
    titleRow(finding, style, "bold"),
    ...state.map((text) => `${INDENT}${text} ${paint("dim", `as ${finding.shortId}`)}`),
    `${INDENT}${paint("dim", facts)}`,
    // A rule is approved as it stands, so it is never cut.
    ...shown.flatMap(([label, text]) =>
      text
        ? `${INDENT}${paint("dim", label.padEnd(LABEL_WIDTH))}  ${label === "rule" ? text : cutToWidth(text, room)}`
        : [],
    ),
  ];
}

function adviceRows({ cause, correction, rule }: Finding): Row[] {
  return [
    ["cause", cause && `${cause.file}:${cause.line}  ${cause.text}`],
    ["works", !rule && correction],
    ["rule", rule],
  ];
}

/** Why there are no findings. It says "No friction" only if every log could be read. */
function nothingFound(scanned: Scanned): string {
  const { sessions, sessionsWithoutCalls, unreadableFiles, unreadableLines, routine, filters } = scanned;
  if (sessions === 0 && (filters.since || filters.project)) return "No session matches.";
  if (sessionsWithoutCalls === sessions) {
    return "No tool call could be made out in these logs, so nothing is known of their failures.";
  }
  const isWhole = unreadableFiles + unreadableLines + sessionsWithoutCalls === 0;
  if (routine.length > 0) return "Nothing recurs but routine slips.";
  return isWhole
    ? "No friction found."
    : `Nothing in the ${counted(sessions - sessionsWithoutCalls, "session")} whose tool calls could be read.`;
}

function skippedLines({ skipped, unreadableLines }: Scanned, { paint }: Display): string[] {
  return [
    ...skipped.map(
      ({ why, count, example }) =>
        `Skipped ${counted(count, "file")} ${why}${count > 1 ? ", such as" : ":"} ${example}`,
    ),
    ...(unreadableLines > 0 ? [`Skipped ${counted(unreadableLines, "unreadable line")}.`] : []),
  ].map((line) => paint("warning", line));
}
