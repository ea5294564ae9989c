import { shortIdOf } from "../ledger/titles.ts";
import type { CurationEvent, ReviewEvent } from "../model/events.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

/** Each event is about the group at the same place in `groups`. */
export interface StateChanges {
  reviewEvents: ReviewEvent[];
  groups: { recurrenceKey: string; shortId: string; title: string }[];
}

export function stateChangesView({ reviewEvents: [event], groups }: StateChanges, style: Style): string {
  const { state, undoes } = event as ReviewEvent;
  const subject =
    groups.length === 1 ? `${style.paint("accent", groups[0]?.shortId ?? "")} is` : `${groups.length} groups are`;
  const watch = state === "resolved" && !undoes ? " A later vent or failure counts as a regression." : "";
  return lines(
    `${subject} ${undoes ? "back to" : "now"} ${style.paint("bold", state)}, locally.${watch}`,
    ...groups.map(
      ({ shortId, title }) => `  ${groups.length > 1 ? `${style.paint("accent", shortId)}  ` : ""}${title}`,
    ),
  );
}

export function titleView({ shortId, title }: { shortId: string; title: string }, { paint }: Style): string {
  return `${paint("accent", shortId)} is now titled: ${title}`;
}

export function curationView(
  { curationEvent, previousTarget }: { curationEvent: CurationEvent; previousTarget?: string },
  style: Style,
): string {
  const { action, sourceRecurrenceKey: source, targetRecurrenceKey: target = "", undoes } = curationEvent;
  const key = (text: string): string => style.paint("accent", text);
  if (action === "remove") {
    return previousTarget
      ? `Split ${key(source)} from ${key(previousTarget)}, locally.${undoes ? "" : " They will not be joined again."}`
      : `${key(source)} was not merged into anything, so nothing moved.`;
  }
  return lines(
    `${action === "merge" ? `Merged ${key(source)} into` : `Renamed ${key(source)} to`} ${key(target)}, locally.`,
    nextSteps([["Undo", style.command("curate", "remove", shortIdOf(source))]], style),
  );
}

export function keptApartView({ keptApart }: { keptApart: string[] }, { paint }: Style): string {
  const ids = keptApart.map((key) => paint("accent", shortIdOf(key)));
  return `${ids.join(" and ")} are different problems, locally. They will not be proposed again.`;
}
