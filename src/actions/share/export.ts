import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import type { Finding } from "../../findings/finding.ts";
import { oneOf, text } from "../../grammar/field.ts";
import type { Filters, StateFilter } from "../../ledger/filters.ts";
import { type Lifecycle, lifecycleOf } from "../../ledger/lifecycle.ts";
import { reportedFixes, reportOf } from "../../ledger/report.ts";
import type { Selection } from "../../ledger/selection.ts";
import { withoutHome } from "../../membrane/home.ts";
import { facet } from "../../membrane/names.ts";
import type { VentRecord } from "../../model/vent-record.ts";
import { BOUNDARY } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { mapYielding } from "../../support/event-loop.ts";
import { explainWriteError, PRIVATE_FILE, writeAtomically } from "../../support/files.ts";
import { homeOf, userPath } from "../../support/paths.ts";
import { markdownExport } from "../../views/markdown-export.ts";
import type { ReportData } from "../../views/report/page.ts";
import { type Context, defineAction } from "../action.ts";
import { knownLogPaths, refreshVerdicts, scanLogs } from "../findings.ts";
import { filterOf, filters, limit, readSelection, stateFilter } from "../params.ts";

type Format = (typeof FORMATS)[number];

interface ExportRequest {
  filters: Filters;
  state: StateFilter;
  rows: number;
}

interface Exported {
  lifecycle: Lifecycle;
  document: string;
}

const ROWS_IN_A_CHAT = 20;
/** A browser still opens and searches a page of this size at once. */
const MAX_REPORT_ROWS = 2000;
/** Every format says this, and none needs to escape it. */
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
  async run({ exportFormat: asked, reviewState = "all", limit, out, ...filters }, context) {
    const exportFormat = asked ?? FORMATS_BY_ENDING[extname(out ?? "").toLowerCase()] ?? "markdown";
    const outPath = out && replaceable(outsideStore(out, context));
    const isForFile = out || (context.via === "cli" && (context.role === "person" || exportFormat === "html"));
    const rows = limit ?? (isForFile ? Number.POSITIVE_INFINITY : ROWS_IN_A_CHAT);
    const request = { filters, state: reviewState, rows };
    const written = await (exportFormat === "html" ? report(request, context) : list(exportFormat, request, context));
    const { lifecycle, document } = written;
    if (outPath) await save(outPath, document);
    const { storePath } = lifecycle.paths;
    return { storePath, exportFormat, lifecycle, ...(outPath ? { out: outPath } : { document }) };
  },
  view: (details) =>
    "out" in details ? `Wrote ${details.out}. It stays on this machine until you send it.` : details.document,
});

async function list(format: Format, { filters, state, rows }: ExportRequest, context: Context): Promise<Exported> {
  await refreshVerdicts(context);
  const read = async (selection: Selection): Promise<{ lifecycle: Lifecycle; vents?: VentRecord[] }> => {
    const lifecycle = await lifecycleOf(selection, state, rows, context.command);
    const listed = new Set(lifecycle.reviewQueue.items.map(({ recurrenceKey }) => recurrenceKey));
    // With the vents, a person's JSON export can be imported whole. An agent would pay for every word of them.
    if (format !== "json" || context.role !== "person") return { lifecycle };
    const members = selection.groups.flatMap(({ key, vents }) =>
      listed.has(key) ? vents.map((vent) => ({ key, vent })) : [],
    );
    return {
      lifecycle,
      vents: await mapYielding(members, ({ key, vent }) => ({ ...vent.record(), recurrenceKey: key })),
    };
  };
  const { lifecycle, vents } = withoutHome(
    await readSelection(filters, context, read, "narrowed"),
    homeOf(context.env),
  );
  const document = format === "json" ? JSON.stringify({ ...lifecycle, vents }, null, 2) : markdownExport(lifecycle);
  return { lifecycle, document };
}

async function report({ filters, state, rows }: ExportRequest, context: Context): Promise<Exported> {
  const { since, project } = filters;
  const limit = Math.min(rows, MAX_REPORT_ROWS);
  // The scan comes first, since it brings the verdicts up to date.
  const scanned = await scanLogs(
    { paths: await knownLogPaths(context), since, project },
    Number.POSITIVE_INFINITY,
    context,
  );
  const findings = scanned.findings.filter((finding) => state === "all" || state === (finding.state ?? "new"));
  const read = async (selection: Selection): Promise<{ lifecycle: Lifecycle; data: ReportData }> => {
    const { ledger, groups } = selection;
    const keys = new Set<unknown>(groups.map(({ key }) => key));
    // The groups that `outcomes` judges: a fix that holds has no recent vent, so `since` must not hide it.
    const judged = filterOf({ ...filters, since: undefined }, context).groups(ledger.groups);
    return {
      lifecycle: await lifecycleOf(selection, state, Math.min(rows, ROWS_IN_A_CHAT), context.command),
      data: {
        ...(await reportOf(selection, state, limit)),
        fixes: await reportedFixes(filterOf({ project }, context).narrowed(judged), ledger, state),
        sessions: scanned.sessions,
        unreadableFiles: scanned.unreadableFiles,
        groupedFindings: findings.filter(({ recurrenceKey }) => keys.has(recurrenceKey)),
        otherFindings: findings.filter((finding) => !keys.has(finding.recurrenceKey) && passes(finding, filters)),
        limit,
      },
    };
  };
  const { lifecycle, data } = withoutHome(await readSelection(filters, context, read, "narrowed"), homeOf(context.env));
  const { reportPage } = await import("../../views/report/page.ts");
  return { lifecycle, document: reportPage(data) };
}

/** The filters that a scan does not apply. A finding is a tool failure, with no package and no tags. */
function passes({ tool }: Finding, filters: Filters): boolean {
  const { category = "tool_failure", packageName, tags = [] } = filters;
  return (
    category === "tool_failure" && !packageName && tags.length === 0 && [undefined, facet(tool)].includes(filters.tool)
  );
}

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
    throw explainWriteError(error, path);
  }
}
