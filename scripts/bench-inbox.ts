// How soon the inbox shows findings from logs that were never scanned, and how fast keys answer meanwhile.
// Usage: npm run bench:inbox -- [--mb 1000] [--runs 3] [--logs <existing folder>]
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { generateLogs } from "./support/generated-logs.ts";
import { median } from "./support/median.ts";
import { CLI, mustRun } from "./support/run.ts";

const PAUSE_BETWEEN_KEYS_MS = 25;
/** These show what the terminal and the machine add, with no scan at work. */
const KEYS_AFTER = 50;

const { values: options } = parseArgs({
  options: {
    mb: { type: "string", default: "1000" },
    runs: { type: "string", default: "3" },
    logs: { type: "string" },
  },
});
const root = mkdtempSync(join(tmpdir(), "bench-inbox-"));
const logs = options.logs ?? join(root, "logs");

/** A home of its own, so that nothing is cached. */
function freshEnv(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, LANG: "C.UTF-8", HOME: mkdtempSync(join(root, "home-")) };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs the inbox under tmux in control mode, which passes on all that the program writes as it is written. */
async function watchInbox(): Promise<{ firstRows: number; during: number[]; after: number[] }> {
  const env = freshEnv();
  const server = ["-u", "-S", join(env.HOME as string, "tmux"), "-f", "/dev/null"];
  const tmux = spawn("tmux", [...server, "-C", "new-session", "cat"], { env, stdio: ["pipe", "pipe", "inherit"] });
  const send = (command: string): boolean => tmux.stdin.write(`${command}\n`);
  const screen = new EventEmitter();
  let header = "";
  createInterface(tmux.stdout).on("line", (line) => {
    header = /.*(Vent inbox.*?)(?:\\033\[\d+;\d+H|$)/.exec(line)?.[1] ?? header;
    screen.emit("drawn");
  });
  const answerTo = (command: string, isAnswered: () => boolean): Promise<number> =>
    timed(async () => {
      send(command);
      while (!isAnswered()) await once(screen, "drawn", { signal: AbortSignal.timeout(60_000) });
    });
  try {
    send("refresh-client -C 120x40");
    await once(screen, "drawn");
    const open = `new-window '${process.execPath}' '${CLI}' inbox '${logs}'`;
    const firstRows = await answerTo(open, () => /1 of \d+ open/.test(header));
    // Space changes how many rows are selected, which no progress does. It also moves down, and k goes back.
    const selected = (): string | undefined => /(\d+) selected/.exec(header)?.[1];
    const pressWhile = async (goesOn: (count: number) => boolean): Promise<number[]> => {
      const times: number[] = [];
      while (goesOn(times.length)) {
        const before = selected();
        times.push(await answerTo("send-keys Space", () => selected() !== before));
        send("send-keys k");
        await sleep(PAUSE_BETWEEN_KEYS_MS);
      }
      return times;
    };
    const during = await pressWhile(() => header.includes("Scanning"));
    return { firstRows, during, after: await pressWhile((count) => count < KEYS_AFTER) };
  } finally {
    send("kill-server");
    await once(tmux, "close");
  }
}

try {
  if (!options.logs) generateLogs(logs, Number(options.mb) * 1e6);
  const scans: number[] = [];
  const opens: Awaited<ReturnType<typeof watchInbox>>[] = [];
  for (let round = 0; round < Number(options.runs); round++) {
    scans.push(await timed(() => mustRun(process.execPath, [CLI, "scan", logs], { env: freshEnv() })));
    opens.push(await watchInbox());
  }
  const [scan, firstRows] = [median(scans), median(opens.map((each) => each.firstRows))];
  console.log(`first scan  ${scan.toFixed(0)} ms`);
  console.log(`first rows  ${firstRows.toFixed(0)} ms, ${(firstRows / scan).toFixed(3)} of a first scan`);
  for (const when of ["during", "after"] as const) {
    const keys = opens.flatMap((each) => each[when]).sort((a, b) => a - b);
    const ms = (share: number): string => `${keys[Math.floor((keys.length - 1) * share)]?.toFixed(1)} ms`;
    console.log(`${keys.length} keys ${when} the scan: median ${ms(0.5)}, 95% ${ms(0.95)}, worst ${ms(1)}`);
  }
} finally {
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
