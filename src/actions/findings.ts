// How actions get at findings: a scan, and a finding by its id.
import { existsSync } from "node:fs";
import type { Finding } from "../findings/finding.ts";
import type { History } from "../findings/history.ts";
import type { LogSearch, Summaries } from "../findings/logs/summaries.ts";
import type { ScanProgress } from "../findings/logs/threads.ts";
import type { FileCounts, FindingCounts, Findings } from "../findings/scan.ts";
import { type Filters, isProjectPath, projectTest, sinceTime } from "../ledger/filters.ts";
import { completeKey } from "../ledger/lookup.ts";
import { facet } from "../membrane/names.ts";
import { optionalPath } from "../model/vent-record.ts";
import { CacheFile } from "../store/cache.ts";
import { VentError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { scanProgress } from "../views/scan.ts";
import type { Context } from "./action.ts";

export interface ScanRequest {
  /** Absolute. None means every agent's usual folders. */
  paths: string[];
  since?: string;
  project?: string;
}

export interface ScanResult extends FileCounts, FindingCounts {
  roots: string[];
  findings: Finding[];
}

type Scanner = Pick<Context, "db" | "cwd" | "env" | "signal" | "progress" | "knownFindings">;

/** The wait before the first partial result. Each takes time to work out, so the waits then double. */
const FIRST_PARTIAL_MS = 30;

/** `onPartial` is given the top findings of the newest logs while the rest are being read. */
export async function scanLogs(
  request: ScanRequest,
  limit: number,
  context: Scanner,
  onPartial?: (findings: Finding[]) => void,
): Promise<ScanResult> {
  const { fileCounts } = await import("../findings/scan.ts");
  const started = Date.now();
  let wait = FIRST_PARTIAL_MS;
  const onSummaries: LogSearch["onSummaries"] = async (soFar) => {
    if (Date.now() < started + wait) return;
    const history = await historyFrom(soFar, request, context);
    const findings = await withFindings(history, request, context, (found) => found.top(limit));
    if (findings.length > 0) onPartial?.(findings);
    wait = 2 * (Date.now() - started);
  };
  const { roots, summaries, history } = await readLogs(request, context, onPartial && onSummaries);
  return withFindings(history, request, context, async (found) => ({
    roots: roots.map((root) => optionalPath(root) ?? ""),
    ...fileCounts(summaries),
    ...found.counts,
    findings: await found.top(limit),
  }));
}

/** What a person last scanned, so that a finding's id is enough for the next command. */
export function lastScan({ db }: Pick<Context, "db">): ScanRequest {
  const [stored] = lastScanFile(db.store.paths.storeDir).read();
  const { paths = [], since, project } = stored ?? {};
  return { paths: [paths].flat().map(String), since, project };
}

export async function rememberScan(request: ScanRequest, context: Scanner): Promise<void> {
  // `project=.` must mean the same from another folder.
  const project =
    request.project && isProjectPath(request.project) ? userPath(request.project, context) : request.project;
  const scan = { ...request, project };
  if (JSON.stringify(scan) === JSON.stringify(lastScan(context))) return;
  await lastScanFile(context.db.store.paths.storeDir).replace([scan]);
}

/** The findings whose id starts with `start`: none, one, or two if there are several. */
export async function findingsWithId(start: string, context: Scanner, request = lastScan(context)): Promise<Finding[]> {
  const known = context.knownFindings?.find(({ id }) => id === start);
  if (known) return [known];
  const { history } = await readLogs(request, context);
  return withFindings(history, request, context, (found) => found.withId(start.toLowerCase()));
}

export function isFindingId(word: string): boolean {
  return /^[\da-f]{8}$/i.test(word);
}

/** The finding that has this id, in the last scan's logs or else in the usual folders. */
export async function findingWithId(id: string, context: Scanner): Promise<Finding | undefined> {
  if (!isFindingId(id)) return undefined;
  const last = lastScan(context);
  const [inLastScan] = await findingsWithId(id, context, last).catch(noneIfNotFound);
  const wasDefaultScan = last.paths.length === 0 && !last.since && !last.project;
  if (inLastScan || wasDefaultScan) return inLastScan;
  const [inUsualFolders] = await findingsWithId(id, context, { paths: [] });
  return inUsualFolders;
}

/** The finding whose id is or starts with `id`. A vent's id looks the same, so the store is asked before any log is read. */
export async function findingUnlessStored(id: string, context: Scanner): Promise<Finding | undefined> {
  const isStored = await context.db.read(
    (ledger) => completeKey(ledger, id) !== undefined || ledger.vents.some(({ fields }) => fields.id.startsWith(id)),
  );
  if (isStored) return undefined;
  const isStartOfId = /^[\da-f]{4,7}$/i.test(id);
  if (!isStartOfId) return findingWithId(id, context);
  const [finding, another] = await findingsWithId(id, context);
  return another ? undefined : finding;
}

/** Applies the filters that a scan does not. A finding is a tool failure, with no package and no tags. */
export function findingPasses(
  finding: Finding,
  { category = "tool_failure", tool, packageName, tags = [] }: Filters,
): boolean {
  return category === "tool_failure" && (!tool || tool === facet(finding.tool)) && !packageName && tags.length === 0;
}

/** Brings the verdicts on fixes up to date with the logs. With no fix that has a signature, no log is read. */
export async function refreshVerdicts(context: Scanner): Promise<void> {
  // A caller that knows the findings is reading the logs itself.
  if (context.knownFindings) return;
  const { watchedFixes } = await import("../findings/evidence.ts");
  if ((await context.db.read(watchedFixes)).length === 0) return;
  await readLogs({ paths: await knownLogPaths(context) }, context);
}

/** The usual folders, and those of the last scan that are still there. */
export async function knownLogPaths(context: Scanner): Promise<string[]> {
  const { usualFolders } = await import("../findings/logs/log-files.ts");
  return [...lastScan(context).paths.filter((path) => existsSync(path)), ...usualFolders(context.env)];
}

/** Every reading of the logs also brings the verdicts up to date. */
async function readLogs(
  request: ScanRequest,
  context: Scanner,
  onSummaries?: LogSearch["onSummaries"],
): Promise<{ roots: string[]; summaries: Summaries; history: History }> {
  const { existingRoots, usualFolders } = await import("../findings/logs/log-files.ts");
  const { readSummaries } = await import("../findings/logs/summaries.ts");
  const { saveEvidence, watchedFixes } = await import("../findings/evidence.ts");
  const { db, env, signal, progress } = context;
  const { storeDir } = db.store.paths;
  const roots = existingRoots(request.paths.length > 0 ? request.paths : usualFolders(env));
  const onProgress = progress && ((done: ScanProgress) => progress(scanProgress(done)));
  const summaries = await readSummaries({ roots, storeDir, env, signal, onProgress, onSummaries }).catch((error) => {
    throw signal?.aborted ? new VentError("refused", "The scan was cancelled.") : error;
  });
  const history = await historyFrom(summaries.underRoots, request, context);
  const fixes = await db.read(watchedFixes);
  // A verdict rests on every log that is known, also those outside the folders of this scan.
  const needsOtherLogs = fixes.length > 0 && summaries.all.length !== summaries.underRoots.length;
  const fullHistory = needsOtherLogs ? await historyFrom(summaries.all, request, context) : history;
  await saveEvidence(fixes, fullHistory, storeDir);
  return { roots, summaries, history };
}

async function historyFrom(
  summaries: Readonly<Summaries["all"]>,
  { project = "" }: ScanRequest,
  context: Scanner,
): Promise<History> {
  const { historyOf } = await import("../findings/history.ts");
  const folders = isProjectPath(project) ? [userPath(project, context), context.cwd] : [context.cwd];
  return historyOf(summaries, folders);
}

async function withFindings<T>(
  history: History,
  { since, project }: ScanRequest,
  context: Scanner,
  use: (findings: Findings) => Promise<T>,
): Promise<T> {
  const { Findings } = await import("../findings/scan.ts");
  const isProject = project ? projectTest(project, (path) => userPath(path, context)) : undefined;
  const filter = { since: since ? sinceTime(since) : undefined, isProject };
  return context.db.read(async (ledger) => use(await Findings.in(history, ledger, filter, context.env)));
}

function lastScanFile(storeDir: string): CacheFile<ScanRequest> {
  return new CacheFile(storeDir, "last-scan.json");
}

/** The folder that was last scanned may have been deleted since. */
function noneIfNotFound(error: unknown): [] {
  if (error instanceof VentError && error.code === "not_found") return [];
  throw error;
}
