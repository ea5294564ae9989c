import { unescape as percentDecode } from "node:querystring";
import { clean, visible } from "../../membrane/text.ts";

const QUOTE_LIMIT = 512;
const BODY_LIMIT_BYTES = 64 * 1024;
const SHORTEST_SECRET_SEGMENT = 8;

/** Why a receiver refused a post: the status and the start of its answer, less whatever it echoes of our credentials. */
export async function describeRefusal(response: Response, url: URL, headerValues: string[]): Promise<string> {
  const body = visible(await shortBody(response).catch(() => ""));
  const status = `HTTP ${response.status}`;
  // A redirect's body names the new address, which is as secret as the old one.
  if (response.status < 400) return `${status}: redirects are not followed; set url to the final address`;
  const quote = clean(body.replace(secretsPattern(url, headerValues), "[redacted]"), QUOTE_LIMIT);
  return quote ? `${status}: ${quote}` : status;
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
    .map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("/", "\\\\?/")); // JSON may write `\/`
  return new RegExp(spellings.join("|"), "gi");
}
