import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { Object as Params } from "sinclair-typebox";
import { text } from "../grammar/field.ts";
import { SOURCES } from "../membrane/vocabulary.ts";
import { VentError } from "../support/errors.ts";
import { importView } from "../views/upkeep.ts";
import { defineAction } from "./action.ts";
import { userPath } from "./shared/user-path.ts";

const LOG_NAMES = ["vents.jsonl", "VENT.md", ".papercuts.jsonl"];

export const importLog = defineAction({
  usage: "import <path>",
  about: "Take in another store, VENT.md, vent-mcp's log or .papercuts.jsonl",
  section: "Maintain",
  role: "person",
  params: Params({ path: text("path", { expects: "a store's folder or a log file" }) }),
  async run({ path: given }, context) {
    const path = logAt(userPath(given, context));
    const importer = { ...context, source: SOURCES.import };
    const { importStore } = await import("./importing/store.ts");
    const { importPeerFile } = await import("./importing/peer-file.ts");
    return { path, ...((await importStore(path, importer)) ?? (await importPeerFile(path, importer))) };
  },
  view: importView,
});

function logAt(path: string): string {
  if (!existsSync(path)) throw new VentError("not_found", `${path} does not exist. Check the path.`);
  const log = statSync(path).isDirectory() ? LOG_NAMES.map((name) => join(path, name)).find(existsSync) : path;
  if (!log) throw new VentError("not_found", `${path} holds none of ${LOG_NAMES.join(", ")}. Name the file itself.`);
  return realpathSync(log);
}
