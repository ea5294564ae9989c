import fc from "fast-check";
import { expect, it } from "vitest";
import { proposeMerges } from "../../src/matching/regroup.ts";
import { babble } from "./project.ts";

const PNPM = ["pnpm is not installed in the sandbox", "The sandbox is missing pnpm", "pnpm: not found in the sandbox"];

const groupsOf = (summaries) =>
  summaries.map((each, group) => ({ group, notes: [each].flat().map((summary) => ({ summary })) }));
const pairs = (merges) => merges.map(({ source, target }) => [source, target]);
const between = (x, y, verdict) => (a, b) => (Math.min(a, b) === x && Math.max(a, b) === y ? verdict : "free");

it("merges wordings of one problem into the oldest, and says why", async () => {
  const { confident, doubtful } = await proposeMerges(groupsOf(["Lint is slow", ...PNPM]), () => "free");
  expect(pairs(confident)).toEqual([
    [2, 1],
    [3, 1],
  ]);
  expect(confident[0].terms).toContain("pnpm");
  expect(doubtful).toEqual([]);
});

it("lists a look-alike as doubtful", async () => {
  const merges = await proposeMerges(groupsOf(["Port 3000 is in use", "Port 8080 is in use"]), () => "free");
  expect(merges).toMatchObject({ confident: [], doubtful: [{ source: 1, target: 0 }] });
});

it("applies the rule to groups that would meet through a third", async () => {
  const never = await proposeMerges(groupsOf(PNPM), between(1, 2, "never"));
  expect(never).toMatchObject({ confident: [{ source: 1, target: 0 }], doubtful: [] });
  const doubted = await proposeMerges(groupsOf(PNPM), between(1, 2, "doubtful"));
  expect(doubted).toMatchObject({ confident: [{ source: 1, target: 0 }], doubtful: [{ source: 2, target: 0 }] });
});

it("doubts a group that matches by only one of its notes", async () => {
  const mixed = [PNPM[1], "Terraform state is locked", "Terraform lock was never released"];
  const merges = await proposeMerges(groupsOf([PNPM[0], mixed, []]), () => "free");
  expect(merges).toMatchObject({ confident: [], doubtful: [{ source: 1, target: 0 }] });
});

it("finds an old repeat among thousands, and lets other work run meanwhile", async () => {
  const summaries = babble(2000);
  let turns = 0;
  const timer = setInterval(() => turns++);
  const { confident } = await proposeMerges(groupsOf([...summaries, summaries[3]]), () => "free");
  clearInterval(timer);
  expect(pairs(confident)).toContainEqual([2000, 3]);
  expect(turns).toBeGreaterThan(0);
});

it("never brings together what the rule forbids, even if every doubtful merge is accepted", async () => {
  const summary = fc.constantFrom(...PNPM, "jq is not installed in the sandbox", "pnpm is slow in the sandbox");
  const verdicts = fc.array(fc.constantFrom("free", "free", "doubtful", "never"), { minLength: 64, maxLength: 64 });
  const property = fc.asyncProperty(fc.array(summary, { maxLength: 8 }), verdicts, async (summaries, table) => {
    const rule = (a, b) => table[Math.min(a, b) * 8 + Math.max(a, b)];
    const { confident, doubtful } = await proposeMerges(groupsOf(summaries), rule);
    const verdictsWithin = (merges) => {
      const targets = new Map(pairs(merges));
      expect(targets.size).toBe(merges.length);
      expect(merges.filter(({ source, target }) => target >= source)).toEqual([]);
      const root = (group) => (targets.has(group) ? root(targets.get(group)) : group);
      const all = [...summaries.keys()];
      return all.flatMap((a) => all.filter((b) => a < b && root(a) === root(b)).map((b) => rule(a, b)));
    };
    expect(verdictsWithin(confident).filter((verdict) => verdict !== "free")).toEqual([]);
    expect(verdictsWithin([...confident, ...doubtful])).not.toContain("never");
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
