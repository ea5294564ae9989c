// What a first and a later sync take in a large team. See docs/sync.md.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { record } from "../src/actions/record/record.ts";
import { GitRemote } from "../src/exchange/sync/git-remote.ts";
import { outgoing } from "../src/exchange/sync/outgoing.ts";
import { readSyncSettings, type SyncRemote } from "../src/store/sync-settings.ts";
import { Corpus } from "./bench/corpus.ts";
import { timed } from "./bench/interfaces.ts";
import { median } from "./support/median.ts";
import { Person } from "./support/person.ts";
import { CLI, mustRun } from "./support/run.ts";

const MACHINES = 100;
const VENTS_EACH = 1000;
const NEW_VENTS = 10;
const ROUNDS = 3;

const home = realpathSync(mkdtempSync(join(tmpdir(), "vent-bench-")));
const cwd = join(home, "shop");
const env = { PATH: process.env.PATH, HOME: home };
const corpus = new Corpus(1);
const storeOf = (index: number): string => join(home, `store-${index}`);
const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

/** Runs the CLI in a new process, and resolves to the milliseconds that it took and to its result. */
function cli(storeDir: string, ...words: string[]): Promise<[number, { received: { vents: number } }]> {
  const options = { cwd, env: { ...env, PI_AGENT_VENT_DIR: storeDir } };
  return timed(async () => JSON.parse(await mustRun(process.execPath, [CLI, ...words, "--json"], options)));
}

async function benchSync(): Promise<void> {
  const url = join(home, "team.git");
  await mustRun("git", ["init", "--quiet", "--bare", url]);
  for (let index = 0; index < MACHINES; index++) {
    corpus.writeStore(storeOf(index), { vents: VENTS_EACH, groups: "distinct", projects: 1 }, cwd);
  }
  await cli(storeOf(0), "sync", "add", url);
  const git = new GitRemote(readSyncSettings(storeOf(0)).remotes[0] as SyncRemote, {
    storeDir: storeOf(0),
    env,
    mayPrompt: false,
  });
  const tips = new Map<number, string>();
  // The other machines only send: a whole sync on each would take a hundred times as long.
  const send = async (index: number): Promise<void> => {
    const member = { project: cwd, machine: String(index).padStart(12, "0"), author: `Person ${index}`, home };
    const { text } = await new Person(storeOf(index)).db.read((ledger) => outgoing(ledger, member));
    tips.set(index, await git.write(member.machine, text, tips.get(index)));
  };
  const recordOn = (index: number): Promise<unknown> =>
    new Person(storeOf(index)).call(record, { summary: corpus.sentence() }, cwd);
  const syncBringing = async (vents: number): Promise<number> => {
    const [ms, { received }] = await cli(storeOf(0), "sync");
    if (received.vents !== vents) throw new Error(`A sync brought ${received.vents} vents, not ${vents}.`);
    return ms;
  };

  for (let index = 1; index < MACHINES; index++) await send(index);
  const first = await syncBringing((MACHINES - 1) * VENTS_EACH);
  const size = statSync(join(storeOf(0), "vents.jsonl")).size / 2 ** 20;
  console.log(
    `First sync of ${MACHINES} machines with ${VENTS_EACH} vents each: ${seconds(first)}, ${size.toFixed(0)} MiB`,
  );
  for (const alsoSends of [false, true]) {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (let index = 1; index <= NEW_VENTS; index++) await recordOn(index).then(() => send(index));
      if (alsoSends) await cli(storeOf(0), "record", corpus.sentence());
      times.push(await syncBringing(NEW_VENTS));
    }
    const what = `${NEW_VENTS} new vents from as many machines${alsoSends ? ", and one to match and send" : ""}`;
    console.log(`${what}: ${seconds(median(times))}, ${(median(times) / first).toFixed(2)} of the first`);
  }
}

mkdirSync(cwd);
try {
  await benchSync();
} finally {
  rmSync(home, { recursive: true, force: true });
}
