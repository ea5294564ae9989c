import { expect, it } from "vitest";
import { SearchIndex } from "../../src/matching/search-index.ts";
import { babble } from "./project.ts";

/** Items are places in `rows`, and each row is an item's texts. An index for one query must agree with a whole one. */
function searcher(rows) {
  const filled = (index) => {
    for (const [at, texts] of rows.entries()) index.add(at, ...[texts].flat());
    return index;
  };
  const whole = filled(new SearchIndex());
  return (query, limit = 10, accept = undefined) => {
    const hits = whole.search(query, limit, accept);
    expect(filled(new SearchIndex(query)).search(query, limit, accept)).toEqual(hits);
    return hits.map(({ item }) => item);
  };
}

it.each([
  ["installing", "The installation never ends"],
  ["dependency", "Two dependencies clash"],
  ["failure", "It failed twice"],
  ["passes", "Would not pass"],
  ["configured", "Bad configuration"],
  ["timing", "The job timed badly"],
  ["header", "readHTTPHeader throws"],
  ["github", "GitHub is down"],
  ["9f3c2ab", "Broken since 9f3c2ab"],
  ["deploiement", "Le DÉPLOIEMENT échoue"],
  ["eslint", "ＥＳＬｉｎｔ crashes"],
  ["pnpm", "没有安装pnpm"],
  ["миграции", "Миграция падает"],
  ["اختبار", "فشل الاختبار"],
  ["फ़ाइल", "फ़ाइलें गायब हैं"],
  ["迁移", "数据库迁移超时"],
  ["锁", "文件被锁住"],
  ["キャッシュ", "ビルドキャッシュが壊れた"],
  ["ฐานข้อมูล", "การเชื่อมต่อฐานข้อมูลหมดเวลา"],
  ["빌드", "빌드가 느립니다"],
  ["🔥", "Everything is 🔥"],
])("finds %s in: %s", (query, text) => {
  expect(searcher(["The linter is noisy", text, "移动端布局错位"])(query)).toEqual([1]);
});

it("does not confuse words that merely start alike", () => {
  expect(searcher(["It is not internal", "Fill the form"])("note interface file")).toEqual([]);
});

it("ranks all the words above some, and the summary above the rest", () => {
  const search = searcher([
    ["Redis cache is cold", "after a restart"],
    ["Slow start", "the redis cache is cold"],
    ["Redis is down", "after a restart"],
    ["Stale cache", "after a restart"],
  ]);
  expect(search("redis cache").slice(0, 2)).toEqual([0, 1]);
});

it("puts the newer of equals first, and applies the limit after the filter", () => {
  const search = searcher(Array(100).fill("Disk is full"));
  expect(search("disk", 3)).toEqual([99, 98, 97]);
  expect(search("disk", 2, (at) => at < 10)).toEqual([9, 8]);
});

it("finds a word at the end of a long text", () => {
  expect(searcher([["Crash", `${"frame ".repeat(1000)}segfault`]])("segfault")).toEqual([0]);
});

it("finds nothing for an empty query, one of grammar alone, or a limit of 0", () => {
  const search = searcher(["The disk is full"]);
  expect([search(""), search("?!"), search("the"), search("disk", 0)]).toEqual([[], [], [], []]);
});

it("finds every holder of a word among thousands", () => {
  const rows = babble(3000);
  const holders = [...rows.keys()].filter((at) => rows[at].split(" ").includes("kamo"));
  expect(searcher(rows)("kamo", 3000)).toEqual(holders.reverse());
});
