// Posts one event to one webhook. The URL and the headers are credentials, so no error repeats any part of them.
import { unescape as percentDecode } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../../package.json" with { type: "json" };
import { clean, visible } from "../../membrane/text.ts";
import { errorText, systemCode } from "../../support/errors.ts";
import { escapeRegExp } from "../../support/patterns.ts";
import { OTLP_RETRY_STATUSES, otlpRejection, otlpRequest } from "./otlp.ts";
import { type FieldMap, mappedRequest, type VentEvent, type WebhookRequest } from "./providers.ts";

const MAX_ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 250;
const DROPPED_CONNECTION = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];
const QUOTE_LIMIT = 512;
const BODY_LIMIT_BYTES = 64 * 1024;
const SHORTEST_SECRET_SEGMENT = 8;
const BAD_PROXY = "the proxy's address is not valid; check HTTPS_PROXY and HTTP_PROXY";

export interface WebhookSink {
  name: string;
  type: "webhook";
  /** A credential: never show it. */
  url: string;
  provider: string;
  fields: FieldMap | "otlp";
  timeoutMs: number;
  headers: { name: string; env: string }[];
}

export interface SendFailure {
  /** Safe to show and to store. */
  error: string;
  /** When another try could help. */
  retry: "soon" | "later" | "never";
  /** How long the receiver asked us to wait. */
  retryAfterMs?: number;
}

interface SendOptions {
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Hears of each failure that is followed by another attempt. */
  onRetry?(error: string): void;
}

interface Connection {
  fetch: typeof fetch;
  close?(): Promise<void>;
}

/** Posts the event, trying again within the sink's timeout. Undefined means that the receiver took it. Never throws. */
export async function sendWebhook(
  event: VentEvent,
  sink: WebhookSink,
  { env, signal, onRetry }: SendOptions,
): Promise<SendFailure | undefined> {
  const deadline = Date.now() + sink.timeoutMs;
  const timeout = AbortSignal.timeout(sink.timeoutMs);
  const stop = signal ? AbortSignal.any([signal, timeout]) : timeout;
  let connection: Connection | undefined;
  try {
    const { url, body, userAgent = `${manifest.name}/${manifest.version}` } = requestFor(event, sink);
    const headers = configuredHeaders(sink, url, env);
    const secrets = secretsPattern(new URL(sink.url), [...headers.values()]);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    if (!headers.has("user-agent")) headers.set("user-agent", userAgent);
    // fetch refuses a URL that holds credentials; they travel as a header.
    url.username = url.password = "";
    const proxy = proxyFor(url, env);
    connection = proxy ? await connectThrough(proxy, env) : { fetch };
    const request = { method: "POST", headers: [...headers], body: JSON.stringify(body), signal: stop };

    for (let attempt = 1; ; attempt++) {
      const failure = await connection.fetch(url, { ...request, redirect: "manual" }).then(
        (response) => failureIn(response, sink, secrets),
        (error) => connectionFailure(error, proxy !== undefined),
      );
      if (failure?.retry !== "soon" || attempt === MAX_ATTEMPTS) return failure;
      const wait = (failure.retryAfterMs ?? 0) + withJitter(FIRST_BACKOFF_MS * 2 ** (attempt - 1));
      if (Date.now() + wait >= deadline) return failure;
      onRetry?.(failure.error);
      await sleep(wait, undefined, { signal: stop });
    }
  } catch (error) {
    if (timeout.aborted) {
      return { error: `timed out after ${sink.timeoutMs} ms; check the receiver, or raise timeout_ms`, retry: "later" };
    }
    // Any other error is in the config or the environment, which a later process may have right.
    return { error: stop.aborted ? "cancelled" : errorText(error), retry: "later" };
  } finally {
    await connection?.close?.();
  }
}

/** From half of `ms` to all of it, so that senders who failed together do not come back together. */
export function withJitter(ms: number): number {
  return (ms * (1 + Math.random())) / 2;
}

function requestFor(event: VentEvent, { url, provider, fields }: WebhookSink): WebhookRequest {
  return fields === "otlp" ? otlpRequest(event, url) : mappedRequest(event, url, provider, fields);
}

function configuredHeaders(sink: WebhookSink, { username, password }: URL, env: NodeJS.ProcessEnv): Headers {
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

/** The proxy that the environment names for `url`, before `NO_PROXY` is applied. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const named = (url.protocol === "https:" && (env.https_proxy || env.HTTPS_PROXY)) || env.http_proxy || env.HTTP_PROXY;
  if (!named) return undefined;
  const proxy = named.includes("://") ? named : `http://${named}`;
  if (!URL.canParse(proxy)) throw new Error(BAD_PROXY);
  // A proxy on another machine cannot reach a receiver on this one.
  return isLoopback(url) && !isLoopback(new URL(proxy)) ? undefined : proxy;
}

function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Node's own fetch ignores the proxy variables. */
async function connectThrough(proxy: string, env: NodeJS.ProcessEnv): Promise<Connection> {
  const undici = await import("undici");
  try {
    const noProxy = env.no_proxy || env.NO_PROXY || "";
    // Many proxies allow a tunnel to port 443 only, so plain HTTP is passed on without one.
    const dispatcher = new undici.EnvHttpProxyAgent({
      httpProxy: proxy,
      httpsProxy: proxy,
      noProxy,
      proxyTunnel: false,
    });
    const viaProxy = (url: URL, request: object): Promise<unknown> => undici.fetch(url, { ...request, dispatcher });
    return { fetch: viaProxy as typeof fetch, close: () => dispatcher.destroy() };
  } catch {
    throw new Error(BAD_PROXY);
  }
}

function connectionFailure(error: Error, isProxied: boolean): SendFailure {
  if (error.name === "TimeoutError" || error.name === "AbortError") throw error;
  // The cause's message names the host, so only its code is passed on.
  const code = systemCode(error.cause) || "no response";
  return {
    error: `connection failed (${code}); check the url${isProxied ? ", the proxy" : ""} and the receiver`,
    retry: DROPPED_CONNECTION.includes(code) ? "soon" : "later",
  };
}

/** What went wrong, if anything: the status and the start of the answer, less whatever it echoes of our credentials. */
async function failureIn(response: Response, sink: WebhookSink, secrets: RegExp): Promise<SendFailure | undefined> {
  const { ok, status } = response;
  const isOtlp = sink.fields === "otlp";
  if (ok && !isOtlp) {
    await response.body?.cancel().catch(() => {});
    return undefined;
  }
  const answer = await shortBody(response).catch(() => "");
  const reason = ok ? otlpRejection(answer) : answer;
  if (reason === undefined) return undefined;
  // A redirect's body names the new address, which is as secret as the old one.
  const isRedirect = !ok && status < 400;
  const quote = isRedirect
    ? "redirects are not followed; set url to the final address"
    : clean(visible(reason).replace(secrets, "[redacted]"), QUOTE_LIMIT);
  const heading = ok ? `HTTP ${status}, but the collector rejected the record` : `HTTP ${status}`;
  const error = quote ? `${heading}: ${quote}` : heading;
  const isTemporary = isOtlp ? OTLP_RETRY_STATUSES.includes(status) : status === 408 || status === 429 || status >= 500;
  return isTemporary ? { error, retry: "soon", retryAfterMs: retryAfterMs(response) } : { error, retry: "never" };
}

/** `Retry-After` holds either seconds or a date. */
function retryAfterMs({ headers }: Response): number {
  const asked = headers.get("retry-after") ?? "0";
  const wait = Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000;
  return Math.max(wait || 0, 0);
}

/** A long body is dropped whole, since a cut could leave half a secret that no longer matches. */
async function shortBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > BODY_LIMIT_BYTES) return "";
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Matches each part of the URL and the headers that may be a credential, in the spellings that a receiver may echo. */
function secretsPattern(url: URL, headerValues: string[]): RegExp {
  const secrets = [
    ...[url.href, url.host, url.hostname, url.username, url.password, url.pathname.slice(1)],
    ...url.pathname.split("/").filter((segment) => segment.length >= SHORTEST_SECRET_SEGMENT),
    ...url.search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1)),
    ...url.searchParams.values(),
    ...headerValues.flatMap((value) => [value, value.replace(/^\S+\s+/, "")]), // `Bearer x`, and `x` alone
  ];
  const spellings = secrets
    .flatMap((secret) => [
      secret,
      percentDecode(secret),
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
    ])
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .map((secret) => escapeRegExp(secret).replaceAll("/", "\\\\?/")); // JSON may write `\/`
  return new RegExp(spellings.join("|"), "gi");
}
