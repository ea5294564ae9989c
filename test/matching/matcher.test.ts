import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readProjects } from "../../scripts/eval/dataset.ts";
import { isSure, LOWEST_SCORE, Matcher } from "../../src/matching/matcher.ts";
import { fixture } from "../support/temp.ts";
import { babble, project } from "./project.ts";

function best(matcher, note, except) {
  const [match] = matcher.match(typeof note === "string" ? { summary: note } : note, except);
  return match && { ...match, confident: isSure(match) };
}

describe("a match", () => {
  it("names the shared words as the query spells them", () => {
    const { matcher } = project(["prisma migration locks the orders table"]);
    expect(best(matcher, "Orders table is locked during Prisma migrations").terms.sort()).toEqual([
      "Orders",
      "Prisma",
      "locked",
      "table",
    ]);
  });

  it("shows a stretch of Chinese as one term", () => {
    const { matcher } = project(["数据库迁移脚本执行超时"]);
    expect(best(matcher, "今天数据库迁移脚本又失败").terms).toEqual(["数据库迁移脚本"]);
  });

  it("offers nothing for an unrelated note", () => {
    const { matcher } = project(["The build fails because pnpm is missing", "Login test is flaky on CI"]);
    expect(matcher.match({ summary: "Uploading a release fails with an expired certificate" })).toEqual([]);
  });

  it("finds a note that shares only its topic when asked for weak matches, and not otherwise", () => {
    const { matcher, started } = project(["Docker daemon is not running"]);
    const note = { summary: "Docker build is slow" };
    expect(matcher.match(note)).toEqual([]);
    expect(matcher.match(note, undefined, LOWEST_SCORE)).toMatchObject([{ group: started[0], certainty: "possible" }]);
  });

  it("draws on the evidence when the summary says little", () => {
    const { matcher, add } = project(["Lint fails"]);
    const group = add({ summary: "Setup broke", evidence: "node-gyp rebuild needs python3 and a C++ toolchain" });
    const note = { summary: "Install fails", evidence: "node-gyp rebuild could not find python3 or a toolchain" };
    expect(best(matcher, note).group).toBe(group);
  });

  it("leaves out the excepted group, and notes that have none", () => {
    const { matcher, groups, started } = project(Array(3).fill("Vitest hangs in watch mode"));
    groups.delete(started[1][0]);
    const found = matcher.match(started[2][0], started[2]);
    expect(found).toHaveLength(1);
    expect(found[0].group).toBe(started[0]);
  });

  it("follows a note that was moved to another group", () => {
    const { matcher, groups, started } = project(["Vitest hangs in watch mode", "The runner never exits"]);
    started[1].push(started[0][0]);
    groups.set(started[0][0], started[1]);
    expect(best(matcher, "vitest hangs in watch mode").group).toBe(started[1]);
  });
});

describe("failure signatures", () => {
  const matchWith = (summary, ours, theirs) => {
    const { matcher, add } = project();
    add({ summary: "Prisma client is stale after a schema change", signatures: theirs });
    return best(matcher, { summary, signatures: ours });
  };

  it("join notes that share few words when one is equal", () => {
    const summary = "Compiler rejects fields that Prisma should know";
    expect(matchWith(summary, ["x"], undefined)?.confident).not.toBe(true);
    expect(matchWith(summary, ["y", "x"], ["x"]).confident).toBe(true);
  });

  it("only offer a note that shares no word", () => {
    expect(matchWith("Compiler rejects known fields", ["x"], ["x"]).confident).toBe(false);
  });

  it("hold back a join when none is equal", () => {
    const summary = "Had to regenerate the outdated Prisma client for the new schema columns";
    expect(matchWith(summary, ["x"], undefined).confident).toBe(true);
    expect(matchWith(summary, ["x"], ["y"]).confident).toBe(false);
  });
});

describe("among thousands of notes", () => {
  const summaries = babble(4000);
  const { matcher, add, started } = project(summaries);

  it("an exact or near-exact repeat joins, however old", () => {
    for (const at of [0, 1999, 3999]) {
      for (const summary of [summaries[at], `${summaries[at]} today`, summaries[at].replace(/^\S+ /, "")]) {
        expect(best(matcher, summary)).toMatchObject({ group: started[at], confident: true });
      }
    }
  });

  it("a repeat joins whatever its evidence", () => {
    const note = { summary: summaries[7], evidence: summaries.slice(20, 26).join(" ") };
    expect(best(matcher, note)).toMatchObject({ group: started[7], confident: true });
  });

  it("a repeat of one note joins a large and varied group", () => {
    const group = add({ summary: "Webhook signature check rejects valid payloads" });
    for (const summary of summaries.slice(0, 2000)) add({ summary: `Webhook trouble ${summary}` }, group);
    const match = best(matcher, "The webhook signature check rejects valid payloads again");
    expect(match.group).toBe(group);
    expect(match.confident).toBe(true);
  });

  it("a new name joins a group that already holds the sentence with many", () => {
    const group = [];
    const summaryOf = (shard) => `Nightly backup upload stalls while compressing archive chunks on shard ${shard}`;
    for (let shard = 0; shard < 1000; shard++) add({ summary: summaryOf(shard) }, group);
    const match = best(matcher, summaryOf(4711));
    expect(match.group).toBe(group);
    expect(match.confident).toBe(true);
  });
});

it("knows a new wording of the problem that fills the store", () => {
  const { matcher, add } = project(["Lint is slow"]);
  const group = [];
  for (let count = 0; count < 500; count++) add({ summary: "Vitest hangs in watch mode" }, group);
  expect(best(matcher, "vitest never exits because it starts in watch mode").confident).toBe(true);
});

it("gives sound answers for any text, whatever was asked before", () => {
  const word = fc.oneof(
    fc.constantFrom("pnpm", "not", "found", "readFile", "3000", "超时"),
    fc.string({ unit: "binary" }),
  );
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(" "));
  const note = fc.record({ summary: text, evidence: text });
  const property = fc.property(fc.array(note), note, (notes, query) => {
    const [quiet, busy] = [project(), project()];
    for (const each of notes) {
      busy.matcher.match({ summary: `${each.evidence} ${query.summary}` });
      busy.add(each);
      quiet.add(each);
    }
    const matches = quiet.matcher.match(query);
    expect(busy.matcher.match(query)).toEqual(matches);
    const scores = matches.map(({ score }) => score);
    expect(scores).toEqual(scores.filter((score) => score > 0 && score <= 1).sort((a, b) => b - a));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("gives the same answer from an index of one note's words as from a whole one", () => {
  const odd = ["It hung, then broke", "flaky timing possibilities", "readHTTPHeader: café 超时", "g++ -V 1.2 is gone"];
  const notes = [...readProjects(fixture("labelled-notes.jsonl")).flat(), ...odd.map((summary) => ({ summary }))];
  const groups = { groupOf: (note) => note, notesOf: (note) => [note] };
  const filled = (options) => {
    const matcher = new Matcher(groups, options);
    for (const note of notes) matcher.add(note);
    return matcher;
  };
  const whole = filled();
  const reworded = ["hangs and breaks", "flakiness timed possible", "cafe http header"].map((summary) => ({ summary }));
  for (const note of [...notes, ...reworded]) {
    expect(filled({ onlyNote: note }).match(note, undefined, 0)).toEqual(whole.match(note, undefined, 0));
  }
});
