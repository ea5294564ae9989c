import { randomUUID } from "node:crypto";
import { Optional, Object as Params } from "sinclair-typebox";
import { backlogs } from "../../exchange/channels/backlog.ts";
import { loadConfig } from "../../exchange/channels/config.ts";
import { routeFor } from "../../exchange/channels/route.ts";
import { text } from "../../grammar/field.ts";
import { projectName, projectOf } from "../../ledger/projects.ts";
import { TEST_MESSAGE } from "../../model/message.ts";
import { Outbox } from "../../store/outbox.ts";
import { channelsView, channelTestView, clearedCopiesView, sentCopiesView } from "../../views/channels.ts";
import { defineAction } from "../action.ts";

const common = { section: "Maintain", role: "person", worksPastLimit: true } as const;

export const channels = defineAction({
  ...common,
  usage: "channels",
  about: "The configured channels, their sinks and the copies that wait",
  params: Params({}),
  async run(_, { db, env }) {
    const { storeDir } = db.store.paths;
    const { path, defaultChannel, channels } = await loadConfig(storeDir, env);
    return {
      configPath: path,
      defaultChannel,
      // Picked one by one, because a webhook's URL is its credential.
      channels: channels.map(({ name, description, sinks }) => ({
        name,
        description,
        sinks: sinks.map(({ name, type }) => ({ name, type })),
      })),
      outbox: await backlogs(storeDir, env),
    };
  },
  view: channelsView,
});

export const testChannel = defineAction({
  ...common,
  usage: "channels test <channel>",
  about: "Send a test message to a channel's sinks; no vent is stored",
  params: Params({ channel: text("name", { expects: 'a name that "channels" lists' }) }),
  async run({ channel }, context) {
    const route = await routeFor(channel, context);
    const message = TEST_MESSAGE;
    const project = projectName(projectOf(context.cwd));
    const vent = { id: randomUUID(), createdAt: new Date().toISOString(), message, project };
    return { channel, deliveries: await route.send(vent, { isTest: true }) };
  },
  view: channelTestView,
  hasFailed: ({ deliveries }) => deliveries.some(({ ok }) => !ok),
});

export const sendCopies = defineAction({
  ...common,
  usage: "channels send",
  about: "Send the copies that wait or were refused, and stay for the answers",
  params: Params({}),
  async run(_, { db, env, signal }) {
    const { storeDir } = db.store.paths;
    const { sendAll } = await import("../../exchange/channels/sender.ts");
    return { sent: await sendAll(storeDir, env, signal), outbox: await backlogs(storeDir, env) };
  },
  view: sentCopiesView,
  hasFailed: ({ outbox }) => outbox.length > 0,
});

export const clearCopies = defineAction({
  ...common,
  usage: "channels clear [sink]",
  about: "Drop the copies that wait or were refused; the vents stay in the store",
  params: Params({ sink: Optional(text("sink", { expects: 'a sink that "channels" lists' })) }),
  run({ sink }, { db }) {
    const wanted = sink?.trim().toLowerCase();
    const outbox = new Outbox(db.store.paths.storeDir);
    return { sink: wanted, cleared: outbox.removeAll((copy) => wanted === undefined || copy.sink === wanted).length };
  },
  view: clearedCopiesView,
});
