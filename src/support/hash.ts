import { createHash } from "node:crypto";
import { yieldIfDue } from "./event-loop.ts";

const SLICE_BYTES = 1 << 20;

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** The hash of `parts` joined, for inputs too large to hash in one go. */
export async function sha256OfParts(parts: readonly Uint8Array[]): Promise<string> {
  const hash = createHash("sha256");
  for (const part of parts) {
    for (let start = 0; start < part.length; start += SLICE_BYTES) {
      hash.update(part.subarray(start, start + SLICE_BYTES));
      await yieldIfDue();
    }
  }
  return hash.digest("hex");
}
