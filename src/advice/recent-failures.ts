// Links a vent to the failures of its session that it describes, by the words that they share.
import { baseName, commandOf, parseSteps, subjectOf, toolName } from "../findings/command.ts";
import type { FailedCall } from "../findings/signature.ts";
import { stem } from "../matching/tokenize.ts";
import { countShared, distinctiveWords, wordsOf } from "../model/signatures.ts";

const MAX_RECENT = 20;
const MAX_PER_VENT = 3;
const MAX_SUBJECT = 200;

/** The word stems by which a vent may refer to a failure. */
interface FailureWords {
  /** All of the signature's words, and those of them that are not common in errors. */
  all: Set<string>;
  distinctive: Set<string>;
  /** What the call ran or touched, where the signature does not say it. */
  ofCall: Set<string>;
}

/** The failures of one live session. */
export class RecentFailures {
  private readonly counts = new Map<string, number>();
  /** By signature, oldest first. */
  private readonly recent = new Map<string, FailureWords>();

  /** Returns how many times this signature has now failed. */
  note(signature: string, call: FailedCall): number {
    const count = (this.counts.get(signature) ?? 0) + 1;
    this.counts.set(signature, count);
    this.recent.delete(signature);
    this.recent.set(signature, failureWords(signature, call));
    for (const old of [...this.recent.keys()].slice(0, -MAX_RECENT)) this.recent.delete(old);
    return count;
  }

  /** The signatures of the recent failures that a vent is about, likeliest first. */
  about(ventText: string, tool = ""): string[] {
    const vent = stems(wordsOf(`${ventText} ${toolName(tool)}`));
    return [...this.recent]
      .reverse()
      .map(([signature, words]) => ({ signature, score: matchScore(words, vent) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_PER_VENT)
      .map(({ signature }) => signature);
  }
}

function failureWords(signature: string, call: FailedCall): FailureWords {
  const all = stems(wordsOf(signature));
  const ofCall = stems(distinctiveWords(gistOf(call).slice(0, MAX_SUBJECT)));
  return {
    all,
    distinctive: stems(distinctiveWords(signature)),
    ofCall: new Set([...ofCall].filter((word) => !all.has(word))),
  };
}

/** A file's name, or each program of a command with its first two arguments. */
function gistOf(call: FailedCall): string {
  const command = commandOf(call);
  if (command === undefined) return baseName(subjectOf(call));
  return parseSteps(command)
    .flatMap(({ program, args }) => [program, ...args.slice(0, 2).map(baseName)])
    .join(" ");
}

/** Zero unless the vent names the failure. Common words are enough only for a signature that has no others. */
function matchScore({ all, distinctive, ofCall }: FailureWords, vent: Set<string>): number {
  const sharedDistinctive = countShared(distinctive, vent);
  const sharedCommon = countShared(all, vent) - sharedDistinctive;
  const sharedOfCall = countShared(ofCall, vent);
  const isAbout =
    distinctive.size === 0
      ? (sharedCommon > 0 && sharedCommon === all.size) || (sharedCommon > 1 && sharedOfCall > 0)
      : sharedDistinctive >= Math.min(distinctive.size, 2) || (sharedDistinctive > 0 && sharedOfCall > 0);
  return isAbout ? 2 * sharedDistinctive + sharedOfCall + sharedCommon / 2 : 0;
}

function stems(words: Set<string>): Set<string> {
  return new Set([...words].map(stem));
}
