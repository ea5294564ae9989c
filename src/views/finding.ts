// One finding in full, for `show` and for the inbox's detail pane.
import type { Finding } from "../findings/finding.ts";
import { ago, counted, day, duration, number, stateWord } from "./format.ts";
import { labelled, lines, nextSteps } from "./parts.ts";
import type { Display, Style } from "./style.ts";

/** See `hasStopped`. */
const MIN_QUIET_SESSIONS = 10;
const MIN_EXPECTED_HITS = 3;

export function findingView({ finding }: { finding: Finding }, style: Style): string {
  const { id, rule, cause, shortId } = finding;
  const { command, personCommand } = style;
  return lines(
    findingLines(finding, style),
    nextSteps(
      [
        rule ? approveStep(finding, style) : ["Tell agents", personCommand("workaround", "approve", id, "<text>")],
        [cause ? "Fix the line" : "Fix the cause", command("draft", "fix_prompt", id)],
        ["Once fixed", personCommand("resolve", id)],
        ["Ignore", personCommand("dismiss", id)],
        shortId !== undefined && ["Its group", command("show", shortId)],
      ],
      style,
    ),
  );
}

export function findingLines(finding: Finding, display: Display & { now: number }): string[] {
  const { id, title, retries, example, firstSeen, lastSeen } = finding;
  const { paint, now } = display;
  const retried = retries > 0 ? `, with ${counted(retries, "retry", "retries")}` : "";
  return [
    paint("bold", title),
    [paint("accent", id), ...findingState(finding, display), ...findingFacts(finding, now)].join(" · "),
    "",
    ...labelled(
      {
        ...adviceOf(finding, display),
        call: example.call,
        output: example.output,
        next: finding.workedNext,
        seen: `${day(firstSeen)} to ${day(lastSeen)}, by ${finding.agents.join(", ")}${retried}`,
        where: projectShares(finding),
        signature: finding.signature === title ? undefined : finding.signature,
      },
      display,
    ),
  ];
}

export function projectShares({ projects }: Finding): string {
  return projects.map(({ name, sessions }) => `${name || "unknown"} (${counted(sessions, "session")})`).join(", ");
}

/** The line to blame and the rule to approve, as far as the logs show them. */
export function adviceLines(finding: Finding, display: Display): string[] {
  return labelled(adviceOf(finding, display), display);
}

function adviceOf({ cause, rule, correction }: Finding, { paint }: Display): Record<string, string | undefined> {
  return {
    cause: cause && `${paint("warning", `${cause.file}:${cause.line}`)} ${cause.text}`,
    rule: rule && paint("success", rule),
    works: rule ? undefined : correction,
  };
}

export function findingFacts(finding: Finding, now: number): string[] {
  const { count, sessions, sessionsSinceFirst, sessionsSinceLast, firstSeen, lastSeen, seconds } = finding;
  return [
    `${number(sessions)} of ${counted(sessionsSinceFirst, "session")} since ${day(firstSeen)}`,
    counted(count, "time"),
    ...(seconds >= 60 ? [duration(seconds / 60)] : []),
    hasStopped(finding) ? `not in the last ${number(sessionsSinceLast)}` : `last ${ago(lastSeen, now)}`,
  ];
}

/** Whether so many sessions have gone by without it that, at its earlier rate, several would have hit it. */
function hasStopped({ sessions, sessionsSinceFirst, sessionsSinceLast }: Finding): boolean {
  const sessionsWhileFailing = sessionsSinceFirst - sessionsSinceLast;
  const expectedHits = (sessionsSinceLast * sessions) / sessionsWhileFailing;
  return sessionsSinceLast >= MIN_QUIET_SESSIONS && expectedHits >= MIN_EXPECTED_HITS;
}

export function findingState({ state, flag }: Finding, { paint }: Display): string[] {
  if (!state) return [];
  if (flag) return [paint(flag === "regressed" ? "error" : "warning", flag)];
  return [paint("success", state === "new" ? "recorded" : stateWord(state))];
}

export function approveStep({ id }: Finding, { personCommand }: Style): [string, string] {
  return ["Approve a rule", personCommand("workaround", "approve", id, `from=${id}`)];
}
