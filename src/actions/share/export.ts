import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import { lifecycleOf } from "../../ledger/lifecycle.ts";
import { reportOf } from "../../ledger/report.ts";
import { withoutHome } from "../../membrane/home.ts";
import { BOUNDARY } from "../../model/vocabulary.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { PRIVATE_FILE, writeAtomically } from "../../support/files.ts";
import { homeOf, userPath } from "../../support/paths.ts";
import { markdownExport } from "../../views/markdown-export.ts";
import { type Context, defineAction } from "../action.ts";
import { filters, limit, readSelection, stateFilter } from "../params.ts";

/** Every format says this, and none needs to escape it. */
const EXPORT_MARK = BOUNDARY.slice(0, BOUNDARY.indexOf("."));
const FORMATS = ["markdown", "json", "html"] as const;
const FORMATS_BY_ENDING: Record<string, (typeof FORMATS)[number]> = {
  ".html": "html",
  ".htm": "html",
  ".json": "json",
};

export const exportStore = defineAction({
  usage: "export [exportFormat] [reviewState] [limit]",
  about: "The groups as Markdown, JSON or a one-page HTML report",
  section: "Share",
  role: "agent",
  worksPastLimit: true,
  isVerbatim: true,
  params: Params({
    exportFormat: Optional(oneOf("format", FORMATS, { spellings: { md: "markdown" } })),
    reviewState: stateFilter,
    limit,
    out: Optional(text("out", { expects: "a file's path", isForPeople: true })),
    ...filters,
  }),
  async run({ exportFormat: asked, reviewState = "all", limit = 20, out, ...filters }, context) {
    const exportFormat = asked ?? FORMATS_BY_ENDING[extname(out ?? "").toLowerCase()] ?? "markdown";
    const outPath = out && replaceable(outsideStore(out, context));
    const { lifecycle, report } = withoutHome(
      await readSelection(
        filters,
        context,
        async (selection) => ({
          lifecycle: await lifecycleOf(selection, reviewState, limit, context.command),
          report: exportFormat === "html" ? await reportOf(selection, reviewState, limit) : undefined,
        }),
        "narrowed",
      ),
      homeOf(context.env),
    );
    const asText = (): string =>
      exportFormat === "json" ? JSON.stringify(lifecycle, null, 2) : markdownExport(lifecycle);
    const document = report ? (await import("../../views/report/page.ts")).reportPage(report) : asText();
    if (outPath) await save(outPath, document);
    const { storePath } = lifecycle.paths;
    return { storePath, exportFormat, lifecycle, ...(outPath ? { out: outPath } : { document }) };
  },
  view: (details) =>
    "out" in details ? `Wrote ${details.out}. It stays on this machine until you send it.` : details.document,
});

function outsideStore(given: string, context: Context): string {
  const path = userPath(given, context);
  const { storeDir } = context.db.store.paths;
  if (!existsSync(dirname(path))) throw new VentError("not_found", `${dirname(path)} does not exist. Create it first.`);
  const real = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
  const fromStore = existsSync(storeDir) ? relative(realpathSync(storeDir), real) : "..";
  if (/^\.\.(?:[\\/]|$)|^[A-Z]:/i.test(fromStore)) return path;
  throw new VentError("refused", `${path} is inside the store, whose files it could replace. Choose another folder.`);
}

function replaceable(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const isOurs = stats?.isFile() && (stats.size === 0 || readFileSync(path).includes(EXPORT_MARK));
  if (!stats || isOurs) return path;
  throw new VentError("refused", `${path} exists and is not an earlier export. Remove it, or choose another name.`);
}

async function save(path: string, document: string): Promise<void> {
  try {
    await writeAtomically(path, `${document}\n`, PRIVATE_FILE);
  } catch (error) {
    throw new VentError("storage", `Cannot write ${path} (${systemCode(error)}). Choose a file that you may write.`);
  }
}
