import { mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new empty folder, removed with the rest of the test file's files. */
export const tempDir = () => mkdtempSync(join(tmpdir(), "t-"));

export const fixture = (name) => join(import.meta.dirname, "../fixtures", name);

/** The text of every file under a folder, by its relative path. */
export function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}
