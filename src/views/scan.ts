import type { ScanReport } from "../findings/scan.ts";
import type { Finding } from "../findings/tally.ts";
import { visible } from "../membrane/text.ts";
import { ago, counted, number, span } from "./format.ts";
import { heading, lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";
import { cutToWidth } from "./table.ts";

const INDENT = " ".repeat(10);

export function scanView(report: ScanReport & { paths: string[]; findingCount: number }, style: Style): string {
  const { files, sessions, failures, noise, findings, findingCount, unreadableLines, unreadableFiles } = report;
  const skipped = [
    unreadableLines > 0 && counted(unreadableLines, "unreadable line"),
    unreadableFiles > 0 && counted(unreadableFiles, "unreadable file"),
  ];
  const skippedNote =
    skipped.some(Boolean) && style.paint("warning", `Skipped ${skipped.filter(Boolean).join(" and ")}.`);
  if (files === 0) {
    const where = report.roots.length > 0 ? visible(report.roots.join(", ")) : "their usual folders";
    return lines(`No Pi, Claude Code or Codex session logs in ${where}. Name a folder that has some.`, skippedNote);
  }
  const facts = [counted(sessions, "session"), counted(failures, "failure"), `${number(noise)} left out as noise`];
  const [first] = findings;
  return lines(
    heading("Scan", facts, { filters: {} }, style),
    first ? findings.flatMap((finding) => findingLines(finding, style)) : "No friction found.",
    more(findingCount, findings.length, style),
    skippedNote,
    nextSteps([first && ["Make it a group", style.personCommand("scan", "promote", first.id, ...report.paths)]], style),
  );
}

export function scanProgress(done: { files: number; totalFiles: number; bytes: number; totalBytes: number }): string {
  return `Scanning logs: ${Math.floor((done.bytes / (done.totalBytes || 1)) * 100)}% of ${counted(done.totalFiles, "file")}`;
}

export function promoteView(
  { recurrenceKey, records }: { recurrenceKey: string; records: unknown[] },
  style: Style,
): string {
  const key = style.paint("accent", recurrenceKey);
  return lines(
    records.length > 0 ? `Recorded the finding locally as ${key}.` : `This finding is already ${key}. Nothing changed.`,
    nextSteps([["Open", style.command("review", "show", recurrenceKey)]], style),
  );
}

function findingLines(finding: Finding, { paint, width, now }: Style): string[] {
  const { id, tool, signature, count, sessions, retries, seconds, example, workedNext } = finding;
  const facts = [
    `${counted(count, "time")} in ${counted(sessions, "session")}`,
    retries > 0 && counted(retries, "retry", "retries"),
    seconds >= 60 && `${span(seconds * 1000)} spent`,
    tool,
    `last ${ago(finding.lastSeen, now)}`,
  ];
  const labelled = (label: string, text: string | undefined): string[] =>
    text
      ? [`${INDENT}${paint("dim", label)} ${cutToWidth(text, Math.max(40, width - INDENT.length - label.length - 1))}`]
      : [];
  return [
    "",
    `${paint("accent", id)}  ${paint("bold", signature)}`,
    `${INDENT}${paint("dim", facts.filter(Boolean).join(" · "))}`,
    ...labelled("example:", example.call || example.output),
    ...labelled("then worked:", workedNext),
  ];
}
