// Secrets with no name tied to them. They are told from ids and hashes by their characters and by the words nearby.
import { DESCRIPTION, KEY_KIND, NAMED_RULES } from "./named.ts";
import { MARKER, type Replacement, type SecretRule } from "./rule.ts";
import { isKeyLike, isPasswordLike, isRandom, isUuid } from "./values.ts";

/** With no word about secrets nearby, a shorter token is more often an id. */
const MIN_TOKEN_LENGTH = 20;
const CONTEXT_LENGTH = 160;

/** It starts after an escaped line break, not inside it. */
const TOKEN = /(?<!\\(?=[nrt]))[\w+/~.%-]{14,}[\w+/-](?:={1,2}(?![\w=]))?/g;
const TYPED_WORD = /(?<![\w!#$^&*+?.-](?<!\\[nrt])|\\(?=[nrt]))\w[\w!@#$%^&*+?-]{7,63}(?![\w!#$%^&*+?/(=-]|\.\w)/g;

/** Ids and digests that say what they are. */
const ID_PREFIX = new RegExp(
  `^(?:${[
    "toolu|srvtoolu|tooluse|tool|call|fc|ctc|rs|ws|resp|req|msg|chatcmpl|cmpl|gen|ses|sess|session|prt|thread|run|asst",
    "batch|job|task|trace|span|file|org|proj|prj|dpl|team|user|usr|acct|cus|sub|price|prod|evt|pi|pm|ch|in|txn|pk",
    "[A-Z]{1,5}(?=_[kl][wA])", // GitHub's node ids
    "sha\\d+|md5|blake\\w+",
  ].join("|")})[-_]`,
);
/** A ULID or the like, an IPFS id, an SSH public key, and an Ethereum address. */
const PUBLIC_ID = /^(?:0[0-7][\dA-Z]{24}$|[a-z]+_01\w{22,24}$|Qm\w{44}$|bafy|AAAA[BCE][23]|0x[\da-fA-F]{40}$)/;
/** No name has so many numbers between its letters. */
const MANY_NUMBERS = /^(?:\d*[a-z]+\d){5}|^(?:\d*[A-Z]+\d){4}/;
const FILE_NAME = /\.[a-z][a-z\d]{0,5}$/;
/** The lengths of a commit hash and of a SHA-2 digest. */
const HASH_LENGTHS = new Set([40, 64, 96, 128]);

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));
const ID_WORDS = wordSet(`id ids uuid guid sha hash hashes digest checksum integrity etag md md5sum shasum sum h nonce
  fingerprint thumbprint commit commits rev revision ref head tree blob git checkout branch trace span request session
  call cursor container image layer tx transaction address public pub cache version build job run resume boundary`);
/** Before a hexadecimal token, these too say that it is a hash. */
const HASH_WORDS = wordSet("in at since after before on by onto expected got actual wanted");
const SECRET_WORD = /^(?:keys?|apikeys?|(?:auth)?tokens?|secrets?|passwords?|credentials?|auth|login|salt|pat|jwt)$/;
/** Phrases in which "key" or "token" means something else. */
const NO_SECRET = new RegExp(
  `(?:cache|public|primary|foreign|duplicate|idempotency|partition|object|host) key|(?:key|token) ${DESCRIPTION}\\b`,
  "g",
);
const KEY_OF_KIND = new RegExp(`${KEY_KIND} ?key|token|secret|password`);
const REFUSAL = /^(?:\W+\w+){0,5}?\W+(?:401|unauthori[sz]ed|revoked|expired)\b/i;
/** Words, commands and calls after which a password tends to come. */
const BEFORE_PASSWORD =
  /passw|passphrase|pgpass|\blog(?:ged | ?)in\b|creds|credential|auth\b|sqlplus|:thin:|smbclient|mc alias|add_user|(?:btoa|b64encode|connect|getConnection|PDO)\(/i;

export const UNNAMED_RULES: readonly SecretRule[] = [
  {
    name: "random_token",
    // Beside a word about secrets, even a UUID counts.
    cue: /[A-Za-z\d]{15}|[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|[a-z][A-Z]{2}|.-[\da-fA-F]{4}-[\da-fA-F]{12}(?<=[^\da-fA-F-].{36})/,
    find: (text) => findAll(text, TOKEN, isSecretToken),
  },
  { name: "nearby_password", cue: BEFORE_PASSWORD, find: (text) => findAll(text, TYPED_WORD, isNearbyPassword) },
];

interface Place {
  before: string;
  after: string;
}

function* findAll(
  text: string,
  pattern: RegExp,
  isSecret: (word: string, place: Place) => boolean,
): Generator<Replacement> {
  for (const { 0: word, index: start } of text.matchAll(pattern)) {
    const end = start + word.length;
    const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
    if (isSecret(word, { before, after: text.slice(end, end + CONTEXT_LENGTH) })) yield { start, end, marker: MARKER };
  }
}

function isSecretToken(token: string, place: Place): boolean {
  if (isPathOrUrl(token, place)) return isKeyInUrl(token);
  if (encodesSecret(token)) return true;
  const hex = /^(?:0x)?([\da-f]{20,})$/i.exec(token)?.[1];
  const isGenerated = isLongRandom(token);
  if (!isGenerated && !isKeyLike(token)) return false;

  const words = lastWords(place.before, 5);
  const secretAt = words.findLastIndex((word) => SECRET_WORD.test(word));
  const since = words.slice(secretAt + 1);
  if (secretAt >= 0 && since.length === 0 && !isUuid(token)) return true;
  if (ID_PREFIX.test(token) || PUBLIC_ID.test(token) || /base64,$/.test(place.before)) return false;

  const isHashShaped = hex !== undefined || /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.test(token);
  if (!isHashShaped) return !ID_WORDS.has(since.at(-1) ?? "") && (isGenerated || (secretAt >= 0 && isRandom(token)));

  if (since.some((word) => ID_WORDS.has(word)) || HASH_WORDS.has(since.at(-1) ?? "")) return false;
  if (!hex) return isUuid(token) && since.length <= 1 && KEY_OF_KIND.test(words.slice(-3).join(" "));
  if (/[@#]$/.test(place.before)) return false; // package@hash
  return (secretAt >= 0 && (since.length <= 2 || !HASH_LENGTHS.has(hex.length))) || isHexKey(hex, place);
}

/** Hexadecimal, with no word nearby that says what it is. */
function isHexKey(hex: string, { before, after }: Place): boolean {
  const isCutShort = after.startsWith("…") || after.startsWith("..");
  const labelsFile = /^\s+\*?(?:-\s|-$|[\w./-]*[./]\w)/.test(after); // as md5sum prints it
  if (hex.length < 32 || !/[a-f]/i.test(hex) || isCutShort || labelsFile) return false;
  const isArgument = /\w\((?:[^()]{0,80},\s*)?\\*["']$/.test(before);
  return !HASH_LENGTHS.has(hex.length) || isArgument || REFUSAL.test(after);
}

/** Random as a whole, or in one unbroken part. With letters of one case, shorter parts are those of a pod's or a file's name. */
function isLongRandom(token: string): boolean {
  if (/^(?:[-_][A-Za-z]{3,}){2}-/.test(token)) return false; // a path as agents spell it in a folder's name
  const parts = token.slice(0, CONTEXT_LENGTH).match(/[A-Za-z\d]{20,}/g) ?? [];
  // A word and a commit hash, such as `build-9fceb02…`, name a build.
  if (parts.some((part) => !/^g?[\da-f]{40}$|^[\da-f]{64}$/.test(part) && (isRandom(part) || MANY_NUMBERS.test(part))))
    return true;
  const hasBothCases = /[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z]\d+[A-Z]/.test(token);
  return token.length >= MIN_TOKEN_LENGTH && hasBothCases && isRandom(token);
}

/** Base64 has slashes too, but no word between them. */
function isPathOrUrl(token: string, { before, after }: Place): boolean {
  if (FILE_NAME.test(token) || /\\$/.test(before) || /^\\+[^\\nrt"']/.test(after)) return true;
  if (token.includes("+") || token.endsWith("=")) return token.startsWith("//") && before.endsWith(":");
  return token.includes("/") && /(?:^|\/)(?:~|[A-Z]?[a-z_-]{3,}\d?)\/|\.\w*\//.test(token);
}

/** An id follows the name of its collection. What follows the API's version, or a word about secrets, is a key. */
function isKeyInUrl(url: string): boolean {
  const last = /^\/\/.*\/(?:v\d+|token|key|hook|webhook)\/([\w-]{20,})\/?$/.exec(url.slice(0, 400))?.[1];
  return last !== undefined && !isUuid(last) && isRandom(last);
}

/** Base64 of `user:password`, of a URL with a password, or of text that names a secret. */
function encodesSecret(token: string): boolean {
  if (!/^[A-Za-z\d+/]+=*$/.test(token)) return false;
  const text = Buffer.from(token.slice(0, 1024), "base64").toString("latin1");
  if (!/^[\s -~]+$/.test(text)) return false;
  if (/^[\w.@-]*:\S{4,}\s*$|:\/\/\S*:\S+@/.test(text) || isStrongPassword(text.trim())) return true;
  return NAMED_RULES.some((rule) => rule.cue.test(text) && [...rule.find(text)].length > 0);
}

function isNearbyPassword(word: string, { before }: Place): boolean {
  if (!isStrongPassword(word) || ID_PREFIX.test(word) || /[\\@]$|\/\S*\/$/.test(before)) return false;
  const nearby = before.trimEnd().split(/\s+/).slice(-8).join(" ");
  return BEFORE_PASSWORD.test(nearby) && !ID_WORDS.has(lastWords(before, 1).join());
}

/** Both cases and a digit, as most systems demand, but not as in a name such as `OAuth2Client` or a time. */
function isStrongPassword(word: string): boolean {
  if (![/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) || !isPasswordLike(word)) return false;
  return /[!#$%^&*]|^[A-Za-z@_-]+[^A-Z\d]\d{2,}$|\d[a-z]{2}/.test(word) || (!/[-_].*[-_]/.test(word) && isRandom(word));
}

/** In lower case, with names split into their words. Words that only join others are left out. */
function lastWords(text: string, count: number): string[] {
  const words = text
    .replace(/\\+[nrt]/g, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .replace(NO_SECRET, "id")
    .split(" ");
  return words.filter((word) => !["", "is", "was", "the"].includes(word)).slice(-count);
}
