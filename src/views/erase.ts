import { projectName } from "../ledger/projects.ts";
import { visible } from "../membrane/text.ts";
import type { VentRecord } from "../model/vent-record.ts";
import { sampleLines } from "./detail.ts";
import { counted } from "./format.ts";
import { lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

export interface Erasure {
  applied: boolean;
  /** Names the same vents again, without their text. */
  id: string;
  ventIds: string[];
  /** The first few vents. None once they are erased. */
  samples: VentRecord[];
  archivedCount: number;
  /** Decisions and amendments that are removed, or lose what they quote. */
  eventCount: number;
  /** Approved workarounds that end. */
  workaroundCount: number;
  /** Copies in the outbox. */
  copyCount: number;
  /** The sinks that got a copy. */
  sinks: string[];
  /** Where it is not known which sinks got a copy, the channels that the vents were recorded on. */
  channels: string[];
  /** The projects whose teammates keep the text until the next sync. */
  syncedProjects: string[];
  remainingGroup?: { id: string; oldId: string; count: number };
  damagedBackups: string[];
}

export function eraseView(erasure: Erasure, style: Style): string {
  return erasure.applied ? erasedView(erasure, style) : previewView(erasure, style);
}

function previewView(erasure: Erasure, style: Style): string {
  const { id, samples, ventIds, remainingGroup: rest } = erasure;
  return lines(
    `This would erase ${contents(erasure)}, for good.`,
    samples.flatMap((sample) => sampleLines(sample, style).slice(0, 2)),
    more(ventIds.length, samples.length, style),
    rest && `Its group keeps ${counted(rest.count, "other vent")}.`,
    copiesElsewhere(erasure, style),
    nextSteps(
      [
        ["Erase", style.command("erase", id, "apply")],
        rest && ["Preview the whole group", style.command("erase", rest.oldId)],
      ],
      style,
    ),
  );
}

function erasedView(erasure: Erasure, style: Style): string {
  const { remainingGroup: rest, damagedBackups, workaroundCount, syncedProjects } = erasure;
  const newId = rest && rest.id !== rest.oldId ? `, under the new id ${rest.id}` : "";
  return lines(
    `Erased ${contents(erasure)}.`,
    rest && `Its group keeps ${counted(rest.count, "other vent")}${newId}.`,
    damagedBackups.map((path) =>
      style.paint("error", `The backup ${visible(path)} is damaged and still holds the text. Delete it.`),
    ),
    copiesElsewhere(erasure, style),
    style.paint("dim", "Agents' own logs and earlier exports are not changed. If it was a secret, revoke it."),
    nextSteps(
      [
        ...syncedProjects.map(
          (project) => [`For teammates, in ${projectName(project)}`, style.command("sync")] as const,
        ),
        workaroundCount > 0 && ["If the workaround was published", style.command("workaround", "publish", "apply")],
      ],
      style,
    ),
  );
}

function contents({ ventIds, archivedCount, eventCount, workaroundCount, copyCount }: Erasure): string {
  const parts = [
    counted(ventIds.length, "vent") + (archivedCount > 0 ? ` (${archivedCount} archived)` : ""),
    eventCount > 0 && counted(eventCount, "related event"),
    workaroundCount > 0 && counted(workaroundCount, "approved workaround"),
    copyCount > 0 && counted(copyCount, "unsent copy", "unsent copies"),
  ].filter((part) => part !== false);
  return [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
}

function copiesElsewhere({ sinks, channels }: Erasure, { paint }: Style): string | false {
  if (sinks.length > 0) return paint("warning", `Already sent to ${sinks.join(", ")}. Delete it there yourself.`);
  return channels.length > 0 && paint("warning", `The sinks of the channel ${channels.join(", ")} may have a copy.`);
}
