// One finding in full, for `show` and for the inbox's detail pane.
import type { Finding } from "../findings/finding.ts";
import { ago, counted, day, span } from "./format.ts";
import { labelled, lines, nextSteps } from "./parts.ts";
import type { Display, Style } from "./style.ts";

export function findingView({ finding }: { finding: Finding }, style: Style): string {
  const { id, rule, cause } = finding;
  const { command, personCommand } = style;
  return lines(
    findingLines(finding, style),
    nextSteps(
      [
        ["Approve", personCommand("workaround", "approve", id, rule ? `from=${id}` : "<text>")],
        [cause ? "Fix the line" : "Fix the cause", command("draft", "fix_prompt", id)],
        ["Dismiss", command("dismiss", id)],
      ],
      style,
    ),
  );
}

export function findingLines(finding: Finding, display: Display & { now: number }): string[] {
  const { id, title, count, sessions, retries, seconds, example, firstSeen, lastSeen } = finding;
  const { paint, now } = display;
  const facts = [
    paint("accent", id),
    finding.state ?? "found in logs",
    `${counted(count, "time")} in ${counted(sessions, "session")}`,
    retries > 0 && counted(retries, "retry", "retries"),
    seconds >= 60 && `${span(seconds * 1000)} spent`,
    `last ${ago(lastSeen, now)}`,
  ];
  return [
    paint("bold", title),
    facts.filter(Boolean).join(" · "),
    "",
    ...adviceLines(finding, display),
    ...labelled(
      {
        call: example.call,
        output: example.output,
        next: finding.workedNext,
        seen: `${day(firstSeen)} to ${day(lastSeen)}, by ${finding.agents.join(", ")}`,
        group: finding.recurrenceKey,
      },
      display,
    ),
  ];
}

/** The line to blame and the rule to approve, as far as the logs show them. */
export function adviceLines({ cause, rule, correction }: Finding, display: Display): string[] {
  return labelled(
    {
      cause: cause && `${display.paint("warning", `${cause.file}:${cause.line}`)} ${cause.text}`,
      rule: rule && display.paint("success", rule),
      works: rule ? undefined : correction,
    },
    display,
  );
}
