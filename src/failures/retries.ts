// Whether a later call is another try at what a failed call set out to do.
import { baseName, type Call, commandOf, stepsOf, subjectOf, toolName } from "./command.ts";
import { countShared } from "./words.ts";

const MAX_SUBJECT = 500;
/** Programs that only look around: running one is no way round a wall. */
const LOOKS = /^(?:ls|cat|head|tail|which|type|command|find|pwd|man)$/;

export interface Aim {
  tool: string;
  program?: string;
  /** A command's arguments, or the words of a file's or another subject's name. */
  words: Set<string>;
}

export function aimOf(call: Call): Aim {
  const tool = toolName(call.tool);
  const command = commandOf(call);
  if (command !== undefined) {
    const steps = stepsOf(command);
    const program = steps[0]?.[0];
    const words = new Set<string>();
    for (const step of steps) for (const word of step) if (word !== program && word !== "2>&1") words.add(word);
    return { tool, program, words };
  }
  const name = baseName(subjectOf(call).slice(0, MAX_SUBJECT)).replace(/(?<=.)\.\w+$/, "");
  return { tool, words: new Set(name.split(/[\s"{}[\]:,]+/).filter(Boolean)) };
}

export function isRetry(failed: Aim, call: Call): boolean {
  if (failed.tool !== toolName(call.tool)) return false;
  const next = aimOf(call);
  const shared = countShared(failed.words, next.words);
  if (failed.program === next.program) return shared >= (failed.words.size + next.words.size) / 4;
  // `pnpm test`, then `npm test`.
  return shared > failed.words.size / 2 && !LOOKS.test(next.program ?? "");
}
