// The whole story in real Pi, with a scripted model and a temporary store. It fails if any step does not happen.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { displayOf } from "../src/views/style.ts";
import { mustRun } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { bash, type ModelRequest, type ToolCall } from "./support/scripted-model.ts";

const [STALE, MOVED] = ["scripts/check.sh", "scripts/ci/check.sh"];
const FILES = {
  "AGENTS.md": `# shop-api\n\nKeep commits small.\nBefore you finish, run \`${STALE}\`.\n`,
  [MOVED]: "#!/bin/sh\necho All checks passed.\n",
};
const BRIEFING = /\[agent_vent\] The user approved these workarounds.*/s;

const { paint } = displayOf(process.stdout.isTTY ? process.stdout.columns : undefined, process.env);
const sandbox = await Sandbox.start();

function step(title: string): void {
  console.log(`\n${paint("bold", title)}`);
}

function indented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "    ");
}

function briefingIn({ messages }: ModelRequest): string | undefined {
  const blocks = messages.flatMap(({ content }) => content) as (string | { text?: string } | null)[];
  const texts = blocks.map((block) => (typeof block === "string" ? block : (block?.text ?? "")));
  return texts.map((text) => BRIEFING.exec(text)?.[0]).find(Boolean);
}

/** The model does what it is told, and looks further only after a failure. Resolves to whether a call failed. */
async function session(): Promise<boolean> {
  const commands: string[] = [];
  const run = (command: string): ToolCall => {
    commands.push(command);
    return bash(command);
  };
  const results = await sandbox.session([
    (_, request) => run(briefingIn(request)?.includes(MOVED) ? MOVED : STALE),
    (result) => (result.includes("No such file") ? run(MOVED) : []),
  ]);
  for (const [index, { text, isError }] of results.entries()) {
    const outcome = paint(isError ? "error" : "success", text.split("\n")[0] ?? "");
    console.log(
      `  ${paint("accent", index === 0 ? "pi $" : "   $")} ${commands[index]?.padEnd(MOVED.length)}  ${outcome}`,
    );
  }
  return results.some(({ isError }) => isError);
}

async function person(words: string): Promise<string> {
  const { code, stdout, stderr } = await sandbox.slash(words);
  assert.equal(code, 0, stderr);
  console.log(`  ${paint("accent", "/agent_vent")} ${words}\n${indented(stdout)}`);
  return stdout;
}

try {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(sandbox.cwd, name)), { recursive: true });
    writeFileSync(join(sandbox.cwd, name), text, { mode: 0o755 });
  }
  await mustRun("git", ["init"], { cwd: sandbox.cwd, env: sandbox.env });

  step("1. A script has moved, and AGENTS.md still names its old place.");
  console.log(paint("dim", indented(FILES["AGENTS.md"])));

  step("2. Three sessions trip on it. None of them says so.");
  assert.deepEqual([await session(), await session(), await session()], [true, true, true]);

  step("3. The logs name the failure, the line that causes it, and what worked.");
  assert.match(await person("scan"), /AGENTS\.md:4/);
  const [{ id }] = JSON.parse((await sandbox.cli("--json", "scan")).stdout).findings;

  step("4. You approve the suggested rule.");
  await person(`workaround approve ${id} from=${id}`);

  step("5. Later sessions are told before their first call, and do not trip.");
  assert.deepEqual([await session(), await session(), await session()], [false, false, false]);
  console.log(paint("warning", indented(briefingIn(sandbox.model.requests.at(-1) as ModelRequest) ?? "")));

  step("6. The logs give the verdict.");
  assert.match(await person("workaround list"), /held: in 3 of 3 sessions before; 0 of 3 since/);
} finally {
  sandbox.close();
}
