import { cpSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { CLI } from "../../scripts/support/run.ts";
import { Terminal } from "../../scripts/support/terminal.ts";
import { json, sandbox } from "../support/pi.ts";
import { fixture } from "../support/temp.ts";

/** How each shell starts with no settings, and loads the script as its first lines say. */
const SHELLS = [
  ["bash", ["--norc"], 'eval "$(agent-vent completion bash)"'],
  ["zsh", ["-f"], 'autoload compinit; compinit -u; eval "$(agent-vent completion zsh)"'],
  [
    "fish",
    ["--no-config", "--private", "-C", "set fish_autosuggestion_enabled 0"],
    "agent-vent completion fish | source",
  ],
];

test.for(SHELLS)("%s completes commands, options, ids, keys and paths", async ([shell, flags, load], { skip }) => {
  skip(![shell, "tmux"].every((name) => which.sync(name, { nothrow: true })), `It needs ${shell} and tmux.`);
  const box = await sandbox();
  symlinkSync(CLI, join(box.home, "agent-vent"));
  // No history, which a shell would write while its home is being removed.
  Object.assign(box.env, { PATH: `${box.env.PATH}:${box.home}`, HISTFILE: "" });
  await box.cli("record", "The proxy drops `touch pwned` $(touch pwned) requests", "key=bug:proxy-drops", "tool=curl");
  await box.cli("record", "The linter is slow", "key=bug:lint");
  await box.cli("curate", "rename", "bug:lint", "bug:$(>pwned)");
  const { shortId } = (await json(box, "show", "bug:proxy-drops")).reviewDetail.group;
  cpSync(fixture("pi-sessions"), join(box.cwd, "session-logs"), { recursive: true });
  const [finding] = (await json(box, "scan", "session-logs")).findings;
  writeFileSync(join(box.cwd, "PAPERCUTS.md"), "");

  const terminal = await Terminal.running(box, 120, 30, [shell, ...flags]);
  onTestFinished(() => terminal.close());
  await terminal.type(`${load}; echo loaded' 'it\n`);
  await terminal.waitFor("loaded it");
  for (const [typed, whole] of [
    ["outc", "outcomes"],
    ["workaround appr", "workaround approve"],
    ["top b\tmin", "top by=minutes"],
    ["top tool=c", "top tool=curl"],
    [`show ${shortId.slice(0, 3)}`, `show ${shortId}`],
    [`ack ${shortId} bug:pro`, `ack ${shortId} bug:proxy-drops`],
    [`dismiss ${finding.id.slice(0, 4)}`, `dismiss ${finding.id}`],
    ["show bug:", "show bug:proxy-drops"],
    ["--json revi", "--json review"],
    ["help outc", "help outcomes"],
    ["inbox sess", "inbox session-logs/"],
    ["scan sess", "scan session-logs/"],
    ["import PAP", "import PAPERCUTS.md"],
  ]) {
    await terminal.type(`agent-vent ${typed}\t`);
    await terminal.waitFor(`agent-vent ${whole}`);
    await terminal.press("C-u");
  }
  expect(existsSync(join(box.cwd, "pwned"))).toBe(false);
});
