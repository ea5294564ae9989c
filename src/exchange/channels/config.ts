// Finds the config. It is apart from config-file.ts so that a user who has none never loads the parser or the schema.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { unique } from "../../support/collections.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";
import { expandHome } from "../../support/paths.ts";
import type { Config } from "./config-file.ts";
import type { WebhookSink } from "./webhook.ts";

/** Reads the user's channels and sinks. With no file this costs one failed read, as it runs for every vent. */
export async function loadConfig(storeDir: string, env: NodeJS.ProcessEnv): Promise<Config> {
  const path = configPathOf(storeDir, env);
  const defaults: Config = {
    path: undefined,
    defaultChannel: "feedback",
    channels: [{ name: "feedback", description: "General feedback.", sinks: [{ name: "log", type: "jsonl" }] }],
  };
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const code = systemCode(error);
    if (code !== "ENOENT") throw new VentError("config", `Cannot read ${path} (${code}). Make it a readable file.`);
    if (!env.PI_AGENT_VENT_CONFIG?.trim()) return defaults;
    throw new VentError("config", `${path}: config file not found. Create it, or unset PI_AGENT_VENT_CONFIG.`);
  }
  const { parseConfig } = await import("./config-file.ts");
  return parseConfig(path, bytes, defaults, env);
}

/** Stands for the config file in use, so that a waiting copy never goes to another file's sink of the same name. */
export function configIdOf(storeDir: string, env: NodeJS.ProcessEnv): string {
  const path = configPathOf(storeDir, env);
  return path === configPathOf(storeDir, {}) ? "store" : sha256(path).slice(0, 12);
}

export function configPathOf(storeDir: string, env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_AGENT_VENT_CONFIG?.trim() || join(storeDir, "config.toml"), env));
}

export function webhooksOf({ channels }: Config): WebhookSink[] {
  return unique(channels.flatMap(({ sinks }) => sinks)).filter((sink) => sink.type === "webhook");
}
