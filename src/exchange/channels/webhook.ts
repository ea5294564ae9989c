import { unescape as percentDecode } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../../support/errors.ts";
import type { WebhookSink } from "./config.ts";
import type { Destination, VentEvent } from "./deliver.ts";
import { describeRefusal } from "./refusal.ts";
import { webhookBody } from "./webhook-body.ts";

const MAX_ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 250;

/** Posts the event, retrying within the sink's timeout. What it throws is safe to show. */
export async function sendWebhook(event: VentEvent, sink: WebhookSink, { env, signal }: Destination): Promise<void> {
  const url = new URL(sink.url);
  const headers = requestHeaders(sink, url, env);
  const headerValues = [...headers.values()];
  if (!headers.has("content-type")) headers.set("content-type", "application/json");
  const body = webhookBody(event, sink);
  // fetch refuses a URL that holds credentials; they travel as a header.
  url.username = url.password = "";
  const deadline = Date.now() + sink.timeoutMs;
  const timeout = AbortSignal.timeout(sink.timeoutMs);
  const stop = signal ? AbortSignal.any([signal, timeout]) : timeout;
  const fail = (error: Error): never => {
    if (timeout.aborted)
      throw new Error(`timed out after ${sink.timeoutMs} ms; check the receiver, or raise timeout_ms`);
    // The cause's message names the host, so only its code is passed on.
    const code = systemCode(error.cause) ?? "no response";
    throw new Error(stop.aborted ? "cancelled" : `connection failed (${code}); check the url and the receiver`);
  };

  for (let attempt = 1; ; attempt++) {
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: stop }).catch(fail);
    const wait = retryDelay(response, attempt);
    if (!response.ok && Date.now() + wait >= deadline) {
      throw new Error(await describeRefusal(response, new URL(sink.url), headerValues));
    }
    await response.body?.cancel().catch(() => {}); // the status is all that matters
    if (response.ok) return;
    await sleep(wait, undefined, { signal: stop }).catch(fail);
  }
}

/** How long to wait before another attempt; endless when there should be none. */
function retryDelay({ status, headers }: Response, attempt: number): number {
  if (attempt >= MAX_ATTEMPTS || (status !== 429 && status < 500)) return Infinity;
  const asked = headers.get("retry-after") ?? "0";
  const askedMs = Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000;
  return Math.max(askedMs || 0, FIRST_BACKOFF_MS * 2 ** (attempt - 1));
}

function requestHeaders(sink: WebhookSink, { username, password }: URL, env: NodeJS.ProcessEnv): Headers {
  const headers = new Headers();
  if (username || password) headers.set("authorization", `Basic ${toBase64(percentDecode(`${username}:${password}`))}`);
  for (const [index, header] of sink.headers.entries()) {
    // Anything but a conventional name may be the secret itself, put in `env` by mistake.
    const variable = /^[A-Z][A-Z0-9_]*$/.test(header.env) ? header.env : `named by headers[${index}].env`;
    const value = env[header.env];
    if (value === undefined) throw new Error(`missing environment variable ${variable}; set it to the header's value`);
    try {
      headers.set(header.name, value);
    } catch {
      throw new Error(`headers[${index}] is not a valid HTTP header; check its name and the variable ${variable}`);
    }
  }
  return headers;
}

function toBase64(text: string): string {
  return Buffer.from(text).toString("base64");
}
