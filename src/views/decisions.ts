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
    groups.map(({ shortId, title }) =>
      groups.length > 1 ? `  ${style.paint("accent", shortId)}  ${title}` : `  ${title}`,
    ),
  );
}

export function titleView({ shortId, title }: { shortId: string; title: string }, { paint }: Style): string {
  return `${paint("accent", shortId)} is now titled: ${title}`;
}

export interface Curated {
  curationEvent: CurationEvent;
  previousTarget?: string;
  sourceTitle?: string;
  targetTitle?: string;
}

export function curationView(
  { curationEvent, previousTarget, sourceTitle, targetTitle }: Curated,
  style: Style,
): string {
  const { action, sourceRecurrenceKey, targetRecurrenceKey = previousTarget, undoes } = curationEvent;
  const [source, target] = [shortIdOf(sourceRecurrenceKey), shortIdOf(targetRecurrenceKey ?? "")];
  const accent = (text: string): string => style.paint("accent", text);
  if (!targetRecurrenceKey) return `${accent(source)} was not merged into anything, so nothing moved.`;
  const undo = nextSteps([["Undo", style.command("curate", "remove", source)]], style);
  if (action === "rename") {
    return lines(
      `Renamed ${accent(source)} to ${targetRecurrenceKey}, locally. Its id is now ${accent(target)}.`,
      undo,
    );
  }
  const titleLine = (id: string, title: string | undefined): string[] => (title ? [`  ${accent(id)}  ${title}`] : []);
  const titles = [...titleLine(source, sourceTitle), ...titleLine(target, targetTitle)];
  if (action === "merge") return lines(`Merged ${accent(source)} into ${accent(target)}, locally.`, titles, undo);
  const outlook = undoes ? "" : " They will not be joined again.";
  return lines(`Split ${accent(source)} from ${accent(target)}, locally.${outlook}`, titles);
}

export function keptApartView({ keptApart }: { keptApart: string[] }, { paint }: Style): string {
  const ids = keptApart.map((key) => paint("accent", shortIdOf(key)));
  return `${ids.join(" and ")} are different problems, locally. They will not be proposed again.`;
}
