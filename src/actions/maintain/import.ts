import { Optional, Object as Params } from "sinclair-typebox";
import { text } from "../../grammar/field.ts";
import { userPath } from "../../support/paths.ts";
import { importView } from "../../views/import.ts";
import { defineAction } from "../action.ts";

export const importLog = defineAction({
  usage: "import <path>",
  about: "Take in another store, a JSON export, or a log such as VENT.md or PAPERCUTS.md",
  section: "Maintain",
  role: "person",
  params: Params({
    path: text("path", { expects: "a log file, or the folder that holds it" }),
    project: Optional(text("project", { expects: "a folder, a repository's URL or a name", offers: "projects" })),
  }),
  async run({ path, project }, context) {
    const { importPath } = await import("../../exchange/import/import-path.ts");
    return importPath(userPath(path, context), project, context);
  },
  view: importView,
});
