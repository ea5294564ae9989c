// The approved workarounds as a list: for a session's start, and for the block in a project's instruction file.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../agents/agent.ts";
import { HINT_PREFIX } from "../findings/output.ts";
import { checkoutOf } from "../support/git.ts";
import type { Workaround } from "./workarounds.ts";

export const BRIEFING_LIMIT = 1200;
const HEADING = `${HINT_PREFIX} The user approved these workarounds for known problems in this project:`;
const MAX_INSTRUCTIONS_BYTES = 2 ** 20;

/** Why a workaround is or is not in the briefing. */
export type BriefingStatus = "briefed" | "published" | "fixed" | "over the limit";

export interface BriefingItem extends Workaround {
  status: BriefingStatus;
}

export function listLine(text: string): string {
  return `- ${text}`;
}

export function hasListLine(text: string, workaround: string): boolean {
  return text.split(/[\r\n]/).some((line) => line.trim() === listLine(workaround));
}

/** Takes whole workarounds in the given order while they fit. `instructions` is what the agent reads by itself. */
export function planBriefing(workarounds: readonly Workaround[], instructions: string): BriefingItem[] {
  let room = BRIEFING_LIMIT - HEADING.length;
  const taken = new Set<string>();
  const statusOf = ({ text, isFixed }: Workaround): BriefingStatus => {
    if (hasListLine(instructions, text)) return "published";
    if (isFixed) return "fixed";
    const length = taken.has(text) ? 0 : listLine(text).length + 1;
    if (length > room) return "over the limit";
    room -= length;
    taken.add(text);
    return "briefed";
  };
  return workarounds.map((workaround) => ({ ...workaround, status: statusOf(workaround) }));
}

export function briefingText(items: readonly BriefingItem[]): string | undefined {
  const lines = new Set(items.filter(({ status }) => status === "briefed").map(({ text }) => listLine(text)));
  return lines.size > 0 ? [HEADING, ...lines].join("\n") : undefined;
}

/** The text of the instruction file that an agent reads at the root of this checkout. */
export function instructionsOf(agent: Agent | undefined, cwd: string): string {
  const { worktree } = checkoutOf(cwd);
  return agent?.instructions?.((name) => instructionFile(join(worktree, name))) ?? "";
}

export function instructionFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_INSTRUCTIONS_BYTES ? readFileSync(path, "utf8") : undefined;
  } catch {
    // Then the agent cannot read it either.
    return undefined;
  }
}
