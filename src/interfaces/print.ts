import { writeSync } from "node:fs";
import { systemCode } from "../support/errors.ts";

const RETRY_MS = 2;

/** Writes a line straight to a descriptor: Pi diverts `process.stdout`, and a CLI call is over before a stream loads. */
export function print(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // EPIPE: the reader, such as `head`, has seen enough. EAGAIN: it has not caught up yet.
      if (systemCode(error) === "EPIPE") return;
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
