import type { Database } from "../../ledger/database.ts";
import { clean } from "../../membrane/text.ts";
import { errorText, VentError } from "../../support/errors.ts";
import { type Config, loadConfig } from "./config.ts";
import type { Delivery } from "./deliver.ts";

const NAME_LIMIT = 60;

interface Sender {
  db: Database;
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface Route {
  /** Undefined when nobody named one and no config file exists. */
  channel?: string;
  send(vent: {
    id: string;
    createdAt: string;
    message: string;
    project: string;
    trigger?: string;
  }): Promise<Delivery[]>;
}

/** A broken config becomes a failed delivery, so that it never costs a vent. */
export async function routeFor(wanted: string | undefined, context: Sender): Promise<Route> {
  const { storeDir } = context.db.store.paths;
  let config: Config;
  try {
    config = await loadConfig(storeDir, context.env);
  } catch (error) {
    const failure = { sink: "config", type: "config", ok: false, error: errorText(error) };
    return { channel: wanted, send: async () => [failure] };
  }
  const channel = wanted?.trim().toLowerCase() ?? config.defaultChannel;
  const names = config.channels.map(({ name }) => name);
  if (!names.includes(channel)) {
    throw new VentError("usage", `unknown channel: ${clean(wanted ?? "", NAME_LIMIT)}. Use ${names.join(", ")}.`);
  }
  if (config.path === undefined) return { send: async () => [] };
  return {
    channel,
    async send({ id, createdAt, message, project, trigger }) {
      const { deliver } = await import("./deliver.ts");
      const event = { id: id.slice(0, 8), timestamp: createdAt, channel, message, project };
      return deliver(event, {
        config,
        workspace: context.cwd,
        storeDir,
        env: context.env,
        trigger,
        signal: context.signal,
      });
    },
  };
}
