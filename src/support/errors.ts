export type ErrorCode = "usage" | "not_found" | "refused" | "limit" | "config" | "storage";

/** A failure meant for the caller to read. Its message names the cause and the mend. */
export class VentError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "VentError";
    this.code = code;
  }
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof VentError ? undefined : (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Undefined if `work` throws. */
export function ignoringErrors<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
