// Writers beside loops of archive, restore and erase, then rounds of kill -9, with locks made stale under living holders.
// Usage: stress [--writers 16] [--vents 200] [--rounds 200] [--seed 1]
import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { list } from "../src/actions/look/vents.ts";
import { restore } from "../src/actions/maintain/retention.ts";
import { record } from "../src/actions/record/record.ts";
import { backupFiles, readBackup, restoreToken, withoutKeyInName } from "../src/store/backup.ts";
import { Person } from "./support/person.ts";
import { seededRandom } from "./support/random.ts";

const option = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
const { values } = parseArgs({
  options: { writers: option(16), vents: option(200), rounds: option(200), seed: option(1) },
});
const random = seededRandom(Number(values.seed));
const folder = mkdtempSync(join(tmpdir(), "vent-stress-"));
const workerPath = join(folder, "worker.mjs");
const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});
const FOREVER = 1e9;
const ROUNDS_PER_STORE = 20;

/** One store, the processes at work on it, and what was acknowledged to them. */
class Trial {
  readonly storeDir = mkdtempSync(join(folder, "store-"));
  readonly told = new Map<string, string[]>();

  start(
    job: "write" | "archive" | "erase",
    count: number,
  ): { ready: Promise<unknown>; ended: Promise<void>; kill(): void } {
    const child = spawn(process.execPath, [workerPath, job, this.storeDir, `${count}`], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    running.add(child.on("close", () => running.delete(child)));
    const lines = createInterface({ input: child.stdout }).on("line", (line) => {
      const [what = "", ...rest] = line.split(" ");
      this.heard(what).push(rest.join(" "));
    });
    const ended = once(child, "close").then(([code]) => assert(!code, `A ${job} process failed.`));
    return { ready: once(lines, "line"), ended, kill: () => child.kill("SIGKILL") };
  }

  heard(what: string): string[] {
    if (!this.told.has(what)) this.told.set(what, []);
    return this.told.get(what) as string[];
  }

  /** Every waiter then takes the lock for a dead holder's, and they race for it. */
  ageLock(): void {
    try {
      utimesSync(join(this.storeDir, "vents.jsonl.lock"), 0, 0);
    } catch {
      // Nobody holds it just now.
    }
  }

  /** Only an archive that was never restored is restored here: an older backup could hide a loss. */
  async verify(): Promise<void> {
    this.ageLock();
    const person = new Person(this.storeDir);
    const { logs, paths } = person.db.store;
    await person.call(list, {});
    // An erasure takes the key out of a backup's name, so backups are known by the rest of it.
    const receipts = logs.retentionEvents.contents.entries.flatMap((event) =>
      "action" in event && event.action === "archive" && event.backupPath ? withoutKeyInName(event.backupPath) : [],
    );
    const restored = this.heard("restored");
    for (const backupPath of backupFiles(paths.backupDir)) {
      const name = withoutKeyInName(backupPath);
      if (restored.includes(name) || !receipts.includes(name)) continue;
      const confirmationToken = restoreToken(await readBackup(backupPath));
      await person.call(restore, { backupPath, confirmationToken, mode: "merge" });
      restored.push(name);
    }
    assertNone(
      receipts.filter((name) => !restored.includes(name)),
      "A receipt has no backup",
    );
    const summaries = await person.db.read(({ vents }) => vents.map(({ summary }) => summary));
    assert.equal(new Set(summaries).size, summaries.length, "A vent is counted twice.");
    const isLost = (id: string): boolean => !logs.vents.contents.has(id);
    assertNone(this.heard("vent").filter(isLost), "Acknowledged vents are lost");

    // An erasure that was killed has either not begun, or been finished by the call above.
    const erased = person.db.store.erasedIds();
    assertNone(
      this.heard("erased").filter((id) => !erased.has(id)),
      "Acknowledged erasures are forgotten",
    );
    const files = readdirSync(this.storeDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => ({ name, text: name + readFileSync(join(parentPath, name), "utf8") }));
    for (const [id = "", secret = ""] of this.heard("doomed").map((line) => line.split(" "))) {
      if (!erased.has(id)) assert(!isLost(id), "A vent was lost before its erasure began.");
      else {
        const holders = files.filter(({ text }) => text.includes(secret)).map(({ name }) => name);
        assertNone(holders, `The erased word ${secret} is still in`);
        if (!this.heard("erased").includes(id) && !this.heard("cut short").includes(id))
          this.heard("cut short").push(id);
      }
    }
  }
}

function assertNone(found: string[], fault: string): void {
  assert(found.length === 0, `${fault}: ${found.join(", ")}`);
}

function report(title: string, trials: Trial[]): void {
  const total = (what: string): number => trials.reduce((sum, trial) => sum + trial.heard(what).length, 0);
  const archives = `${total("restored")} archives restored, ${total("refused")} called off`;
  const erasures = `${total("erased")} erasures acknowledged and ${total("cut short")} cut short, no text left`;
  console.log(`${title}: ${total("vent")} vents acknowledged, none lost or counted twice; ${archives}; ${erasures}.`);
}

async function crowd(): Promise<void> {
  const trial = new Trial();
  const rewriters = [trial.start("archive", FOREVER), trial.start("erase", FOREVER)];
  const ageing = setInterval(() => trial.ageLock(), 100);
  await Promise.all(
    Array.from({ length: Number(values.writers) }, () => trial.start("write", Number(values.vents)).ended),
  );
  clearInterval(ageing);
  for (const { kill } of rewriters) kill();
  await Promise.all(rewriters.map(({ ended }) => ended));
  await trial.verify();
  assert.equal(trial.heard("vent").length, Number(values.writers) * Number(values.vents));
  report(`${values.writers} writers`, [trial]);
}

async function kills(): Promise<void> {
  const trials: Trial[] = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    if (round % ROUNDS_PER_STORE === 0) trials.push(new Trial());
    const trial = trials.at(-1) as Trial;
    const workers = (["write", "write", "archive", "archive", "erase"] as const).map((job) =>
      trial.start(job, FOREVER),
    );
    await Promise.all(workers.map(({ ready }) => ready));
    for (const worker of workers.sort(() => random() - 0.5)) {
      for (let moments = 1 + random() * 4; moments > 0; moments--) {
        await sleep(random() * 25);
        if (random() < 0.4) trial.ageLock();
      }
      worker.kill();
    }
    await Promise.all(workers.map(({ ended }) => ended));
    await trial.verify();
  }
  report(`${values.rounds} rounds of kill -9`, trials);
}

async function deadHolder(): Promise<void> {
  const { storeDir } = new Trial();
  const lock = join(storeDir, "vents.jsonl.lock");
  mkdirSync(lock);
  // The worst case: a new lock is dated up to a second ahead.
  utimesSync(lock, Date.now() / 1000 + 1, Date.now() / 1000 + 1);
  const start = Date.now();
  await new Person(storeDir).call(record, { summary: "Written after a holder died" });
  console.log(`A dead holder delayed the next writer by ${((Date.now() - start) / 1000).toFixed(1)} s.`);
}

buildSync({
  entryPoints: [join(import.meta.dirname, "stress/worker.ts")],
  outfile: workerPath,
  bundle: true,
  platform: "node",
  format: "esm",
  banner: {
    js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
  },
});
await crowd();
await kills();
await deadHolder();
