import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readPeerFile } from "../../src/exchange/import/read-peer-file.ts";
import { tempDir } from "../support/temp.ts";

process.env.TZ = "Europe/Berlin";

/** Reads `content` from a file whose name says nothing of its format. */
export function read(content) {
  const path = join(tempDir(), "log");
  writeFileSync(path, content);
  return readPeerFile(path);
}
