import type { CurationEvent, ReviewEvent } from "../model/events.ts";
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
