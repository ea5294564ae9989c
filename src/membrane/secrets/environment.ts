// The secrets that this process was given. Their values are known, so they are found in any shape of text.
import { escape as escapeUrl, unescape as unescapeUrl } from "node:querystring";
import { SECRET_NAME } from "./named.ts";
import { MARKER } from "./rule.ts";
import { isPath, isReference, isWords } from "./values.ts";

/** A shorter value turns up in other text by chance. */
const MIN_LENGTH = 8;
/** Values such as `postgres`, `changeme` and `development` are also ordinary words. */
const MIN_WORDS_LENGTH = 16;
const SECRET_VARIABLE = new RegExp(
  `(?:${SECRET_NAME}|(?:^|_)(?:key|pass|pat|dsn|salt|creds|credential|cookie|webhook(?:_url)?))s?(?:_|\\d|$)`,
  "i",
);
/** Variables that say where a secret is or how it is used, or that hold the public half. */
const NOT_SECRET =
  /^(?:OLD)?PWD$|PUBLIC|PUBLISHABLE|CACHE_KEY|CONFIG_KEY|_(?:FILE|PATH|DIR|ID|NAME|USER|USERNAME|HOST|SOCK|TYPE|MODE|METHOD|PROVIDER|ENDPOINT|COMMAND|HELPER)$|(?<!WEBHOOK)_UR[LI]$/i;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s/]+)@/;

let secrets: string[] | undefined;
let longJobs = 0;

/** Runs a synchronous `read` of stored text, which must give the same result whatever variables a process has. */
export function ignoringEnvironment<T>(read: () => T): T {
  const known = secrets;
  secrets = [];
  try {
    return read();
  } finally {
    secrets = known;
  }
}

/** Runs a job that pauses thousands of times, without reading the variables again after each pause. */
export async function keepingEnvironment<T>(job: () => Promise<T>): Promise<T> {
  longJobs++;
  try {
    return await job();
  } finally {
    longJobs--;
    forgetSecrets();
  }
}

function forgetSecrets(): void {
  if (longJobs === 0) secrets = undefined;
}

/** Replaces the values of this process's secret variables, and the passwords in its URLs. */
export function redactOwnSecrets(text: string, found?: Set<string>): string {
  let result = text;
  for (const secret of ownSecrets()) result = result.replaceAll(secret, MARKER);
  if (result !== text) found?.add("environment_secret");
  return result;
}

/** Longest first, since one may hold another. Read again after each pause, because a host may set variables late. */
function ownSecrets(): string[] {
  if (secrets) return secrets;
  queueMicrotask(forgetSecrets);
  const values = Object.entries(process.env).flatMap(([name, value = ""]) => secretsIn(name, value.trim()));
  secrets = [...new Set(values.filter(isDistinctive).flatMap(spellings))].sort((a, b) => b.length - a.length);
  return secrets;
}

function secretsIn(name: string, value: string): string[] {
  const password = value.includes("://") ? URL_PASSWORD.exec(value)?.[1] : undefined;
  if (password) return [password, unescapeUrl(password)];
  if (!SECRET_VARIABLE.test(name) || NOT_SECRET.test(name)) return [];
  // A list of keys, or a key of several lines, is often pasted in part.
  return [value, ...value.split(/[\s,]+/).filter((part) => part.length >= MIN_WORDS_LENGTH && !isWords(part))];
}

function isDistinctive(value: string): boolean {
  if (value.length < MIN_LENGTH || isPath(value) || isReference(value) || MARKER.includes(value)) return false;
  if (/^\d+$/.test(value)) return !/000$/.test(value);
  return value.length >= MIN_WORDS_LENGTH || !/^(?:[A-Z]?[a-z_-]+|[A-Z_]+)$/.test(value);
}

/** As it is, and as it stands in a URL, in JSON and in text whose white space was collapsed. */
function spellings(value: string): string[] {
  return [value, escapeUrl(value), JSON.stringify(value).slice(1, -1), value.replace(/\s+/g, " ")];
}
