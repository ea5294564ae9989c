import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new empty folder, removed with the rest of the test file's files. */
export const tempDir = () => mkdtempSync(join(tmpdir(), "t-"));

export const fixture = (name) => join(import.meta.dirname, "../fixtures", name);
