// A vent as an OpenTelemetry log record, in OTLP's JSON encoding.
import manifest from "../../../package.json" with { type: "json" };
import type { VentEvent, WebhookRequest } from "./providers.ts";

/** OTLP lets a client try again after these statuses only. */
export const OTLP_RETRY_STATUSES = [429, 502, 503, 504];

const INFO = { severityNumber: 9, severityText: "INFO" };
const LEVELS: Record<string, typeof INFO> = {
  medium: { severityNumber: 13, severityText: "WARN" },
  high: { severityNumber: 17, severityText: "ERROR" },
  critical: { severityNumber: 21, severityText: "FATAL" },
};

/** An address with no path is the collector's base address. */
export function otlpRequest(event: VentEvent, address: string): WebhookRequest {
  const url = new URL(address);
  if (url.pathname === "/") url.pathname = "/v1/logs";
  const time = `${Date.parse(event.timestamp)}000000`;
  const record = {
    timeUnixNano: time,
    observedTimeUnixNano: time,
    ...(LEVELS[event.severity ?? ""] ?? INFO),
    eventName: "agent_vent.vent",
    body: { stringValue: event.message },
    attributes: attributes({
      "agent_vent.id": event.id,
      "agent_vent.channel": event.channel,
      "agent_vent.project": event.project,
      "agent_vent.group": event.group,
      "agent_vent.severity": event.severity,
      "agent_vent.category": event.category,
      "agent_vent.agent": event.agent,
    }),
  };
  const resource = { attributes: attributes({ "service.name": manifest.name }) };
  const scopeLogs = [{ scope: { name: manifest.name, version: manifest.version }, logRecords: [record] }];
  return { url, body: { resourceLogs: [{ resource, scopeLogs }] } };
}

/** A collector can answer 200 and still reject the record. This is its reason, if it did. */
export function otlpRejection(answer: string): string | undefined {
  try {
    const { rejectedLogRecords, errorMessage } = JSON.parse(answer).partialSuccess;
    return Number(rejectedLogRecords) > 0 ? String(errorMessage ?? "") : undefined;
  } catch {
    return undefined;
  }
}

function attributes(values: Record<string, string | undefined>): object[] {
  return Object.entries(values).flatMap(([key, stringValue]) => (stringValue ? { key, value: { stringValue } } : []));
}
