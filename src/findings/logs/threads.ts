// Summarises many logs on this thread and a second one, which take their files from one queue.
import { once } from "node:events";
import { dirname, extname, join } from "node:path";
import { yieldIfDue } from "../../support/event-loop.ts";
import { chunkBuffer } from "./log-bytes.ts";
import type { LogFile } from "./log-files.ts";
import { type LogSummary, summarise } from "./summarise.ts";

export interface ScanProgress {
  files: number;
  totalFiles: number;
  bytes: number;
  totalBytes: number;
}

export interface ScanWatcher {
  /** Once aborted, the reading rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(done: ScanProgress): void;
}

export interface LogJob {
  file: LogFile;
  /** Its summary as it last stood. */
  earlier: LogSummary | undefined;
}

type Answer = [job: LogJob, summary: LogSummary];

/** For less than this, a second thread starts too late to help. A third would take a scan past 200 MB of memory. */
const TWO_THREADS_FROM_BYTES = 256 << 20;
/** The second thread is given this much at a time, so that it does not run dry while this one is busy. */
const QUEUED_BYTES = 16 << 20;
/** Beside this file, both in the source and in the bundle. */
const THREAD_MAIN = join(dirname(import.meta.filename), `thread-main${extname(import.meta.filename)}`);

/** Yields each summary when it is ready, roughly in the order of `jobs`. */
export async function* summariseAll(
  jobs: readonly LogJob[],
  watcher: ScanWatcher,
): AsyncGenerator<{ summary: LogSummary; bytesRead: number }> {
  const done = { files: 0, totalFiles: jobs.length, bytes: 0, totalBytes: bytesOf(jobs) };
  const queue = jobs.toReversed();
  const answers: Answer[] = [];
  let thread: Thread | undefined;
  const buffer = chunkBuffer();
  try {
    while (done.files < jobs.length) {
      const job = queue.pop();
      const pause = (bytesRead: number): Promise<void> => {
        if (job && bytesRead < job.file.size) watcher.onProgress?.({ ...done, bytes: done.bytes + bytesRead });
        return pauseScan(watcher);
      };
      if (job) answers.push([job, await summarise(job.file, job.earlier, { buffer, pause })]);
      else if (answers.length === 0) await thread?.nextAnswer(watcher.signal);
      for (const [{ file }, summary] of answers.splice(0)) {
        done.files++;
        done.bytes += file.size;
        watcher.onProgress?.({ ...done });
        yield { summary, bytesRead: done.bytes };
      }
      // Starting it only now keeps it from delaying the first findings.
      if (!thread && done.totalBytes - done.bytes >= TWO_THREADS_FROM_BYTES) thread = await startThread(queue, answers);
      await pauseScan(watcher);
    }
  } finally {
    await thread?.stop();
  }
}

export async function pauseScan({ signal }: ScanWatcher): Promise<void> {
  await yieldIfDue();
  signal?.throwIfAborted();
}

interface Thread {
  nextAnswer(signal: AbortSignal | undefined): Promise<unknown>;
  stop(): Promise<unknown>;
}

/** The thread takes jobs from the end of `queue`, and adds to `answers`. */
async function startThread(queue: LogJob[], answers: Answer[]): Promise<Thread> {
  const { Worker } = await import("node:worker_threads");
  const worker = new Worker(THREAD_MAIN, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 8 } });
  const sent: LogJob[] = [];
  let failure: unknown;
  const refill = (): void => {
    while (queue.length > 0 && bytesOf(sent) < QUEUED_BYTES) {
      sent.push(queue.pop() as LogJob);
      worker.postMessage(sent.at(-1));
    }
  };
  // It gets nothing until it is up, so that the newest logs do not wait for it.
  worker.once("online", refill);
  worker.on("message", (summary: LogSummary) => {
    answers.push([sent.shift() as LogJob, summary]);
    refill();
  });
  worker.on("error", (error) => {
    failure = error;
  });
  return {
    nextAnswer: (signal) => (failure ? Promise.reject(failure) : once(worker, "message", { signal })),
    stop: () => worker.terminate(),
  };
}

function bytesOf(jobs: readonly LogJob[]): number {
  return jobs.reduce((sum, { file }) => sum + file.size, 0);
}
