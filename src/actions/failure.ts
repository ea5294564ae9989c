import { redact } from "../membrane/redact.ts";
import { visible } from "../membrane/text.ts";
import { errorText, VentError } from "../support/errors.ts";

export interface Failure {
  code: string;
  message: string;
  exitCode: 1 | 2;
}

/** Any thrown value as a door reports it. Messages repeat callers' words, so they are made safe like all other text. */
export function failureOf(error: unknown): Failure {
  const code = error instanceof VentError ? error.code : "unexpected";
  return { code, message: redact(visible(errorText(error))), exitCode: code === "usage" ? 2 : 1 };
}
