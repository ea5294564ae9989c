// Makes the README's pictures from the demo store: the inbox in real Pi, and the HTML report.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AnsiUp } from "ansi_up";
import { launchChromium } from "./support/browser.ts";
import { writeDemoStore } from "./support/demo-store.ts";
import { ROOT } from "./support/run.ts";
import { Sandbox } from "./support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

const FRAME =
  "display:inline-block;vertical-align:top;margin:0;padding:14px;background:#15161c;color:#d8dae3;font:14px/17px 'DejaVu Sans Mono',monospace";

const sandbox = await Sandbox.start();
const browser = await launchChromium();
try {
  await writeDemoStore(sandbox.storeDir);
  writeFileSync(join(sandbox.agentDir, "settings.json"), JSON.stringify({ theme: "dark" }));
  const page = await browser.newPage({ viewport: { width: 1200, height: 1180 }, deviceScaleFactor: 1.5 });

  const terminal = await Terminal.open(sandbox, 156, 35);
  await terminal.submit("/agent_vent");
  await terminal.waitFor("q quit");
  const screen = await terminal.screen("-e", "-N");
  await terminal.close();
  await page.setContent(`<pre style="${FRAME}">${new AnsiUp().ansi_to_html(screen)}</pre>`);
  await page.locator("pre").screenshot({ path: join(ROOT, "docs/inbox.png") });

  await sandbox.cli("export", "out=report.html");
  await page.goto(pathToFileURL(join(sandbox.cwd, "report.html")).href);
  await page.locator("summary").first().click();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(ROOT, "docs/report.png") });
} finally {
  await browser.close();
  sandbox.close();
}
