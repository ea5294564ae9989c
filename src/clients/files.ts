import { existsSync, lstatSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { systemCode, VentError } from "../support/errors.ts";

/** The text of a file, or nothing when there is none. Bytes that are not UTF-8 are refused, not mangled. */
export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    if (systemCode(error) !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    throw new VentError("config", "The file is not UTF-8, so it was left alone. Save it as UTF-8 and run setup again.");
  }
}

/** Writes in one step, keeping the mode of the file and any symbolic link to it. */
export async function save(path: string, text: string): Promise<void> {
  if (!existsSync(path) && lstatSync(path, { throwIfNoEntry: false })) {
    throw new VentError("config", "The file is a link to nothing. Mend or delete the link and run setup again.");
  }
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, text);
}
