// The store itself: path, stats and doctor.
import { basename } from "node:path";
import type { AgentWiring } from "../agents/setup/check.ts";
import type { Lifecycle } from "../ledger/lifecycle.ts";
import { visible } from "../membrane/text.ts";
import { BOUNDARY } from "../model/vocabulary.ts";
import type { StorePaths } from "../store/store.ts";
import { age, counted, number, stateCounts } from "./format.ts";
import { heading, lines, nextSteps } from "./parts.ts";
import type { Style, Tone } from "./style.ts";
import { table } from "./table.ts";

export function pathView(paths: StorePaths, { paint }: Style): string {
  const { storeDir, storePath, reviewPath, curationPath, retentionPath, amendPath, backupDir } = paths;
  const named = {
    store: storeDir,
    vents: storePath,
    reviews: reviewPath,
    curation: curationPath,
    retention: retentionPath,
    amendments: amendPath,
    backups: backupDir,
  };
  return lines(
    Object.entries(named).map(([name, path]) => `${paint("dim", name.padEnd(10))}  ${visible(path)}`),
    "",
    paint("dim", BOUNDARY),
  );
}

export function statsView({ lifecycle }: { lifecycle: Lifecycle }, style: Style): string {
  const { counts, files, malformedLines, oversizedLines, invalidEntries, refusals, scope } = lifecycle;
  const facts = [
    counted(counts.vents, "vent"),
    counted(counts.recurrenceGroups, "group"),
    counted(counts.candidateIncidents, "candidate incident"),
  ];
  const columns = [
    { title: "FILE", isText: true },
    { title: "BYTES", isNumber: true, dropOrder: 2 },
    { title: "AGE", isNumber: true, dropOrder: 1 },
    ...["MALFORMED", "OVERSIZED", "INVALID"].map((title) => ({ title, isNumber: true })),
  ];
  const rows = Object.entries(files).map(([name, file]) => [
    basename(file.path),
    number(file.sizeBytes),
    file.exists ? age(file.modifiedAt, style.now) : "-",
    ...[malformedLines, oversizedLines, invalidEntries].map((faults) => (faults[name] ? number(faults[name]) : "")),
  ]);
  const { reviewEvents: review, curationEvents: curation, retentionEvents: retention } = counts;
  const quarantined = invalidEntries.quarantinedCurationEvents ?? 0;
  return lines(
    heading("Stats", facts, scope, style),
    `Groups: ${stateCounts(counts.reviewStates).join(", ")}`,
    `Events: ${number(review)} review, ${number(curation)} curation, ${number(retention)} retention`,
    refusals.count > 0 && `Refused by the caps: ${counted(refusals.count, "vent")}`,
    quarantined > 0 && `Quarantined: ${counted(quarantined, "curation event")} that would make a cycle`,
    "",
    table(columns, rows, style),
  );
}

export function skippedLinesNote(count: number, { paint, personCommand }: Style): string {
  return paint("warning", `Skipped ${counted(count, "unreadable line")}. See which: ${personCommand("doctor")}`);
}

interface Checkup {
  fixed: string[];
  faults: { problem: string; mend: string; isFixable: boolean }[];
  agents: AgentWiring[];
}

export function doctorView({ fixed, faults, agents }: Checkup, style: Style): string {
  const { paint } = style;
  const row = (label: string, tone: Tone, text: string, mend?: string): string[] => [
    `${paint(tone, label)}  ${visible(text)}`,
    ...(mend ? [`       ${paint("dim", visible(mend))}`] : []),
  ];
  const agentRow = ({ title, state, problem = `${title} is set up.`, mend }: AgentWiring): string[] =>
    state === "broken" ? row("fault", "warning", problem, mend) : row("agent", "dim", problem, mend);
  const isSound = faults.length === 0 && agents.every(({ state }) => state !== "broken");
  return lines(
    fixed.flatMap((done) => row("fixed", "success", done)),
    faults.flatMap(({ problem, mend }) => row("fault", "warning", problem, mend)),
    agents.flatMap(agentRow),
    isSound && paint("success", "No faults in the store, the config or the install."),
    nextSteps([faults.some(({ isFixable }) => isFixable) && ["Mend", style.command("doctor", "fix")]], style),
  );
}
