import { closest, distance } from "fastest-levenshtein";
import type { TSchema } from "sinclair-typebox";
import { Check } from "sinclair-typebox/value";
import { clean } from "../membrane/text.ts";
import { VentError } from "../support/errors.ts";
import { rulesOf } from "./field.ts";
import { type Request, type Syntax, schemaOf, usageOf } from "./syntax.ts";

const ECHO_LIMIT = 60;
const MAX_ARGUMENT_BYTES = 2 ** 20;

/** The normalised value, or undefined if the schema rejects it. */
export function accepted(schema: TSchema, value: unknown): unknown {
  const { read } = rulesOf(schema);
  const spelled = read ? read(value) : value;
  return Check(schema, spelled) ? spelled : undefined;
}

export function validated<S extends Syntax>(action: S, fields: Record<string, unknown>): Request<S> {
  const params: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(fields)) {
    const schema = schemaOf(action, field);
    params[field] = accepted(schema, value);
    if (params[field] !== undefined) continue;
    const { title, expects } = rulesOf(schema);
    const shown = Array.isArray(value) ? value.join(",") : value;
    throw usageError(action, `${echo(shown)} is not valid for ${title}. Use ${expects}.`);
  }
  const missing = action.params.required?.find((field: string) => params[field] === undefined);
  if (missing) {
    const { title, expects } = rulesOf(schemaOf(action, missing));
    throw usageError(action, `Missing <${title}>${title === missing ? "" : ` (${missing})`}. Use ${expects}.`);
  }
  return { action, params };
}

export function usageError(syntax: Syntax, problem: string): VentError {
  return new VentError("usage", `${problem}\nUsage: ${usageOf(syntax)}`);
}

/** A caller's value, safe to repeat in an error. */
export function echo(value: unknown): string {
  return `"${clean(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), ECHO_LIMIT)}"`;
}

/** The known word that `word` is probably a typo of. */
export function closestWord(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || word.length > ECHO_LIMIT) return undefined;
  const typed = word.toLowerCase();
  // Two letters that changed places count as two edits, which is too many for a short word.
  const swaps = [...typed].map(
    (_, at) => typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2),
  );
  const guess = closest(typed, known);
  const isNear = distance(typed, guess) <= (guess.length > 5 ? 2 : 1);
  return known.find((each) => swaps.includes(each)) ?? (isNear ? guess : undefined);
}

export function assertSize(name: string, value: unknown): void {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  if (text.length <= MAX_ARGUMENT_BYTES && Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES) return;
  throw new VentError("limit", `${name} is over the limit of 1 MB. Send a short excerpt, not a whole log.`);
}
