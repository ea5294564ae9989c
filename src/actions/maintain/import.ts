import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { Object as Params } from "sinclair-typebox";
import { text } from "../../grammar/field.ts";
import { VentError } from "../../support/errors.ts";
import { userPath } from "../../support/paths.ts";
import { importView } from "../../views/import.ts";
import { defineAction } from "../action.ts";

const LOG_NAMES = ["vents.jsonl", "VENT.md", ".papercuts.jsonl"];

export const importLog = defineAction({
  usage: "import <path>",
  about: "Take in another store, VENT.md, vent-mcp's log or .papercuts.jsonl",
  section: "Maintain",
  role: "person",
  params: Params({ path: text("path", { expects: "a store's folder or a log file" }) }),
  async run({ path: given }, context) {
    const path = logAt(userPath(given, context));
    const { importStore } = await import("../../exchange/import/from-store.ts");
    const { importPeerFile } = await import("../../exchange/import/from-peer.ts");
    return { path, ...((await importStore(path, context.db)) ?? (await importPeerFile(path, context.db))) };
  },
  view: importView,
});

function logAt(path: string): string {
  if (!existsSync(path)) throw new VentError("not_found", `${path} does not exist. Check the path.`);
  const log = statSync(path).isDirectory() ? LOG_NAMES.map((name) => join(path, name)).find(existsSync) : path;
  if (!log) throw new VentError("not_found", `${path} holds none of ${LOG_NAMES.join(", ")}. Name the file itself.`);
  return realpathSync(log);
}
