// Where a vent goes once it is stored, and when the copies that wait are sent. Every call runs this file, so it loads
// the rest only when there is a config, or a copy that waits.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "../../ledger/database.ts";
import { clean } from "../../membrane/text.ts";
import { OUTBOX_FOLDER, Outbox } from "../../store/outbox.ts";
import { errorText, VentError } from "../../support/errors.ts";
import { loadConfig } from "./config.ts";
import type { Config } from "./config-file.ts";
import type { Delivery } from "./deliver.ts";
import type { SenderHost } from "./sender.ts";

const NAME_LIMIT = 60;

interface RouteContext extends Omit<SenderHost, "storeDir"> {
  db: Database;
  via: string;
  cwd: string;
  signal?: AbortSignal;
}

interface OutgoingVent {
  id: string;
  createdAt: string;
  message: string;
  project: string;
  trigger?: string;
  group?: string;
  severity?: string;
  category?: string;
  context?: { agent?: string };
}

export interface Route {
  /** Undefined when nobody named one and no config file exists. */
  channel?: string;
  /** Copies for webhooks go through the outbox, but for a test, which is posted at once and not kept. */
  send(vent: OutgoingVent, options?: { isTest: boolean }): Promise<Delivery[]>;
}

/** A broken config becomes a failed delivery, so that it never costs a vent. */
export async function routeFor(wanted: string | undefined, context: RouteContext): Promise<Route> {
  const { env, cliPath, signal } = context;
  const { storeDir } = context.db.store.paths;
  let config: Config;
  try {
    config = await loadConfig(storeDir, env);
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
    async send(vent, options) {
      const [{ deliver }, { queueCopy }] = await Promise.all([import("./deliver.ts"), import("./sender.ts")]);
      const { id, createdAt: timestamp, message, project, trigger, group, severity, category } = vent;
      const agent = vent.context?.agent;
      const event = { id: id.slice(0, 8), timestamp, channel, message, project, group, severity, category, agent };
      const destination = { config, workspace: context.cwd, storeDir, env, trigger, signal };
      if (options?.isTest) return deliver(event, destination);
      // A script may read the outcome, and has no later chance to.
      const waitsForAnswer = context.via === "cli";
      const deliveries = await deliver(event, {
        ...destination,
        queue: (sink) => queueCopy({ ventId: id, sink: sink.name, event, waitsForAnswer }, { storeDir, env, cliPath }),
      });
      for (const { sink, type, ok } of deliveries) {
        if (ok && type !== "webhook") new Outbox(storeDir).noteSent(id, sink);
      }
      return deliveries;
    },
  };
}

/** Starts sending any waiting copies in the background. It returns at once, and never throws. */
export function resumeSending(storeDir: string, { env, cliPath }: Omit<SenderHost, "storeDir">): void {
  if (!existsSync(join(storeDir, OUTBOX_FOLDER))) return;
  void import("./sender.ts").then(({ startSender }) => startSender({ storeDir, env, cliPath }));
}
