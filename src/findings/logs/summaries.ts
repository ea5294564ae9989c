// The summaries of all logs under some folders: from the cache where it is up to date, and else from the files.
import { keepingEnvironment } from "../../membrane/secrets/environment.ts";
import { optionalPath } from "../../model/vent-record.ts";
import { CacheFile } from "../../store/cache.ts";
import { findLogs, type SkippedFile } from "./log-files.ts";
import { type LogSummary, stampOf } from "./summarise.ts";
import { pauseScan, type ScanWatcher, summariseAll } from "./threads.ts";

export interface LogSearch extends ScanWatcher {
  /** Real paths of files or folders. */
  roots: readonly string[];
  storeDir: string;
  env: NodeJS.ProcessEnv;
  /** Called after each log that had to be read, newest first, with all that is known so far. */
  onSummaries?(summaries: readonly LogSummary[]): Promise<void>;
}

export interface Summaries {
  /** Those of deleted logs included. */
  underRoots: LogSummary[];
  /** Also those that scans of other folders left in the cache. */
  all: LogSummary[];
  skipped: SkippedFile[];
}

/** Summaries are saved in batches, so that a scan that is killed has not worked in vain. */
const SAVED_EVERY_BYTES = 128 << 20;

/** What was read before an abort is kept. */
export async function readSummaries(search: LogSearch): Promise<Summaries> {
  const cache = new CacheFile<LogSummary>(search.storeDir, "logs.jsonl");
  const known = new Map<string, LogSummary>();
  let lineCount = 0;
  await cache.visit((summary) => {
    if (isSummary(summary)) known.set(summary.id, summary);
    lineCount++;
  });
  const { files, skipped } = await findLogs(search.roots, search.env, () => pauseScan(search));
  const changed = files
    .filter((file) => known.get(file.id)?.stamp !== stampOf(file))
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .map((file) => ({ file, earlier: known.get(file.id) }));
  const present = new Set(files.map(({ id }) => id));
  const prefixes = search.roots.map((root) => `${optionalPath(root)}/`.replaceAll("\\", "/"));
  const isUnderRoots = ({ id, path, skipped }: LogSummary): boolean =>
    present.has(id) || (!skipped && prefixes.some((prefix) => `${path}/`.replaceAll("\\", "/").startsWith(prefix)));

  let unsaved: LogSummary[] = [];
  let bytesAtLastSave = 0;
  try {
    await keepingEnvironment(async () => {
      const soFar = search.onSummaries ? [...known.values()].filter(isUnderRoots) : [];
      for await (const { summary, bytesRead } of summariseAll(changed, search)) {
        if (!known.has(summary.id)) soFar.push(summary);
        known.set(summary.id, summary);
        unsaved.push(summary);
        lineCount++;
        await search.onSummaries?.(soFar);
        if (bytesRead - bytesAtLastSave < SAVED_EVERY_BYTES) continue;
        await cache.append(unsaved);
        unsaved = [];
        bytesAtLastSave = bytesRead;
      }
    });
  } finally {
    const isMostlyOutdated = lineCount > 2 * known.size;
    if (isMostlyOutdated) await cache.replace([...known.values()]);
    else if (unsaved.length > 0) await cache.append(unsaved);
  }
  // Pi and Codex name logs by time, so this order has a session before its forks.
  const all = [...known.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  return { underRoots: all.filter(isUnderRoots), all, skipped };
}

function isSummary({ id, path, paths, failures }: LogSummary): boolean {
  return typeof id === "string" && typeof path === "string" && Array.isArray(paths) && Array.isArray(failures);
}
