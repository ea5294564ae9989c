// Makes the README's pictures from invented logs and vents: `scan` in a shell, the inbox in real Pi, and the report.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AnsiUp } from "ansi_up";
import { launchChromium } from "./support/browser.ts";
import { writeDemoLogs } from "./support/demo-logs.ts";
import { writeDemoHome } from "./support/demo-store.ts";
import { CLI, ROOT } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const WIDTH = 1240;
const TERMINAL_STYLE = `
  pre {
    display: inline-block; margin: 0; padding: 18px 20px; border-radius: 10px; background: #15161c; color: #d8dae3;
    font: 14px/18px "JetBrains Mono", "DejaVu Sans Mono", monospace; font-variant-ligatures: none;
  }
  [style*="bold"] { color: #fff }
  [style*="opacity"] { opacity: 0.6 !important }
  .ansi-red-fg { color: #ff8599 } .ansi-green-fg { color: #7ddba8 }
  .ansi-yellow-fg { color: #f3c47c } .ansi-cyan-fg { color: #7cd0e8 }`;

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 1600 }, deviceScaleFactor: 1.5 });
const [newcomer, regular] = [await Sandbox.start(), await Sandbox.start()];

async function photograph(terminal: Terminal, file: string): Promise<void> {
  const screen = await terminal.screen("-e", "-N").finally(() => terminal.close());
  const colours = Object.assign(new AnsiUp(), { use_classes: true });
  await page.setContent(`<style>${TERMINAL_STYLE}</style><pre>${colours.ansi_to_html(screen.trimEnd())}</pre>`);
  await page.locator("pre").screenshot({ path: join(ROOT, "docs", file), omitBackground: true });
}

try {
  writeDemoLogs(newcomer.home);
  const typed = 'echo "\\$ agent-vent scan 5"; "$0" "$1" scan 5; read -r line';
  const shell = await Terminal.running(newcomer, 108, 60, ["sh", "-c", typed, process.execPath, CLI]);
  await shell.waitFor("workaround approve");
  await photograph(shell, "findings.png");

  await writeDemoHome(regular.home);
  writeFileSync(join(regular.agentDir, "settings.json"), JSON.stringify({ theme: "dark" }));
  const pi = await Terminal.open(regular, 124, 36);
  await pi.submit("/agent_vent");
  const lines = (await pi.waitFor("test:unit")).split("\n");
  const lineOf = (text: string): number => lines.findIndex((line) => line.includes(text));
  await pi.press(...Array<string>(lineOf("test:unit") - lineOf("TITLE") - 1).fill("Down"));
  await pi.waitFor("AGENTS.md:8");
  await photograph(pi, "inbox.png");

  await regular.cli("export", "out=report.html");
  await page.goto(pathToFileURL(join(regular.cwd, "report.html")).href);
  await page.locator("summary", { hasText: "test:unit" }).click();
  await page.mouse.move(0, 0);
  const { y = 0, height = 0 } = (await page.locator(".problem[open] + .problem").boundingBox()) ?? {};
  const clip = { x: 0, y: 0, width: WIDTH, height: y + height };
  await page.screenshot({ path: join(ROOT, "docs/report.png"), fullPage: true, clip });
} finally {
  await browser.close();
  newcomer.close();
  regular.close();
}
