// The scan that runs while the inbox is open.
import type { Reader } from "../actions/action.ts";
import { reportError } from "../actions/execute.ts";
import { knownLogPaths, rememberScan, scanLogs } from "../actions/findings.ts";
import type { Finding } from "../findings/finding.ts";

interface ScanFilters {
  /** Absolute. */
  paths?: string[];
  since?: string;
  project?: string;
}

const MAX_FINDINGS = 100;

export class LogScan {
  /** Costliest first. While the scan runs, those of the logs read so far. */
  findings: Finding[] = [];
  /** Set while the scan runs. */
  progress: string | undefined;
  failure: string | undefined;
  sessions = 0;
  /** Those past `MAX_FINDINGS` included. */
  findingCount = 0;
  unreadableFiles = 0;
  /** The keys of the groups that were made from findings while the inbox was open, by finding. */
  private readonly groupKeys = new Map<string, string>();
  private running = new AbortController();
  private readonly reader: Reader;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** Replaces any scan that still runs. `onUpdate` is called whenever there is more to show. */
  start(filters: ScanFilters, onUpdate: () => void): void {
    this.stop();
    this.running = new AbortController();
    const { signal } = this.running;
    const update = (change: Partial<LogScan>): void => {
      if (signal.aborted) return;
      Object.assign(this, change);
      onUpdate();
    };
    Object.assign(this, { findings: [], progress: "Scanning logs", failure: undefined, findingCount: 0 });
    this.read(filters, signal, update).catch((error) =>
      update({ failure: reportError(error).message.split("\n")[0], progress: undefined }),
    );
  }

  stop(): void {
    this.running.abort();
  }

  /** Notes that a finding now has a group, which a scan that began earlier does not know. */
  link({ id }: Finding, recurrenceKey: string): void {
    this.groupKeys.set(id, recurrenceKey);
    this.findings = this.linked(this.findings);
  }

  private linked(findings: readonly Finding[]): Finding[] {
    return findings.map((each) => ({ ...each, recurrenceKey: this.groupKeys.get(each.id) ?? each.recurrenceKey }));
  }

  private async read(
    { paths, since, project }: ScanFilters,
    signal: AbortSignal,
    update: (change: Partial<LogScan>) => void,
  ): Promise<void> {
    const progress = (status: string): void => {
      if (status !== this.progress) update({ progress: status });
    };
    const scanner = { ...this.reader, signal, progress };
    const request = { paths: paths ?? (await knownLogPaths(scanner)), since, project };
    const showPartial = (findings: Finding[]): void => update({ findings: this.linked(findings) });
    const { findings, findingCount, sessions, unreadableFiles } = await scanLogs(
      request,
      MAX_FINDINGS,
      scanner,
      showPartial,
    );
    if (paths) await rememberScan(request, scanner);
    update({ findings: this.linked(findings), sessions, findingCount, unreadableFiles, progress: undefined });
  }
}
