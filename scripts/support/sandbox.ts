import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CLI, type Finished, ROOT, run } from "./run.ts";
import { type ScriptedModel, startScriptedModel, type Turn } from "./scripted-model.ts";

export interface ToolResult {
  toolName: string;
  text: string;
  isError: boolean;
  details: unknown;
}

/** A temporary home with its own Pi, store and project, and a scripted model in place of a real one. */
export class Sandbox {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "vent-")));
  readonly agentDir = join(this.home, ".pi/agent");
  readonly storeDir = join(this.agentDir, "agent-vent");
  readonly model: ScriptedModel;
  /** Built from scratch, so that no credential or real setting gets in. */
  readonly env: Record<string, string>;
  cwd = join(this.home, "shop-api");
  piPath = join(ROOT, "node_modules/.bin/pi");
  extensions = [ROOT];

  static async start(): Promise<Sandbox> {
    if (Number.parseInt(process.versions.node, 10) < 22) {
      throw new Error(
        "Pi needs Node 22. Run this through npm, after an `npm ci` that was allowed to run install scripts.",
      );
    }
    return new Sandbox(await startScriptedModel());
  }

  private constructor(model: ScriptedModel) {
    this.model = model;
    this.env = {
      PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
      HOME: this.home,
      TMPDIR: tmpdir(),
      LANG: "C.UTF-8",
      PI_CODING_AGENT_DIR: this.agentDir,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
    };
    const scripted = {
      baseUrl: model.url,
      api: "openai-completions",
      apiKey: "unused",
      models: [{ id: "scripted-1" }],
    };
    for (const folder of [this.agentDir, this.cwd]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(this.agentDir, "models.json"), JSON.stringify({ providers: { scripted } }));
  }

  /** The arguments that start Pi with the scripted model and the extensions. */
  get piArgs(): string[] {
    return [this.piPath, "--model", "scripted/scripted-1", ...this.extensions.flatMap((path) => ["-e", path])];
  }

  pi(...args: string[]): Promise<Finished> {
    return run(process.execPath, [...this.piArgs, ...args], { cwd: this.cwd, env: this.env });
  }

  cli(...args: string[]): Promise<Finished> {
    return run(process.execPath, [CLI, ...args], { cwd: this.cwd, env: this.env });
  }

  slash(words: string): Promise<Finished> {
    return this.pi("-p", `/agent_vent ${words}`.trim());
  }

  /** One session of real Pi in which the model makes these calls. */
  async session(turns: Turn[], args: string[] = ["go"]): Promise<ToolResult[]> {
    this.model.turns.push(...turns);
    const { code, stdout, stderr } = await this.pi("--mode", "json", "-p", ...args);
    if (code !== 0 || stderr !== "") throw new Error(`Pi exited with ${code} and printed:\n${stderr}`);
    return stdout
      .split("\n")
      .flatMap((line) => (line ? JSON.parse(line) : []))
      .filter(({ type, message }) => type === "message_end" && message.role === "toolResult")
      .map(({ message: { toolName, content, isError, details } }) => ({
        toolName,
        text: content.map((block: { text?: string }) => block.text).join("\n"),
        isError,
        details,
      }));
  }

  close(): void {
    this.model.close();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
