import type { Synced } from "../exchange/sync/sync.ts";
import { projectName } from "../ledger/projects.ts";
import { visible } from "../membrane/text.ts";
import { counted } from "./format.ts";
import { closedLines, firstNames } from "./import.ts";
import { labelled, lines, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

export interface SyncLink {
  project: string;
  /** The URL, without credentials. */
  remote: string;
  /** This machine's. */
  branch: string;
  author: string;
}

export function syncAddView(
  added: SyncLink & { otherMachines: number; vents: number; decisions: number },
  style: Style,
): string {
  const { project, remote, branch, author, otherMachines, vents, decisions } = added;
  return lines(
    `${projectName(project)} is tied to ${remote}, ${whoElse(otherMachines)}. Nothing has been sent yet.`,
    "",
    labelled(
      {
        Leaves: `This project's vents and decisions: ${counted(vents, "vent")} and ${counted(decisions, "decision")} so far.
They are redacted, and name their git branch, agent and model.`,
        Stays: "Other projects, the text of session logs, and the path of your home folder.",
        Author: visible(author),
        Branch: branch,
        Readers: "Anyone who can read that repository.",
      },
      style,
    ),
    nextSteps(
      [
        ["Send and receive", style.command("sync")],
        ["Undo", style.command("sync", "remove")],
      ],
      style,
    ),
  );
}

export function syncView(synced: SyncLink & Synced, style: Style): string {
  const { project, remote, sent, received, authors, erased, yetToErase, joined, unreadableLines, postdated } = synced;
  const receivedText = tally({ ...received, erasures: 0 });
  const fromAuthors = authors.length > 0 ? ` from ${firstNames(authors)}` : "";
  const warnings = [
    yetToErase.length > 0 && `An erased vent stays on the branch of ${firstNames(yetToErase)} until they sync.`,
    ...synced.unreadBranches.map((branch) => `${branch} was not read: it is too large, or needs a later release.`),
    unreadableLines > 0 && `Left out: ${counted(unreadableLines, "unreadable line")}.`,
    received.foreign > 0 && `Left out: ${counted(received.foreign, "decision")} on another project's groups or vents.`,
    postdated > 0 && `Waiting: ${counted(postdated, "decision")} dated in the future. Check the machines' clocks.`,
  ];
  return lines(
    `Synced ${projectName(project)} with ${remote}, ${whoElse(synced.otherMachines)}.`,
    labelled(
      {
        Sent: tally(sent) || "nothing new",
        Received: receivedText ? receivedText + fromAuthors : "nothing new",
        Joined: joined > 0 ? `${counted(joined, "group")} with a teammate's` : undefined,
        Erased: erased > 0 ? `${counted(erased, "vent")} that a teammate erased` : undefined,
      },
      style,
    ),
    warnings.flatMap((warning) => (warning ? style.paint("warning", warning) : [])),
    closedLines(synced.closed, style),
    nextSteps([received.vents > 0 && ["What costs most", style.command("top", "project=.")]], style),
  );
}

export function syncRemoveView({ project, remote, branch }: SyncLink): string {
  return lines(
    `${projectName(project)} no longer syncs with ${remote}. The vents that were received stay here.`,
    `What this machine sent stays on the branch ${branch}, until you delete that with git.`,
  );
}

function whoElse(machines: number): string {
  return machines === 0 ? "where it has no other machine yet" : `shared with ${counted(machines, "other machine")}`;
}

function tally({ vents, decisions, erasures }: Synced["sent"]): string {
  const counts = Object.entries({ vent: vents, decision: decisions, erasure: erasures });
  return counts.flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : [])).join(", ");
}
