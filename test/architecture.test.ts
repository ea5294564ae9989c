import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ACTIONS } from "../src/actions/table.ts";
import { usageOf } from "../src/grammar/syntax.ts";

const ROOT = join(import.meta.dirname, "..");
const SRC = join(ROOT, "src");
const LAYERS = [
  ["support"],
  ["membrane"],
  ["store"],
  ["failures", "delivery", "peers", "clients"],
  ["recurrence", "grammar"],
  ["views"],
  ["actions"],
  ["pi", "mcp"],
  ["cli"],
  ["launch"],
];

const folderOf = (path) => relative(SRC, path).split(sep)[0];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
const files = readdirSync(SRC, { recursive: true })
  .filter((name) => name.endsWith(".ts") && name !== "extension.ts")
  .map((name) => {
    const text = readFileSync(join(SRC, name), "utf8");
    const imports = [...text.matchAll(/(?:^import (type )?[^;]*? from |\bimport\()"([^"]+)"/gm)];
    return {
      name,
      text,
      folder: folderOf(join(SRC, name)),
      imports: imports.map(([, isType, from]) => ({ isType, from })),
    };
  });
const offenders = (isWrong) =>
  files.flatMap((file) =>
    file.imports.filter((each) => isWrong(file, each)).map(({ from }) => `${file.name} -> ${from}`),
  );

test("imports point down the layers", () => {
  expect(files.filter(({ folder }) => layerOf(folder) < 0)).toEqual([]);
  const pointsUp = ({ name, folder }, { from }) => {
    const target = from.endsWith(".ts") ? folderOf(join(SRC, dirname(name), from)) : folder;
    return target !== folder && layerOf(target) >= layerOf(folder);
  };
  expect(offenders(pointsUp)).toEqual([]);
});

test("only the Pi door knows Pi, and only by its types", () => {
  expect(
    offenders(
      ({ folder }, { from, isType }) =>
        from.startsWith("@earendil-works/") && !(["pi", "launch"].includes(folder) && isType),
    ),
  ).toEqual([]);
});

test("views and the grammar never touch the disk", () => {
  const touchesDisk = ({ from, isType }) => !isType && /^node:fs|\/store\//.test(from);
  expect(offenders(({ folder }, each) => ["views", "grammar"].includes(folder) && touchesDisk(each))).toEqual([]);
});

test("only doors print, and only the store, the sinks, setup and the launcher write files", () => {
  expect(offenders(({ folder }, { from }) => from.endsWith("/print.ts") && layerOf(folder) < layerOf("pi"))).toEqual(
    [],
  );
  expect(files.filter(({ text }) => /\bconsole\./.test(text)).map(({ name }) => name)).toEqual([]);
  const writers = files.filter(({ text }) => /\b(writeFile|appendFile|rename|mkdir|rm|unlink)(Sync)?\(/.test(text));
  expect([...new Set(writers.map(({ folder }) => folder))].sort()).toEqual(["clients", "delivery", "launch", "store"]);
});

test("the command reference has every action's usage line", () => {
  const reference = readFileSync(join(ROOT, "docs/commands.md"), "utf8").replaceAll("\\|", "|");
  expect(ACTIONS.map(usageOf).filter((usage) => !reference.includes(`\`${usage}\``))).toEqual([]);
});
