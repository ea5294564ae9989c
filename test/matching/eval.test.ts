import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readProjects } from "../../scripts/eval/dataset.ts";
import { oneByOne, regroupApply } from "../../scripts/eval/product.ts";
import { measure } from "../../scripts/eval/score.ts";
import { fixture, tempDir } from "../support/temp.ts";

const projects = readProjects(fixture("labelled-notes.jsonl"));

function evaluate(content) {
  const path = join(tempDir(), "notes.jsonl");
  writeFileSync(path, content);
  const root = join(import.meta.dirname, "../..");
  return spawnSync(process.execPath, ["--import", "tsx", "scripts/eval.ts", path], { cwd: root, encoding: "utf8" });
}

const named = (prefix) => projects.filter(([{ cluster }]) => cluster.startsWith(prefix));

it("groups the labelled notes well when they are recorded one by one", async () => {
  const quality = await measure(oneByOne, projects);
  expect(quality.precision).toBeGreaterThanOrEqual(0.97);
  expect(quality.recall).toBeGreaterThanOrEqual(0.65);
  expect(quality.reached).toBeGreaterThanOrEqual(0.95);
});

it("offers nothing for most first reports that have no look-alike", async () => {
  const others = projects.filter((notes) => !named("look-alike").includes(notes));
  expect((await measure(oneByOne, others)).leftAlone).toBeGreaterThanOrEqual(0.8);
});

it("groups them as well through regroup", async () => {
  const quality = await measure(regroupApply, projects);
  expect(quality.precision).toBeGreaterThanOrEqual(0.97);
  expect(quality.recall).toBeGreaterThanOrEqual(0.65);
});

it.each(["数据库", "データベース", "ฐานข้อมูล", "Миграция", "البيانات", "डेटाबेस"])(
  "makes joins, and no wrong one, in the language of %s",
  async (word) => {
    const quality = await measure(oneByOne, [
      projects.find((notes) => notes.some((note) => note.summary.includes(word))),
    ]);
    expect(quality.precision).toBe(1);
    expect(quality.recall).toBeGreaterThanOrEqual(0.5);
  },
);

it("scores pairs of notes", async () => {
  const notes = [..."aaabc"].map((cluster) => ({ summary: "", evidence: "", cluster }));
  const placements = [{ group: 1, offered: [] }, { group: 1 }, { group: 2 }, { group: 2 }, { group: 3 }];
  expect(await measure(() => placements, [notes])).toEqual({
    precision: 1 / 2,
    recall: 1 / 3,
    f1: 2 / 5,
    reached: 1 / 2,
    leftAlone: 2 / 3,
  });
});

it("prints a table for a file with a BOM, CRLF and blank lines", () => {
  const lines = ["pnpm is missing", "pnpm: not found"].map((summary) => JSON.stringify({ summary, cluster: 1 }));
  const { stdout } = evaluate(`\ufeff${lines.join("\r\n\r\n")}\r\n`);
  expect(stdout).toMatch(/^exact wording +- +0\.000/m);
  expect(stdout).toMatch(/^one by one +1\.000 +1\.000/m);
});

it("names the line of a note that has no label", () => {
  const { status, stderr } = evaluate('{"summary":"a","cluster":1}\n{"summary":"b"}\n');
  expect(status).toBe(1);
  expect(stderr).toContain('line 2: "summary" or "cluster" is missing');
});
