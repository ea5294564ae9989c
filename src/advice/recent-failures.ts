import { baseName, commandOf, parseSteps, subjectOf, toolName } from "../findings/command.ts";
import type { FailedCall } from "../findings/signature.ts";
import { stem } from "../matching/tokenize.ts";
import { countShared, distinctiveWords, wordsOf } from "../model/signatures.ts";

const MAX_RECENT = 20;
const MAX_PER_VENT = 3;
const MAX_SUBJECT = 200;

interface Clues {
  /** The signature's distinctive words, and all of its words. */
  named: Set<string>;
  worded: Set<string>;
  /** What the call ran or touched, where the signature does not say it. */
  called: Set<string>;
}

/** The failures of one live session. */
export class RecentFailures {
  readonly #counts = new Map<string, number>();
  /** Oldest first. */
  readonly #recent = new Map<string, Clues>();

  /** Returns how many times this signature has now failed. */
  note(signature: string, call: FailedCall): number {
    const count = (this.#counts.get(signature) ?? 0) + 1;
    this.#counts.set(signature, count);
    this.#recent.delete(signature);
    this.#recent.set(signature, cluesOf(signature, call));
    for (const old of [...this.#recent.keys()].slice(0, -MAX_RECENT)) this.#recent.delete(old);
    return count;
  }

  /** The signatures of the recent failures that a vent is about, likeliest first. */
  about(ventText: string, tool = ""): string[] {
    const vent = stems(wordsOf(`${ventText} ${toolName(tool)}`));
    return [...this.#recent]
      .reverse()
      .map(([signature, clues]) => ({ signature, score: evidence(clues, vent) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_PER_VENT)
      .map(({ signature }) => signature);
  }
}

function cluesOf(signature: string, call: FailedCall): Clues {
  const command = commandOf(call);
  const subject =
    command === undefined
      ? baseName(subjectOf(call))
      : parseSteps(command).map(({ program, args }) => [program, ...args.slice(0, 2).map(baseName)].join(" "));
  const worded = stems(wordsOf(signature));
  const called = stems(distinctiveWords(String(subject).slice(0, MAX_SUBJECT)));
  return {
    named: stems(distinctiveWords(signature)),
    worded,
    called: new Set([...called].filter((word) => !worded.has(word))),
  };
}

/** Zero unless the vent names the failure. Common words only back up a distinctive one. */
function evidence({ named, worded, called }: Clues, vent: Set<string>): number {
  const byName = countShared(named, vent);
  const byWording = countShared(worded, vent) - byName;
  const byCall = countShared(called, vent);
  const isAbout =
    named.size === 0
      ? (byWording > 0 && byWording === worded.size) || (byWording > 1 && byCall > 0)
      : byName >= Math.min(named.size, 2) || (byName > 0 && byCall > 0);
  return isAbout ? 2 * byName + byCall + byWording / 2 : 0;
}

function stems(words: Set<string>): Set<string> {
  return new Set([...words].map(stem));
}
