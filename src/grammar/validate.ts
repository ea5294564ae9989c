import type { TSchema } from "sinclair-typebox";
import { Check } from "sinclair-typebox/value";
import { echo, usageError } from "./complaints.ts";
import { readingOf } from "./field.ts";
import { type Request, type Syntax, schemaOf } from "./syntax.ts";

/** The value in its one spelling, or undefined if the schema rejects it. */
export function accepted(schema: TSchema, value: unknown): unknown {
  const { read } = readingOf(schema);
  const spelled = read ? read(value) : value;
  return Check(schema, spelled) ? spelled : undefined;
}

export function validated<S extends Syntax>(action: S, fields: Record<string, unknown>): Request<S> {
  const params: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(fields)) {
    const schema = schemaOf(action, field);
    params[field] = accepted(schema, value);
    if (params[field] !== undefined) continue;
    const { title, expects } = readingOf(schema);
    const shown = Array.isArray(value) ? value.join(",") : value;
    throw usageError(action, `${echo(shown)} is not valid for ${title}. Use ${expects}.`);
  }
  const missing = action.params.required?.find((field: string) => params[field] === undefined);
  if (missing) {
    const { title, expects } = readingOf(schemaOf(action, missing));
    throw usageError(action, `Missing <${title}>${title === missing ? "" : ` (${missing})`}. Use ${expects}.`);
  }
  return { action, params };
}
