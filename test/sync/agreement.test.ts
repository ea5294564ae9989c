// Three machines record, decide, erase and sync in a seeded order, and some syncs are killed part-way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { seededRandom } from "../../scripts/support/random.ts";
import { CLI } from "../../scripts/support/run.ts";
import { VentError } from "../../src/support/errors.ts";
import { bareRepository, branchText, everyObject, syncAll, team } from "../support/team.ts";

const STEPS = 70;
const SEEDS = Number(process.env.SYNC_SEEDS ?? 2);
const SUMMARIES = [
  "pnpm is not installed in the sandbox",
  "The sandbox has no pnpm installed",
  "The proxy drops large uploads of images",
  "Large uploads of images are dropped by the proxy",
  "Lint is slow on save",
  "The seed script fills a table that was renamed",
  "Storybook needs a flag that the docs leave out",
];

/** Runs the real CLI, which dies as it starts its nth git command or flushes a file for the nth time. */
async function killedSync(machine, n) {
  const env = { PATH: process.env.PATH, HOME: machine.home, PI_AGENT_VENT_DIR: machine.dir, KILL_AT: n };
  const preload = pathToFileURL(join(import.meta.dirname, "kill-at.mjs"));
  const child = spawn(process.execPath, ["--import", preload, CLI, "sync"], { cwd: machine.cwd, env, stdio: "ignore" });
  const [code, signal] = await once(child, "exit");
  expect(signal ?? code).toBeOneOf(["SIGKILL", 0]);
  // A dead process's lock would hold the next step up for seconds.
  rmSync(machine.path("vents.jsonl.lock"), { recursive: true, force: true });
  return signal !== null;
}

async function overGitDaemon(path) {
  const options = ["daemon", "--inetd", "--export-all", "--enable=receive-pack", `--base-path=${dirname(path)}`];
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    spawn("git", [...options, "--log-destination=none"], { stdio: [socket, socket, "ignore"] });
    socket.destroy();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return `git://127.0.0.1:${server.address().port}/${basename(path)}`;
}

const onDisk = Array.from({ length: SEEDS }, (_, seed) => ["a bare repository", seed + 1, (path) => path]);

test.each([...onDisk, ["git daemon", 0, overGitDaemon]])(
  "three machines agree through %s (seed %i)",
  async (_, seed, urlOf) => {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const path = bareRepository();
    const { url, ...byName } = await team(await urlOf(path));
    const machines = Object.values(byName);
    /** The evidence of each vent that should be everywhere, and of each that should be nowhere. */
    const [kept, erased] = [new Map(), []];
    const recorded = [];
    let kills = 0;

    for (let step = 0; step < STEPS; step++) {
      const here = pick(machines);
      const groups = await here.groups();
      const [group, other] = [pick(groups), pick(groups)];
      // In the order of recording, since ids are random.
      const id = pick(recorded.filter((each) => group?.ids.includes(each)));
      const record = async () => {
        const evidence = `mark${step}x`;
        const { id } = await here.record(`${pick(SUMMARIES)} evidence=${evidence} severity=${pick(["low", "high"])}`);
        kept.set(id, evidence);
        recorded.push(id);
      };
      const anyTime = [
        ...Array(4).fill(record),
        ...Array(5).fill(here.sync),
        () => here.inBank(`record The bankword vault number ${step} is locked key=bug:bankword-${step % 3}`),
        ...Array(2).fill(async () => {
          if (await killedSync(here, 1 + Math.floor(random() * 14))) kills++;
        }),
      ];
      const onGroups = [
        ...["ack", "dismiss", "resolve"].map((verb) => () => here.say(`${verb} ${group.key}`)),
        () => here.say(`review undo ${group.key}`),
        () => here.say(`title ${group.key} Title ${step}`),
        () => here.say(`curate merge ${group.key} ${other.key}`),
        () => here.say(`curate rename ${group.key} bug:name-${step}`),
        () => here.say(`curate remove ${pick(here.lines()).recurrenceKey}`),
        () =>
          here.say(
            `amend ${id} ${pick(["severity=critical", `key=${other.key}`, `summary="${pick(SUMMARIES)} now"`])}`,
          ),
        () => here.say(`retract ${id}`).then(() => kept.delete(id)),
        async () => {
          await here.say(`erase ${id} apply`);
          if (kept.has(id)) erased.push(kept.get(id));
          kept.delete(id);
        },
      ];
      await pick(group ? [...anyTime, ...onGroups] : anyTime)().catch((error) => {
        // Such as an undo with nothing to take back.
        if (!(error instanceof VentError && ["refused", "usage", "not_found"].includes(error.code))) throw error;
      });
    }
    await syncAll(...machines);
    await syncAll(...machines);

    const [first, ...rest] = await Promise.all(machines.map((each) => each.groups()));
    expect(rest).toEqual([first, first]);
    expect(first.flatMap(({ ids }) => ids).sort()).toEqual([...kept.keys()].sort());
    expect(everyObject(path)).not.toContain("bank");
    const logs = machines.flatMap(({ dir, text }) =>
      readdirSync(dir).flatMap((name) => (/jsonl$/.test(name) ? text(name) : [])),
    );
    expect(erased.filter((mark) => [branchText(path), ...logs].some((text) => text.includes(mark)))).toEqual([]);
    for (const each of machines) expect(new Set(each.lines().map(({ id }) => id)).size).toBe(each.lines().length);
    expect(kills).toBeGreaterThan(0);
  },
  240_000,
);
