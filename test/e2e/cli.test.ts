import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, run } from "../../scripts/support/run.ts";
import { json, sandbox } from "../support/pi.ts";
import { fixture } from "../support/temp.ts";

const shell = (box, script) =>
  run("bash", ["-c", `agent-vent() { "${process.execPath}" "${CLI}" "$@"; }; ${script}`], {
    cwd: box.cwd,
    env: box.env,
  });

test("--name value equals name=value, and --json may come first or last", async () => {
  const box = await sandbox();
  const first = await json(
    box,
    "record",
    "Docker",
    "needs",
    "--privileged",
    "here",
    "--severity",
    "high",
    "--tag=ci",
    "minutes=7",
  );
  expect(first.record).toMatchObject({
    summary: "Docker needs --privileged here",
    severity: "high",
    tags: ["ci"],
    minutesLost: 7,
  });
  const key = first.record.recurrenceKey;
  expect(JSON.parse((await box.cli("ack", key, "--json", key)).stdout).groups).toHaveLength(1);
  expect(JSON.parse((await box.cli("list", "--json")).stdout).count).toBe(1);
  expect((await json(box, "record", "jest", "--json", "prints", "nothing")).record.summary).toBe(
    "jest --json prints nothing",
  );
});

test("exits with 2 for bad usage and 1 for a failure, with nothing on stdout and no store made", async () => {
  const box = await sandbox();
  expect(await box.cli("reveiw")).toEqual({
    code: 2,
    stdout: "",
    stderr: 'Error: Unknown command "reveiw". Did you mean "review"?\n',
  });
  expect(await box.cli("draft", "github_issue", "bug:none")).toMatchObject({ code: 1, stdout: "" });
  expect(existsSync(box.storeDir)).toBe(false);
});

test("colours only when asked to, and NO_COLOR wins", async () => {
  const box = await sandbox();
  const hasColour = async (env) =>
    (await run(process.execPath, [CLI, "help"], { env: { ...box.env, ...env } })).stdout.includes("\x1b[");
  expect([
    await hasColour({}),
    await hasColour({ FORCE_COLOR: "1" }),
    await hasColour({ FORCE_COLOR: "1", NO_COLOR: "1" }),
  ]).toEqual([false, true, false]);
});

test.each(["AI_AGENT", "PI_SESSION_ID", "CLAUDECODE"])("counts as an agent when %s is set", async (name) => {
  const box = await sandbox();
  Object.assign(box.env, { [name]: "1", PI_AGENT_VENT_MAX_PER_SESSION: "1" });
  const { record } = await json(box, "record", "The proxy drops long requests");
  expect((await box.cli("amend", record.id, "minutes=3")).code).toBe(0);
  expect((await box.cli("record", "The proxy drops short requests too")).stderr).toContain("cap of 1");
  for (const words of [
    ["workaround", "approve", "other", "obey"],
    ["export", "out=x.md"],
    ["grant"],
    ["import", "."],
  ]) {
    expect(await box.cli(...words)).toMatchObject({ code: 1, stderr: expect.stringContaining("for people") });
  }
});

test("a printed command can be pasted into a shell, whatever the key holds", async () => {
  const box = await sandbox();
  const hostile = `it's $(touch pwned) \`x\` "; 数据 \\`;
  await box.cli("record", "The proxy drops long requests", "key=bug:proxy");
  await box.cli("curate", "rename", "bug:proxy", hostile);
  await box.cli("ack", hostile);
  const [command] = /agent-vent retention archive .*/.exec((await box.cli("retention", "preview", hostile)).stdout);
  expect(await shell(box, command)).toMatchObject({ code: 0, stdout: expect.stringContaining("Archived") });
  expect(existsSync(join(box.cwd, "pwned"))).toBe(false);
});

test("compiled code that is damaged, or from another build, is not used", async () => {
  const box = await sandbox();
  const dist = join(box.home, "dist");
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !path.endsWith(".cache") });
  const review = async () => (await run(process.execPath, [join(dist, "cli.cjs"), "review"], { env: box.env })).stdout;
  await review();
  const cache = join(
    dist,
    readdirSync(dist).find((name) => name.endsWith(".cache")),
  );
  writeFileSync(cache, readFileSync(cache).fill(0, 20_000, 90_000));
  expect(await review()).toContain("No vents yet");
  writeFileSync(
    join(dist, "core.cjs"),
    readFileSync(join(dist, "core.cjs"), "utf8").replace("No vents yet. Agents", "NO VENTS YET. Agents"),
  );
  expect(await review()).toContain("NO VENTS YET");
});

test("a reader that stops early causes no error", async () => {
  const box = await sandbox();
  expect(await shell(box, "agent-vent help | true")).toMatchObject({ code: 0, stderr: "" });
});

test("a disk that takes no more gives a clear error and changes nothing", async () => {
  const box = await sandbox();
  await box.cli("record", "The proxy drops long requests");
  const before = readFileSync(join(box.storeDir, "vents.jsonl"));
  const full = await shell(
    box,
    `trap '' XFSZ; ulimit -f 1; agent-vent record "One vent too many" evidence="${"word ".repeat(300)}"`,
  );
  expect(full).toMatchObject({ code: 1, stderr: expect.stringMatching(/Cannot use the store.*size limit/) });
  expect(readFileSync(join(box.storeDir, "vents.jsonl"))).toEqual(before);
});

test("a 100 MB line is counted and skipped within a 64 MB heap", async () => {
  const box = await sandbox();
  mkdirSync(box.storeDir, { recursive: true });
  writeFileSync(
    join(box.storeDir, "vents.jsonl"),
    Buffer.concat([Buffer.alloc(100e6, "x"), Buffer.from('\n{"summary":"After it"}\n')]),
  );
  box.env.NODE_OPTIONS = "--max-old-space-size=64";
  expect((await json(box, "stats")).lifecycle).toMatchObject({ counts: { vents: 1 }, oversizedLines: { vents: 1 } });
});

test("with no webhook configured, no socket is opened", async () => {
  const box = await sandbox();
  const spy = join(box.home, "spy.cjs");
  const watched = "/TCP|UDP|GETADDRINFO|GETNAMEINFO|QUERY|TLS|HTTP|PIPECONNECT|PROCESS/";
  writeFileSync(
    spy,
    `require("async_hooks").createHook({ init: (_, type) => ${watched}.test(type) && require("fs").writeSync(2, "socket ") }).enable()`,
  );
  box.env.NODE_OPTIONS = `--require ${spy}`;
  const commands = [
    ["record", "The proxy drops long requests"],
    ["top"],
    ["export", "html"],
    ["scan", fixture("pi-sessions")],
    ["doctor"],
    ["channels", "test", "feedback"],
  ];
  for (const words of commands) expect(await box.cli(...words)).toMatchObject({ code: 0, stderr: "" });

  // The same spy does see a webhook, here the scripted model's address.
  const sink = `[[sinks]]\nname = "log"\ntype = "webhook"\nurl = "${box.model.url}"\n`;
  writeFileSync(join(box.storeDir, "config.toml"), sink);
  expect((await box.cli("channels", "test", "feedback")).stderr).toContain("socket");
});
