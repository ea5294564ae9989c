import { randomUUID } from "node:crypto";
import { Object as Params } from "sinclair-typebox";
import { loadConfig } from "../../exchange/channels/config.ts";
import { routeFor } from "../../exchange/channels/route.ts";
import { text } from "../../grammar/field.ts";
import { projectName, projectOf } from "../../ledger/projects.ts";
import { TEST_MESSAGE } from "../../model/message.ts";
import { channelsView, channelTestView } from "../../views/channels.ts";
import { defineAction } from "../action.ts";

const common = { section: "Maintain", role: "person", worksPastLimit: true } as const;

export const channels = defineAction({
  ...common,
  usage: "channels",
  about: "The configured channels and their sinks",
  params: Params({}),
  async run(_, { db, env }) {
    const { path, defaultChannel, channels } = await loadConfig(db.store.paths.storeDir, env);
    return {
      configPath: path,
      defaultChannel,
      // Picked one by one, because a webhook's URL is its credential.
      channels: channels.map(({ name, description, sinks }) => ({
        name,
        description,
        sinks: sinks.map(({ name, type }) => ({ name, type })),
      })),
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
    return {
      channel,
      deliveries: await route.send({ id: randomUUID(), createdAt: new Date().toISOString(), message, project }),
    };
  },
  view: channelTestView,
  hasFailed: ({ deliveries }) => deliveries.some(({ ok }) => !ok),
});
