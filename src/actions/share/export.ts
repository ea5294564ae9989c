import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { oneOf, text } from "../../grammar/field.ts";
import { type Lifecycle, lifecycleOf } from "../../ledger/lifecycle.ts";
import { type Queue, queueOf, type Selection } from "../../ledger/selection.ts";
import { withoutHome } from "../../membrane/home.ts";
import type { VentRecord } from "../../model/vent-record.ts";
import { BOUNDARY } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { mapYielding } from "../../support/event-loop.ts";
import { explainWriteError, PRIVATE_FILE, writeAtomically } from "../../support/files.ts";
import { homeOf, userPath } from "../../support/paths.ts";
import { markdownExport } from "../../views/markdown-export.ts";
import { defineAction } from "../action.ts";
import { refreshVerdicts } from "../findings.ts";
import { filters, limit, readNarrowed, stateFilter } from "../params.ts";

type Format = (typeof FORMATS)[number];

const ROWS_IN_A_CHAT = 20;
/** An earlier export is recognised by this sentence, which every format holds unescaped. */
const EXPORT_MARK = BOUNDARY.slice(0, BOUNDARY.indexOf("."));
const FORMATS = ["markdown", "json", "html"] as const;
const FORMATS_BY_ENDING: Record<string, Format> = {
  ".html": "html",
  ".htm": "html",
  ".json": "json",
};

export const exportStore = defineAction({
  usage: "export [exportFormat] [reviewState] [limit]",
  about: "The groups as Markdown or JSON, or an HTML report with findings too",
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
  async run({ exportFormat: asked, reviewState: state = "all", limit, out, ...filters }, context) {
    const exportFormat = asked ?? formatOf(out ?? "");
    const outPath = out && userPath(out, context);
    if (outPath) {
      assertOutsideStore(outPath, context.db.store.paths.storeDir);
      assertReplaceable(outPath);
    }
    const isForFile = out || (context.via === "cli" && (context.role === "person" || exportFormat === "html"));
    const rows = limit ?? (isForFile ? Number.POSITIVE_INFINITY : ROWS_IN_A_CHAT);
    let page: string | undefined;
    if (exportFormat === "html") {
      const { htmlReport } = await import("./report.ts");
      page = await htmlReport(filters, state, rows, context);
    } else {
      await refreshVerdicts(context);
    }
    // With the vents, a person's JSON export can be imported whole. An agent would pay for every word of them.
    const hasVents = exportFormat === "json" && context.role === "person";
    const read = async (selection: Selection): Promise<{ lifecycle: Lifecycle; vents?: VentRecord[] }> => {
      const lifecycle = await lifecycleOf(selection, state, limit ?? ROWS_IN_A_CHAT, context.command);
      if (!page) lifecycle.reviewQueue = await queueOf(selection, state, rows);
      return { lifecycle, vents: hasVents ? await ventsIn(lifecycle.reviewQueue, selection) : undefined };
    };
    const { lifecycle, vents } = withoutHome(await readNarrowed(filters, context, read), homeOf(context.env));
    const document = page ?? (exportFormat === "json" ? asJson({ ...lifecycle, vents }) : markdownExport(lifecycle));
    if (outPath) await save(outPath, document);
    const { storePath } = lifecycle.paths;
    return { storePath, exportFormat, lifecycle, ...(outPath ? { out: outPath } : { document }) };
  },
  view: (details) =>
    "out" in details ? `Wrote ${details.out}. It stays on this machine until you send it.` : details.document,
});

function formatOf(path: string): Format {
  const ending = extname(path).toLowerCase();
  if (!/^\.(?:pdf|csv|docx|xlsx)$/.test(ending)) return FORMATS_BY_ENDING[ending] ?? "markdown";
  const mend = ending === ".pdf" ? "Export to an .html file, and print that." : "End the name in .md, .json or .html.";
  throw new VentError("usage", `There is no export to ${ending}. ${mend}`);
}

/** Each vent is given its group's key, so that an import keeps merged vents together. */
function ventsIn({ items }: Queue, { groups }: Selection): Promise<VentRecord[]> {
  const listed = new Set(items.map(({ recurrenceKey }) => recurrenceKey));
  const members = groups.flatMap(({ key, vents }) => (listed.has(key) ? vents.map((vent) => ({ key, vent })) : []));
  return mapYielding(members, ({ key, vent }) => ({ ...vent.record(), recurrenceKey: key }));
}

function asJson(data: object): string {
  try {
    return JSON.stringify(data, null, 2);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new VentError("refused", "That is too much for one JSON document. Export in parts, with project= or since=.");
  }
}

function assertOutsideStore(path: string, storeDir: string): void {
  if (!existsSync(dirname(path))) throw new VentError("not_found", `${dirname(path)} does not exist. Create it first.`);
  const real = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
  const fromStore = existsSync(storeDir) ? relative(realpathSync(storeDir), real) : "..";
  const isOutside = /^\.\.(?:[\\/]|$)|^[A-Z]:/i.test(fromStore);
  if (isOutside) return;
  throw new VentError("refused", `${path} is inside the store, whose files it could replace. Choose another folder.`);
}

function assertReplaceable(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new VentError("refused", `${path} is a folder. Name a file, such as report.html.`);
  const isOurs = stats?.isFile() && (stats.size === 0 || readFileSync(path).includes(EXPORT_MARK));
  if (!stats || isOurs) return;
  throw new VentError("refused", `${path} exists and is not an earlier export. Remove it, or choose another name.`);
}

async function save(path: string, document: string): Promise<void> {
  try {
    await writeAtomically(path, `${document}\n`, PRIVATE_FILE);
  } catch (error) {
    throw explainWriteError(error, path);
  }
}
