import { projectName } from "../ledger/projects.ts";
import type { ApprovalEvent } from "../model/events.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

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
