import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mustRun, run } from "./run.ts";
import type { Sandbox } from "./sandbox.ts";

const PATIENCE_MS = 20_000;

/** Real Pi's TUI, or a real shell, inside a tmux server of its own. */
export class Terminal {
  private readonly server: string[];

  static async open(sandbox: Sandbox, columns: number, rows: number, piArgs: string[] = []): Promise<Terminal> {
    const terminal = await Terminal.running(sandbox, columns, rows, [process.execPath, ...sandbox.piArgs, ...piArgs]);
    // Pi lists its extensions once it takes commands.
    await terminal.waitFor(/\[Extensions\].*scripted-1/s);
    return terminal;
  }

  static async running(sandbox: Sandbox, columns: number, rows: number, program: string[]): Promise<Terminal> {
    const terminal = new Terminal(sandbox);
    const settings = Object.entries({ ...sandbox.env, TERM: "tmux-256color", COLORTERM: "truecolor" });
    const command = ["env", "-i", ...settings.map((pair) => pair.join("=")), ...program];
    await terminal.tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "-c", sandbox.cwd, ...command);
    return terminal;
  }

  private constructor({ home }: Sandbox) {
    this.server = ["-u", "-S", join(home, "tmux"), "-f", "/dev/null"];
  }

  screen(...flags: string[]): Promise<string> {
    return this.tmux("capture-pane", "-p", ...flags);
  }

  /** Keys by their tmux names, such as `Enter`, `Down` or `r`. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.tmux("send-keys", key);
  }

  async type(text: string): Promise<void> {
    await this.tmux("send-keys", "-l", text);
  }

  /** Pasted, since typing would open a completion list that swallows the Enter. */
  async submit(text: string): Promise<void> {
    await this.type(`\x1b[200~${text}\x1b[201~`);
    await this.press("Enter");
  }

  async waitFor(wanted: string | RegExp): Promise<string> {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(30)) {
      const screen = await this.screen();
      if (typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen)) return screen;
      if (Date.now() > deadline) throw new Error(`Never saw ${wanted} on this screen:\n${screen}`);
    }
  }

  async close(): Promise<void> {
    await run("tmux", [...this.server, "kill-server"]);
  }

  private tmux(...args: string[]): Promise<string> {
    return mustRun("tmux", [...this.server, ...args]);
  }
}
