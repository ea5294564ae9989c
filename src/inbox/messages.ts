// What the inbox says around its rows: the header, the footer, the help, and why the list is empty.
import { filterWords } from "../ledger/filters.ts";
import { counted, number } from "../views/format.ts";
import { CANDIDATE_LEGEND } from "../views/group-table.ts";
import { wrapLine } from "../views/layout.ts";
import type { Display } from "../views/style.ts";
import { cutToWidth, widthOf } from "../views/table.ts";
import type { DialogBox } from "./dialogs.ts";
import { BROWSING, bindingsFor } from "./keys.ts";
import type { LogScan } from "./log-scan.ts";
import type { InboxState } from "./state.ts";

const FINDING_LEGEND = '"has rule" and "in logs" mark findings, which are recorded only once you decide on them.';
const DIALOG_KEYS = " · enter confirms, esc cancels";

export function headerLine({ listing, view, questions, scan }: InboxState, { width, paint }: Display): string {
  const { merging, query, total, alerts, filters, index, marked } = listing;
  if (merging) {
    const what = merging.length === 1 ? merging[0]?.title : counted(merging.length, "group");
    return `${paint("warning", paint("bold", "Merge into which group?"))}  ${what}`;
  }
  const name = paint("accent", paint("bold", "Vent inbox"));
  if (view === "questions") {
    const { waiting } = questions;
    return waiting ? `${name}  ${paint("dim", `${counted(waiting.length, "pair")} to compare`)}` : name;
  }
  const which = query ? `found for "${query}"` : (filters.reviewState ?? "open");
  const place = total > 0 ? `${number(index + 1)} of ${number(total)} ${which}` : `0 ${which}`;
  const left = [
    name,
    paint("dim", [place, ...filterWords(filters)].join(" · ")),
    alerts.regressedCount > 0 && paint("error", `${alerts.regressedCount} regressed`),
    alerts.possibleRegressionCount > 0 && paint("warning", `${alerts.possibleRegressionCount} may be back (c)`),
    marked.size > 0 && paint("accent", `${marked.size} selected`),
  ]
    .filter(Boolean)
    .join("  ");
  const room = width - widthOf(left) - 2;
  return room > 1 ? `${left}  ${paint("dim", cutToWidth(scanStatus(scan), room).padStart(room))}` : left;
}

/** The scan's progress while it runs. Afterwards, what it left out. */
function scanStatus({ progress, findings, findingCount, unreadableFiles }: LogScan): string {
  const gaps = [
    findingCount > findings.length && `top ${findings.length} of ${number(findingCount)} findings`,
    unreadableFiles > 0 && `${counted(unreadableFiles, "log")} skipped`,
  ];
  return progress ?? gaps.filter(Boolean).join(" · ");
}

export function footerLines(state: InboxState, display: Display): string[] {
  const { width, paint } = display;
  const hints = bindingsFor(state).flatMap(({ help, hint, isAlwaysShown }) =>
    help && hint ? { text: `${paint("accent", help[0])} ${paint("dim", hint)}`, isAlwaysShown } : [],
  );
  const line = (): string => hints.map(({ text }) => text).join("  ");
  for (const hint of hints.toReversed()) {
    if (!hint.isAlwaysShown && widthOf(line()) > width) hints.splice(hints.indexOf(hint), 1);
  }
  return [...noticeLines(state, display), line()];
}

export function dialogLines({ dialog, render }: DialogBox, state: InboxState, display: Display): string[] {
  const { width, paint } = display;
  const keys = dialog.title.length + DIALOG_KEYS.length <= width ? paint("dim", DIALOG_KEYS) : "";
  const refusal = state.notice?.isError ? noticeLines(state, display) : [];
  return [...refusal, paint("bold", dialog.title) + keys, ...render(width)];
}

function noticeLines({ notice, scan }: InboxState, { width, paint }: Display): string[] {
  if (!notice) return wrapLine(scan.failure ? paint("warning", `The scan failed: ${scan.failure}`) : "", width);
  if (notice.isError) return wrapLine(paint("error", notice.text), width);
  const undo = notice.isUndoable ? "  u undoes it" : "";
  return [paint("success", cutToWidth(notice.text, width - undo.length)) + paint("dim", undo)];
}

export function helpLines({ paint }: Display): string[] {
  const keys = BROWSING.flatMap(({ help }) => (help ? `${paint("accent", help[0].padEnd(5))}  ${help[1]}` : []));
  return [...keys, "", paint("dim", FINDING_LEGEND), paint("dim", CANDIDATE_LEGEND)];
}

export function whyEmpty({ listing, scan }: InboxState): string {
  const { isStoreEmpty, query, merging, filters } = listing;
  const isFiltered = filters.reviewState !== undefined || filterWords(filters).length > 0;
  if (merging) return "There is no other group to merge into. Press esc.";
  if (scan.progress) return "Reading your agents' logs for failures that keep coming back.";
  if (query) return "Nothing matches. Press esc to clear the search.";
  if (isFiltered) return "Nothing matches. Press p or s to change the filters.";
  if (!isStoreEmpty) return "No group is open. Press s to see the others.";
  return scan.sessions > 0
    ? `No vents yet, and no findings in ${counted(scan.sessions, "session")}. "scan" says what it left out.`
    : 'No vents yet, and no session logs were found. If yours are in a folder of their own, name it after "inbox".';
}
