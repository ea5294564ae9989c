import { appendFileSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generateLogs } from "../../scripts/support/generated-logs.ts";
import { claudeLog, codexLog, jsonl, piLog } from "../../scripts/support/logs.ts";
import { testStore } from "../support/store.ts";
import { tempDir } from "../support/temp.ts";
import { folder, missing, scan, sessions, times } from "./support.ts";

const STEPS = [
  missing("pnpm"),
  missing("jq"),
  { command: "npm test", output: "ok" },
  { command: "npm test", output: "1 failed", exit: 1 },
  { command: "ls docs/a.md | head", output: "ls: docs/a.md: No such file or directory" },
  { command: "git status", output: "clean" },
];
/** Large enough for a scan to go on from where the last one stopped. */
const BULK = times(50, { command: "cat big.txt", output: "word ".repeat(20_000) });

const comparable = ({ shown, storePath, findings, ...rest }) => ({
  ...rest,
  findings: findings.map(({ cost, ...each }) => each),
});

test("a scan from the cache equals a scan from nothing, while logs grow, fork and are rewritten", async () => {
  const steps = fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 12 });
  const change = fc.record({
    kind: fc.constantFrom("grow", "grow", "grow", "fork", "rewrite"),
    file: fc.nat(1),
    share: fc.integer({ min: 1, max: 100 }),
    steps,
  });
  const story = fc.record({
    log: fc.constantFrom(piLog, claudeLog, codexLog),
    isLarge: fc.integer({ min: 0, max: 3 }).map((roll) => roll === 3),
    start: steps,
    changes: fc.array(change, { minLength: 2, maxLength: 5 }),
  });
  const property = fc.asyncProperty(story, async ({ log, isLarge, start, changes }) => {
    const logs = tempDir();
    const store = testStore();
    const bulk = isLarge ? BULK : [];
    const whole = (index, first) =>
      jsonl(log({ id: `s${index}`, steps: [...first, ...bulk, ...changes.flatMap((each) => each.steps)] }));
    const texts = [whole(0, start), whole(1, start)];
    const lengths = texts.map((text) => text.lastIndexOf("word ") + 1);
    for (const [turn, { kind, file, share, steps }] of changes.entries()) {
      const path = join(logs, kind === "fork" ? `fork${turn}.jsonl` : `${file}.jsonl`);
      if (kind === "rewrite") texts[file] = whole(file, steps);
      // A log that is being written may end in the middle of a line.
      lengths[file] += Math.ceil(((texts[file].length - lengths[file]) * share) / 100);
      writeFileSync(path, texts[file].slice(0, lengths[file]));
      utimesSync(path, turn + 1, turn + 1);
      const line = `scan ${logs} 50`;
      expect(comparable(await store.say(line))).toEqual(comparable(await testStore().say(line)));
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 30 });
}, 120_000);

test("logs read on two threads give what they give on one", async () => {
  const logs = tempDir();
  const piecemeal = testStore();
  for (const seed of [1, 2]) {
    generateLogs(join(logs, `${seed}`), 140e6, seed);
    await piecemeal.say(`scan ${join(logs, `${seed}`)}`);
  }
  const atOnce = comparable(await testStore().say(`scan ${logs} 50`));
  expect(atOnce.findings).toHaveLength(50);
  expect(atOnce).toEqual(comparable(await piecemeal.say(`scan ${logs} 50`)));
}, 120_000);

test("a second scan reads only the logs that changed", async () => {
  const store = testStore();
  const logs = folder(sessions(times(5, [missing("pnpm")])));
  const progress = [];
  await store.say(`scan ${logs}`);
  appendFileSync(join(logs, "s0.jsonl"), jsonl(claudeLog({ id: "later", steps: [missing("jq")] })));
  const { failures } = await store.say(`scan ${logs}`, { progress: (text) => progress.push(text) });
  expect(failures).toBe(6);
  expect(progress.at(-1)).toBe("Scanning logs: 100% of 1 file");
});

test("counts outlive the logs that an agent deleted", async () => {
  const store = testStore();
  const logs = folder(sessions(times(3, [missing("pnpm")])));
  await store.say(`scan ${logs}`);
  rmSync(join(logs, "s0.jsonl"));
  expect((await store.say(`scan ${logs}`)).findings).toMatchObject([{ sessions: 3 }]);
});

test("the cache holds no secret, and a damaged one is made anew", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const steps = [
    { command: `up ${token}`, output: `error: ${token} is refused`, exit: 1 },
    { command: `up ${token} -v` },
  ];
  const files = sessions(times(2, steps), { cwd: `/srv/${token}`, name: token });
  const store = testStore();
  const line = `scan ${folder(files)}`;
  await store.say(line);
  const cache = store.path("vent-cache/logs.jsonl");
  expect(readFileSync(cache, "utf8")).toMatch(/is refused/);
  expect(readFileSync(cache, "utf8")).not.toContain("a1B2c3");

  writeFileSync(cache, `{"id":1}\n[]\n${readFileSync(cache, "utf8").slice(0, 200)}`);
  expect((await store.say(line)).findings).toEqual((await scan(files)).findings);
});
