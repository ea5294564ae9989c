import { closest, distance } from "fastest-levenshtein";
import { clean } from "../membrane/text.ts";
import { VentError } from "../support/errors.ts";
import { type Syntax, usageOf } from "./syntax.ts";

const ECHO_LIMIT = 60;
const MAX_ARGUMENT_BYTES = 2 ** 20;

export function usageError(syntax: Syntax, problem: string): VentError {
  return new VentError("usage", `${problem}\nUsage: ${usageOf(syntax)}`);
}

/** A caller's value, safe to repeat in an error. */
export function echo(value: unknown): string {
  return `"${clean(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), ECHO_LIMIT)}"`;
}

/** The known word that `word` is probably a slip for. */
export function slipFor(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > ECHO_LIMIT) return undefined;
  const guess = closest(word.toLowerCase(), known);
  return distance(word.toLowerCase(), guess) <= (guess.length > 5 ? 2 : 1) ? guess : undefined;
}

export function assertSize(name: string, value: unknown): void {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  if (text.length <= MAX_ARGUMENT_BYTES && Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES) return;
  throw new VentError("limit", `${name} is over the limit of 1 MB. Send a short excerpt, not a whole log.`);
}
