import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemCode, VentError } from "../../support/errors.ts";
import type { FieldMap } from "./field-map.ts";

export interface Config {
  /** Undefined when there is no file and the defaults apply. */
  path: string | undefined;
  defaultChannel: string;
  channels: Channel[];
  /** A relative folder starts at the workspace. */
  jsonlDir?: string;
}

export interface Channel {
  name: string;
  description: string;
  sinks: Sink[];
}

export type Sink = { name: string; type: "jsonl" | "markdown" } | WebhookSink;

export interface WebhookSink {
  name: string;
  type: "webhook";
  /** A credential: never show it. */
  url: string;
  provider: string;
  fields: FieldMap;
  timeoutMs: number;
  headers: { name: string; env: string }[];
}

/** Reads the user's channels and sinks. With no file this costs one failed read, as it runs for every vent. */
export async function loadConfig(storeDir: string, env: NodeJS.ProcessEnv): Promise<Config> {
  const chosen = env.PI_AGENT_VENT_CONFIG?.trim();
  const path = chosen ? resolve(chosen) : join(storeDir, "config.toml");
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
    if (!chosen) return defaults;
    throw new VentError("config", `${path}: config file not found. Create it, or unset PI_AGENT_VENT_CONFIG.`);
  }
  const { parseConfig } = await import("./parse-config.ts");
  return parseConfig(path, bytes, defaults, env);
}
