import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { deliver } from "../../src/exchange/channels/deliver.ts";
import { sendWebhook } from "../../src/exchange/channels/webhook.ts";
import { destination, EVENT, receiver, webhook } from "./support.ts";

const otlp = (url) => destination(webhook(url, 'provider = "otlp"'));

/** In OTLP's JSON, a count of zero says the same as none. */
const withoutZeroCounts = (body) =>
  JSON.parse(body, (key, value) => (key === "droppedAttributesCount" && value === 0 ? undefined : value));

test.each([
  ["low", 9, "INFO"],
  ["medium", 13, "WARN"],
  ["high", 17, "ERROR"],
  ["critical", 21, "FATAL"],
])("a %s vent says the same as OpenTelemetry's own exporter does", async (severity, severityNumber, severityText) => {
  const { url, requests } = await receiver((response) => response.end("{}"));
  const about = { group: "bug:cache", severity, category: "bug", agent: "pi" };
  const event = { ...EVENT, timestamp: "2026-03-04T05:06:07.089Z", message: 'A "cache" 日 😀', ...about };
  expect(await deliver(event, await otlp(url))).toMatchObject([{ ok: true }]);

  const provider = new LoggerProvider({
    resource: resourceFromAttributes({ "service.name": "pi-agent-vent" }),
    processors: [new SimpleLogRecordProcessor({ exporter: new OTLPLogExporter({ url: `${url}/v1/logs` }) })],
  });
  const fields = Object.entries({ id: EVENT.id, channel: "feedback", project: "shop", ...about });
  provider.getLogger("pi-agent-vent", manifest.version).emit({
    timestamp: new Date(event.timestamp),
    observedTimestamp: new Date(event.timestamp),
    severityNumber,
    severityText,
    eventName: "agent_vent.vent",
    body: event.message,
    attributes: Object.fromEntries(fields.map(([name, value]) => [`agent_vent.${name}`, value])),
  });
  await provider.forceFlush();
  await provider.shutdown();

  const [ours, theirs] = requests.map(({ method, url, headers, body }) => ({
    method,
    url,
    type: headers["content-type"],
    body: withoutZeroCounts(body),
  }));
  expect(ours).toEqual(theirs);
});

test("an address with a path is used as it is", async () => {
  const { url, requests } = await receiver();
  await deliver(EVENT, await otlp(`${url}/otlp/v1/logs`));
  expect(requests).toMatchObject([{ url: "/otlp/v1/logs" }]);
});

test.each([
  [200, '{"partialSuccess":{}}', undefined, 1],
  [200, '{"partialSuccess":{"rejectedLogRecords":"0","errorMessage":"a warning"}}', undefined, 1],
  [200, '{"partialSuccess":{"rejectedLogRecords":"1","errorMessage":"too old"}}', "never", 1],
  [500, "", "never", 1],
  [503, "", "soon", 4],
])("after %i %s, the record is tried again: %s", async (status, answer, retry, attempts) => {
  const { url, requests } = await receiver((response) => response.writeHead(status).end(answer));
  const failure = await sendWebhook(EVENT, (await otlp(url)).config.channels[0].sinks[0], { env: {} });
  expect([failure?.retry, requests.length]).toEqual([retry, attempts]);
});

test("a provider table called otlp is the user's own map", async () => {
  const { url, requests } = await receiver();
  await deliver(EVENT, await destination(webhook(url, 'provider = "otlp"\n[providers.otlp]\nmessage = "m"')));
  expect(JSON.parse(requests[0].body)).toEqual({ m: EVENT.message });
});
