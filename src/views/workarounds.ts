import { basename } from "node:path";
import type { BriefingItem } from "../advice/briefing.ts";
import type { ReviewItem } from "../ledger/describe.ts";
import { projectName } from "../ledger/projects.ts";
import { shortIdOf } from "../ledger/titles.ts";
import { withoutHome } from "../membrane/home.ts";
import { visible } from "../membrane/text.ts";
import type { ApprovalEvent } from "../model/events.ts";
import { isSpecific } from "../model/signatures.ts";
import { unique } from "../support/collections.ts";
import { counted, number } from "./format.ts";
import { lines, nextSteps } from "./parts.ts";
import type { Style, Tone } from "./style.ts";
import { fixVerdict, VERDICT_TONES } from "./verdict.ts";

const CHARACTERS_PER_TOKEN = 4;

export function approvalView({ approval }: { approval: ApprovalEvent }, style: Style): string {
  const { recurrenceKey, text, signatures, projects, scope } = approval;
  const where = scope === "all" ? "every project" : unique(projects.map(projectName)).join(", ");
  const told = `Agents in ${where} are told this when a session starts`;
  return lines(
    `Approved locally for ${style.paint("accent", shortIdOf(recurrenceKey))}: ${text}`,
    signatures.length > 0
      ? `${told}, when they vent about it, and when a call fails with:`
      : `${told}, and when they vent about it.`,
    signatures.map((signature) => `  ${signature}`),
    nextSteps(
      [
        ["Share it through git", style.command("workaround", "publish")],
        ["Undo", style.command("workaround", "withdraw", shortIdOf(recurrenceKey))],
      ],
      style,
    ),
  );
}

export function withdrawalView(
  { recurrenceKey, publishedIn }: { recurrenceKey: string; publishedIn?: string },
  style: Style,
): string {
  const done = `Withdrew the workaround of ${style.paint("accent", shortIdOf(recurrenceKey))}.`;
  if (!publishedIn) return `${done} Agents are no longer told it.`;
  return lines(
    `${done} Agents still read it in ${basename(publishedIn)}.`,
    nextSteps([["Take it out", style.command("workaround", "publish", "apply")]], style),
  );
}

export interface WorkaroundList {
  project: string;
  workarounds: (BriefingItem & { shortId: string; group?: ReviewItem })[];
  /** Exactly what an agent that reads `publishedFile` is told at a session's start. */
  briefing: string;
  limit: number;
  publishedFile: string;
  switchedOff: string[];
}

export function workaroundListView(list: WorkaroundList, style: Style): string {
  const { project, workarounds, briefing, limit, publishedFile, switchedOff } = list;
  const { paint, personCommand } = style;
  const name = visible(projectName(project));
  if (workarounds.length === 0) {
    return lines(
      `No workaround is approved for ${name}, so agents are told nothing.`,
      nextSteps([["Approve one", personCommand("workaround", "approve", "<id>", "<text>")]], style),
    );
  }
  const places = {
    briefed: "in the briefing",
    published: `in ${basename(publishedFile)}`,
    fixed: "not in the briefing: the problem is fixed",
    "over the limit": "not in the briefing: no room",
  };
  const tokens = number(briefing.length / CHARACTERS_PER_TOKEN);
  return lines(
    paint("bold", `${counted(workarounds.length, "workaround")} for ${name}`),
    workarounds.flatMap(({ shortId, text, hits, status, scope, signatures, group }) => {
      const facts = [`hit ${counted(hits, "time")}`, places[status], scope === "all" && "every project"];
      // An approval stored by 0.1.0 may hold a signature that is too general to bring a hint.
      const hints = signatures.filter(isSpecific).map((signature) => `hint after: ${signature}`);
      const notes = [facts.filter(Boolean).join(" · "), ...hints];
      const margin = " ".repeat(shortId.length + 2);
      const verdict = group?.verdict ? [paint(VERDICT_TONES[group.verdict.status], fixVerdict(group, style.now))] : [];
      const below = [...notes.map((note) => paint("dim", note)), ...verdict];
      return ["", `${paint("accent", shortId)}  ${text}`, ...below.map((line) => margin + line)];
    }),
    "",
    briefing
      ? `The briefing takes ${number(briefing.length)} of ${number(limit)} characters, about ${tokens} tokens a session.`
      : "The briefing is empty, and costs nothing.",
    workarounds.some(({ status }) => status === "published") &&
      `An agent that does not read ${basename(publishedFile)} is briefed on what is in it, too.`,
    switchedOff.map((variable) => paint("warning", `${variable} is off in this environment.`)),
  );
}

interface Publication {
  path: string;
  home: string;
  count: number;
  kept: number;
  diff: string;
  isApplied: boolean;
}

export function publishView({ path, home, count, kept, diff, isApplied }: Publication, style: Style): string {
  const file = visible(withoutHome(path, home));
  const others = kept > 0 && `The block keeps ${counted(kept, "line")} that this store has no approval for.`;
  if (!diff) return lines(count > 0 ? `${file} is up to date.` : "This project has no workaround to publish.", others);
  const tones: Record<string, Tone> = { "+": "success", "-": "error" };
  return lines(
    diff.split("\n").map((line) => style.paint(tones[line.charAt(0)] ?? "dim", line)),
    "",
    others,
    isApplied
      ? `Wrote ${file}. Commit it, and your teammates' agents read it too.`
      : [
          `Nothing was written to ${file}.`,
          ...nextSteps([["Write it", style.command("workaround", "publish", "apply")]], style),
        ],
  );
}
