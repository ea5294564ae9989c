// What a person sees after a decision.
import type { ApprovalEvent, CurationEvent, ReviewEvent } from "../membrane/events.ts";
import { projectName } from "../recurrence/projects.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

export function reviewEventView({ reviewEvent }: { reviewEvent: ReviewEvent }, { paint }: Style): string {
  const { recurrenceKey, state, undoes } = reviewEvent;
  const watch = state === "resolved" && !undoes ? " A later vent will flag it as regressed." : "";
  return `${paint("accent", recurrenceKey)} is ${undoes ? "back to" : "now"} ${paint("bold", state)}, locally.${watch}`;
}

export function curationView(
  { curationEvent, previousTarget }: { curationEvent: CurationEvent; previousTarget?: string },
  style: Style,
): string {
  const { action, sourceRecurrenceKey: source, targetRecurrenceKey: target = "" } = curationEvent;
  const key = (text: string): string => style.paint("accent", text);
  if (action === "remove") {
    return previousTarget
      ? `Split ${key(source)} from ${key(previousTarget)}, locally. They will not be joined again.`
      : `${key(source)} was not merged into anything, so nothing moved.`;
  }
  return lines(
    `${action === "merge" ? `Merged ${key(source)} into` : `Renamed ${key(source)} to`} ${key(target)}, locally.`,
    nextSteps([["Undo", style.command("curate", "remove", source)]], style),
  );
}

export function approvalView({ approval }: { approval: ApprovalEvent }, style: Style): string {
  const { recurrenceKey, text, signatures, projects } = approval;
  const where = projects.map(projectName).filter(Boolean).join(", ");
  return lines(
    `Approved locally for ${style.paint("accent", recurrenceKey)}: ${text}`,
    "An agent is told this when it vents about the same problem.",
    signatures.length > 0 && `In Pi it is also told when a call in ${where} fails with:`,
    signatures.map((signature) => `  ${signature}`),
    nextSteps([["Undo", style.command("workaround", "withdraw", recurrenceKey)]], style),
  );
}

export function withdrawalView({ recurrenceKey }: { recurrenceKey: string }, { paint }: Style): string {
  return `Withdrew the workaround of ${paint("accent", recurrenceKey)}. Agents are no longer told it.`;
}
