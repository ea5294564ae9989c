import type { ImportedPath } from "../exchange/import/import-path.ts";
import type { ClosedGroup, LeftOut } from "../exchange/import/imported.ts";
import { projectName } from "../ledger/projects.ts";
import { visible } from "../membrane/text.ts";
import { unique } from "../support/collections.ts";
import { counted, number } from "./format.ts";
import { lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

const NAMES_SHOWN = 5;

const LEFT_OUT: Record<keyof LeftOut, (count: number) => string> = {
  otherKinds: (count) => `${counted(count, "entry", "entries")} of a kind that is no vent`,
  cutShort: (count) => `the end of ${counted(count, "long text")}`,
  stillOpen: (count) => `${counted(count, "decision")} that would have closed a vent which is still open`,
  overruled: (count) => `${counted(count, "decision")} older than one made here`,
  onlyCounted: (count) => `${counted(count, "vent")} that the export only counts`,
};

export function importView(result: ImportedPath, style: Style): string {
  const { imported, skipped, decisions, joined, arrivedClosed, undated, unreadable, unreadableCount } = result;
  const facts = [
    decisions > 0 && counted(decisions, "decision"),
    joined > 0 && `${number(joined)} joined to a similar group`,
    skipped > 0 && `${number(skipped)} skipped as already known`,
    unreadableCount > 0 && `${number(unreadableCount)} unreadable`,
  ].filter(Boolean);
  const projects = unique(result.projects.map(projectName));
  const leftOut = Object.entries(result.leftOut).flatMap(([reason, count]) =>
    count > 0 ? LEFT_OUT[reason as keyof LeftOut](count) : [],
  );
  return lines(
    `Imported ${counted(imported, "vent")} from ${visible(result.path)} (${result.format})${facts.map((fact) => `; ${fact}`).join("")}.`,
    projects.length > 0 && `${projects.length > 1 ? "Projects" : "Project"}: ${firstNames(projects)}.`,
    arrivedClosed > 0 && `Already resolved or dismissed: ${counted(arrivedClosed, "vent")}.`,
    undated > 0 && `${counted(undated, "vent")} had no date, and got that of the file.`,
    leftOut.length > 0 && `Left out: ${leftOut.join("; ")}.`,
    unreadable.map(({ file, line, reason }) =>
      style.paint("warning", `${file ? `${visible(file)}, ` : ""}line ${line}: ${reason}`),
    ),
    more(unreadableCount, unreadable.length, style),
    closedLines(result.closed, style),
    nextSteps(
      [
        imported > arrivedClosed && ["What costs most", style.command("top")],
        imported > 0 && ["Find repeats", style.command("regroup")],
        ...result.otherLogs.map((path) => ["Also in that folder", style.command("import", visible(path))] as const),
      ],
      style,
    ),
  );
}

/** The groups that someone else's decisions have just closed. */
export function closedLines(closed: readonly ClosedGroup[], { paint }: Style): string[] {
  if (closed.length === 0) return [];
  return [
    `This closed ${counted(closed.length, "group that was", "groups that were")} open here:`,
    ...closed.map(({ shortId, state, title }) => `  ${paint("accent", shortId)}  ${state.padEnd(9)}  ${title}`),
  ];
}

export function firstNames(names: readonly string[]): string {
  const rest = names.length > NAMES_SHOWN ? ` and ${number(names.length - NAMES_SHOWN)} more` : "";
  return `${names.slice(0, NAMES_SHOWN).join(", ")}${rest}`;
}
