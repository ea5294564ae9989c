import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ACTIONS } from "../src/actions/table.ts";
import { usageOf } from "../src/grammar/syntax.ts";

const ROOT = join(import.meta.dirname, "..");
/** A folder may import only from those in the rows above its own. */
const LAYERS = [
  ["support"],
  ["membrane"],
  ["model"],
  ["store", "matching", "agents"],
  ["ledger"],
  ["findings", "exchange"],
  ["advice", "grammar"],
  ["views"],
  ["actions"],
  ["inbox"],
  ["interfaces"],
];
/** What `node:fs` offers that cannot change a file. Anything else from it counts as a write. */
const READS =
  /^(?:(?:access|close|exists|f?stat|lstat|read|readFile|readdir|readlink|realpath)(?:Sync)?|constants|createReadStream)$/;

function filesIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => {
      const path = join(folder, name);
      const text = readFileSync(join(ROOT, path), "utf8");
      const found = text.matchAll(/(?:^(?:import|export) (type )?([^;=]*?) from |\bimport\()"([^"]+)"/gm);
      const imports = [...found].map(([, isType, names = "*", from]) => ({
        isType,
        names: names.split(/[{},]/).flatMap((name) => (/^\s*(type |$)/.test(name) ? [] : name.trim().split(" ")[0])),
        from: from.startsWith(".") ? relative(ROOT, join(ROOT, dirname(path), from)) : from,
      }));
      return { path, text, folder: name.split(sep)[0], imports };
    });
}

const files = filesIn("src").filter(({ folder }) => folder !== "extension.ts");
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
const offenders = (isWrong, among = files) =>
  among.flatMap((file) =>
    file.imports.filter((each) => isWrong(file, each)).map(({ from }) => `${file.path} -> ${from}`),
  );

test("imports point down the layers", () => {
  expect(files.filter(({ folder }) => layerOf(folder) < 0)).toEqual([]);
  const pointsUp = ({ folder }, { from }) => {
    const target = from.startsWith("src/") ? from.split(sep)[1] : folder;
    return target !== folder && layerOf(target) >= layerOf(folder);
  };
  expect(offenders(pointsUp)).toEqual([]);
});

test("no imports form a circle, not even of types", () => {
  const importsOf = new Map(files.map(({ path, imports }) => [path, imports.map(({ from }) => from)]));
  const done = new Set();
  const circles = [];
  const visit = (path, trail) => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" -> "));
    else if (!done.has(path)) {
      for (const next of importsOf.get(path) ?? []) visit(next, [...trail, path]);
      done.add(path);
    }
  };
  for (const { path } of files) visit(path, []);
  expect(circles).toEqual([]);
});

test("scripts do not import tests", () => {
  expect(offenders((_, { from }) => from.startsWith("test/"), filesIn("scripts"))).toEqual([]);
});

test("only the interfaces know Pi, and only by its types", () => {
  const knowsPi = ({ folder }, { from, isType }) =>
    from.startsWith("@earendil-works/") &&
    !(isType && (folder === "interfaces" || (folder === "inbox" && from.endsWith("/pi-tui"))));
  expect(offenders(knowsPi)).toEqual([]);
});

test("views and the grammar never touch the disk", () => {
  const touchesDisk = ({ from, isType }) => !isType && /^node:fs|^src\/store\/|^src\/support\/files/.test(from);
  expect(offenders(({ folder }, each) => ["views", "grammar"].includes(folder) && touchesDisk(each))).toEqual([]);
});

test("only the interfaces print", () => {
  const prints = ({ folder, text }) => folder !== "interfaces" && /\bconsole\.|process\.std(?:out|err)/.test(text);
  expect(files.filter(prints).map(({ path }) => path)).toEqual([]);
});

test("outside the store, only these may write a file or start a program", () => {
  const canWrite = ({ from, isType, names }) =>
    !isType &&
    (/^(?:proper-lockfile|tinyexec|node:child_process)$/.test(from) ||
      (/^node:fs|^src\/support\/files/.test(from) &&
        names.some((name) => !READS.test(name) && !/^read|^openForReading$|^[A-Z_]+$/.test(name))));
  const allowed = [
    /^src\/support\/(?:files|lines)\.ts$/,
    /^src\/agents\/.*setup/, // other programs' settings
    /^src\/exchange\/channels\/(?:deliver|sender)\.ts$/, // the file sinks, and the process that sends copies
    /^src\/exchange\/sync\/git-remote\.ts$/, // runs git
    /^src\/actions\/share\//, // files that a person asked for
    /^src\/interfaces\/(?:print|launch\/load-bundle)\.ts$/, // the terminal, and the code cache
  ];
  const others = files.filter(
    ({ path, folder }) => folder !== "store" && !allowed.some((pattern) => pattern.test(path)),
  );
  expect(offenders((_, each) => canWrite(each), others)).toEqual([]);
});

test("no two types share a name", () => {
  const names = files.flatMap(({ text }) =>
    [...text.matchAll(/^export (?:interface|type|class) (\w+)/gm)].map(([, name]) => name),
  );
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});

test("the command reference has every action's usage line", () => {
  const reference = readFileSync(join(ROOT, "docs/commands.md"), "utf8").replaceAll("\\|", "|");
  expect(ACTIONS.map(usageOf).filter((usage) => !reference.includes(`\`${usage}\``))).toEqual([]);
});
