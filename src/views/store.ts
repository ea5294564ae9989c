// The store itself: path, stats and doctor.
import { basename } from "node:path";
import type { Lifecycle } from "../ledger/lifecycle.ts";
import { visible } from "../membrane/text.ts";
import { BOUNDARY } from "../model/vocabulary.ts";
import type { StorePaths } from "../store/store.ts";
import { age, counted, number } from "./format.ts";
import { heading, lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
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
  const columns = ["BYTES", "AGE", "MALFORMED", "OVERSIZED", "INVALID"].map((title) => ({ title, isNumber: true }));
  const rows = Object.entries(files).map(([name, file]) => [
    basename(file.path),
    number(file.sizeBytes),
    file.exists ? age(file.modifiedAt, style.now) : "-",
    ...[malformedLines, oversizedLines, invalidEntries].map((faults) => number(faults[name] ?? 0)),
  ]);
  const listed = (record: object): string =>
    Object.entries(record)
      .map(([name, count]) => `${number(count)} ${name}`)
      .join(", ");
  const { reviewEvents: review, curationEvents: curation, retentionEvents: retention } = counts;
  const quarantined = invalidEntries.quarantinedCurationEvents ?? 0;
  return lines(
    heading("Stats", facts, scope, style),
    `Groups: ${listed(counts.reviewStates)}`,
    `Events: ${listed({ review, curation, retention })}`,
    refusals.count > 0 && `Refused by the caps: ${counted(refusals.count, "vent")}`,
    quarantined > 0 && `Quarantined: ${counted(quarantined, "curation event")} that would make a cycle`,
    "",
    table([{ title: "FILE" }, ...columns], rows, style),
  );
}

export function skippedLinesNote(count: number, { paint, personCommand }: Style): string {
  return paint("warning", `Skipped ${counted(count, "unreadable line")}. See which: ${personCommand("doctor")}`);
}

export function doctorView(
  { fixed, faults }: { fixed: string[]; faults: { problem: string; mend: string; isFixable: boolean }[] },
  style: Style,
): string {
  const { paint } = style;
  return lines(
    fixed.map((done) => `${paint("success", "fixed")}  ${visible(done)}`),
    faults.flatMap(({ problem, mend }) => [
      `${paint("warning", "fault")}  ${visible(problem)}`,
      ...(mend ? [`       ${paint("dim", mend)}`] : []),
    ]),
    faults.length === 0 && paint("success", "No faults in the store, the config or the install."),
    nextSteps([faults.some(({ isFixable }) => isFixable) && ["Mend", style.command("doctor", "fix")]], style),
  );
}
