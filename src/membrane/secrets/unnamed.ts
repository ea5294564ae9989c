// Secrets with no name tied to them. They are told from ids and hashes by their characters and by the words nearby.
import { FIELD_RULES } from "./fields.ts";
import { DESCRIPTION, KEY_KIND, NAMED_RULES, PASSWORD } from "./named.ts";
import { ALNUM, MARKER, oneOf, type Replacement, re, type SecretRule, wordSet } from "./rule.ts";
import { isKeyLike, isPasswordLike, isRandom, isUuid } from "./values.ts";

/** With no word about secrets nearby, a shorter token is more often an id. */
const MIN_TOKEN_LENGTH = 20;
const MIN_HEX_KEY_LENGTH = 32;
/** The lengths of a commit hash and of the SHA-2 digests. */
const HASH_LENGTHS = new Set([40, 64, 96, 128]);
const CONTEXT_LENGTH = 160;

// After an escaped line break, both of these start past the `n` of `\n`.
/** A long run of the characters that keys and base64 are made of. */
const TOKEN = /(?<!\\(?=[nrt]))[\w+/~.%-]{14,}[\w+/-](?:={1,2}(?![\w=]))?/g;
/** 8 to 64 of the characters that people type in passwords. */
const TYPED_WORD = /(?<![\w!#$^&*+?.-](?<!\\[nrt])|\\(?=[nrt]))\w[\w!@#$%^&*+?-]{7,63}(?![\w!#$%^&*+?/(=-]|\.\w)/g;

/** Ids and digests that show what they are. */
const KNOWN_ID = new RegExp(
  `^${oneOf(
    "(?:toolu|srvtoolu|tooluse|tool|call|fc|ctc|rs|ws|resp|req|msg|chatcmpl|cmpl|gen)[-_]", // of models' APIs
    "(?:ses|sess|session|prt|thread|run|asst|batch|job|task|trace|span|file|prj|dpl|pk)[-_]",
    re`(?:org|proj|team|user|usr|acct|cus|sub|price|prod|evt|pi|pm|ch|in|txn)[-_]\w{1,28}$`, // a longer one may be a key
    re`(?:sha\d+|md5|blake\w+)[-_]`,
    "[A-Z]{1,5}_[kl][wA]", // GitHub's node ids
    re`0[0-7][\dA-Z]{24}$|[a-z]+_01\w{22,24}$`, // ULIDs and the like
    re`Qm\w{44}$|bafy|0x[\da-fA-F]{40}$`, // IPFS ids and Ethereum addresses
    "AAAA[BCE][23]", // SSH public keys
    "_{1,2}[ZR][NSTL]", // symbols of C++ and Rust
  )}`,
);
const HOLDS_UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** `//host/v2/<key>` or `//host/reset/<key>`. */
const KEY_IN_URL = /^\/\/.*\/(?:v\d+|key|[\w-]*(?:token|hook|_hooks|password|reset|invite))\/([\w-]{20,})(?:\/|$)/;
const FILE_NAME = /\.[a-z][a-z\d]{0,5}$/;
/** No name has so many numbers between its letters. The last form is base32. */
const MANY_NUMBERS = /^(?:\d*[a-z]+\d){5}|^(?:\d*[A-Z]+\d){4}|^(?=.*\d.*\d)[A-Z2-7]{32,}$/;

const ID_WORDS =
  wordSet(`id ids uuid guid cuid ulid nanoid sha hash hashes digest checksum integrity etag md shasum sum h
  nonce fingerprint thumbprint commit commits rev revision ref head tree blob git checkout branch trace traceparent span
  request session call cursor container image layer tx transaction address public pub cache version build job run resume
  boundary`);
/** Right before a hexadecimal token, these too say that it is a hash. */
const HASH_WORDS = wordSet("in at since after before on by onto expected got actual received wanted");
const SECRET_WORD = /^(?:keys?|apikeys?|(?:auth)?tokens?|secrets?|passwords?|credentials?|auth|login|salt|pat|jwt)$/;
/** Phrases in which "key" or "token" means no secret. */
const NO_SECRET = new RegExp(
  re`(?:cache|public|primary|foreign|duplicate|idempotency|partition|object|host|gpg|using \w+) key|(?:key|token) ${DESCRIPTION}\b`,
  "g",
);
const SURELY_SECRET = new RegExp(`${KEY_KIND} ?key|token|secret|password`);
/** "401 for <token>" and "<token> was revoked". */
const REFUSED_BEFORE = /\b(?:401|unauthori[sz]ed)\W+(?:with|for|using)\W+$/i;
const REFUSED_AFTER = /^(?:\W+\w+){0,4}?\W+(?:401|unauthori[sz]ed|revoked)\b|^\W+(?:is |was |has )?expired/i;
/** Words, commands and calls after which a password tends to come. */
const BEFORE_PASSWORD = new RegExp(
  oneOf(
    re`${PASSWORD}|passw|pw\b|secrets?\b|(?:\b|_)log(?:ged | ?)in\b|creds|credential|auth\b`,
    re`sqlplus|:thin:|smbclient|mc alias|add_user|net user|keychain|snmp|\.(?:pfx|p12)\b`,
    re`(?:btoa|b64encode|connect|getConnection|PDO|Sequelize|bcrypt\.\w+)\(`,
  ),
  "i",
);
/** A flag's value in a command that also names a user, or the second half of a flag's `user:password`. */
const AFTER_USER = /\s[-/](?:u|-user(?:name)?)[\s:=].*\s[-/][a-z]{1,2}[\s:=]["']?$|\s-\w+\s+["']?[a-z]+[:,]$/i;
/** "… as the password", after the word. */
const CALLED_PASSWORD = new RegExp(re`\b(?:as|is|was)(?:\s+[a-z']{1,12}){0,3}\s+${PASSWORD}`, "i");
/** Signs between letters, as a password manager puts them. */
const SCATTERED_SIGNS = /[!#$^*](?<=[a-z\d].)[a-z\d]{1,12}[!#$^*@][a-z\d]/i;

/** Each form starts at a character that is rare in prose, which keeps the search fast. */
const TOKEN_CUE = new RegExp(
  oneOf(
    // A digit, or a capital that starts no word, in a run longer than any in a UUID.
    re`[A-Z\d](?!(?<=[A-Z])[a-z]{2})(?:(?=${ALNUM}{12})|(?<=${ALNUM}{13})|(?=${ALNUM}{6})(?<=${ALNUM}{7}))`,
    re`[A-Z](?:(?<=[a-z]\d{1,9}.)|\d{1,9}[a-z]|(?<=[a-z].)[A-Z])`, // cases mixed as in few names
    re`==(?<=\w..)`, // the end of base64
    re`-[\da-fA-F]{12}(?<=[^]{37})`, // a UUID that is not the whole text
  ),
);

export const UNNAMED_RULES: readonly SecretRule[] = [
  {
    name: "random_token",
    cue: TOKEN_CUE,
    find: (text) => findAll(text, TOKEN, isSecretToken),
  },
  {
    name: "unnamed_password",
    cue: new RegExp(oneOf(BEFORE_PASSWORD.source, SCATTERED_SIGNS.source, re`\s[-/](?:[au]|-user)`), "i"),
    find: (text) => findAll(text, TYPED_WORD, isUnnamedPassword),
  },
];

/** The text on each side of a word. */
interface Surroundings {
  before: string;
  after: string;
}

function* findAll(
  text: string,
  pattern: RegExp,
  isSecret: (word: string, around: Surroundings) => boolean,
): Generator<Replacement> {
  for (const { 0: word, index: start } of text.matchAll(pattern)) {
    const end = start + word.length;
    const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
    if (isSecret(word, { before, after: text.slice(end, end + CONTEXT_LENGTH) })) yield { start, end, marker: MARKER };
  }
}

function isSecretToken(token: string, around: Surroundings): boolean {
  if (isPathOrUrl(token, around)) return isKeyInUrl(token);
  if (encodesSecret(token)) return !/(?:id|cursor)\W+$/i.test(around.before);
  const needsNoName = isLongRandom(token);
  if (!needsNoName && !isKeyLike(token)) return false;

  const words = lastWords(around.before, 5);
  const secretAt = words.findLastIndex((word) => SECRET_WORD.test(word));
  const isNearSecret = secretAt >= 0;
  const between = words.slice(secretAt + 1);
  const previous = between.at(-1) ?? "";
  if (isNearSecret && between.length === 0 && !isUuid(token)) return true;
  if (KNOWN_ID.test(token) || around.before.endsWith("base64,") || ID_WORDS.has(previous)) return false;

  const hex = /^(?:0x)?([\da-f]{20,})$/i.exec(token)?.[1];
  if (!hex && !HOLDS_UUID.test(token)) return needsNoName || (isNearSecret && !/^[A-Za-z]*\d*$/.test(token));

  const isCalledId = between.some((word) => ID_WORDS.has(word)) || HASH_WORDS.has(previous);
  if (isCalledId || /[@#]$/.test(around.before)) return false;
  if (hex) return isHexKey(hex, around, isNearSecret);
  if (!isUuid(token)) return false;
  const isNamed = between.length <= 1 && SURELY_SECRET.test(words.slice(-3).join(" "));
  const isGivenToClient = /(?:client|init|api|sdk)\(\\*["']$|\w\s(?:auth|login)\s$/i.test(around.before);
  return isNamed || isGivenToClient || (isNearSecret && REFUSED_AFTER.test(around.after));
}

/** At the length of a hash, only its use shows that it is a key. */
function isHexKey(hex: string, { before, after }: Surroundings, isNearSecret: boolean): boolean {
  const mayBeHash = HASH_LENGTHS.has(hex.length);
  if (isNearSecret && (!mayBeHash || /(?:[a-z]: ?|[="']| from | to )$/i.test(before))) return true;
  const isCutShort = /^(?:…|\.\.)/.test(after);
  const labelsFile = /^\s+\*?(?:-\s|-$|[\w./-]*[./]\w)/.test(after); // as md5sum prints it
  if (hex.length < MIN_HEX_KEY_LENGTH || !/[a-f]/i.test(hex) || isCutShort || labelsFile) return false;
  const isArgument = /\w\((?:[^()]{0,80},\s*)?\\*["']$/.test(before);
  return !mayBeHash || isArgument || REFUSED_BEFORE.test(before) || REFUSED_AFTER.test(after);
}

/** Random in one unbroken part or, with letters of both cases, as a whole. Names of pods and files are neither. */
function isLongRandom(token: string): boolean {
  if (/^(?:[-_][A-Za-z]{3,}){2}-/.test(token)) return false; // a path, as agents spell it in a folder's name
  const parts = token.slice(0, CONTEXT_LENGTH).match(/[A-Za-z\d]{20,}/g) ?? [];
  const isHash = (part: string): boolean => /^g?[\da-f]{40}$|^[\da-f]{64}$/.test(part); // as in build-9fceb02…
  if (parts.some((part) => !isHash(part) && (isRandom(part) || MANY_NUMBERS.test(part)))) return true;
  const hasBothCases = /[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z]\d+[A-Z]/.test(token);
  return token.length >= MIN_TOKEN_LENGTH && hasBothCases && isRandom(token);
}

/** Base64 has slashes too, but no word between them. */
function isPathOrUrl(token: string, { before, after }: Surroundings): boolean {
  if (FILE_NAME.test(token) || before.endsWith("\\") || /^\\+[^\\nrt"']/.test(after)) return true;
  if (token.includes("+") || token.endsWith("=")) return token.startsWith("//") && before.endsWith(":");
  return /(?:^|\/)(?:~|[A-Z]?[a-z_-]{3,}\d?)\/|\.\w*\//.test(token.slice(0, CONTEXT_LENGTH));
}

/** In a URL, a random segment after `/users/` is an id. One after `/v2/` or `/token/` is a key. */
function isKeyInUrl(url: string): boolean {
  const key = KEY_IN_URL.exec(url.slice(0, 400))?.[1];
  return key !== undefined && !isUuid(key) && (isRandom(key) || /^[\da-f]{20,39}$/.test(key));
}

/** Base64 of a password, of `user:password`, of a URL with a password, or of text that names a secret. */
function encodesSecret(token: string): boolean {
  if (!/^[A-Za-z\d+/]+=*$/.test(token)) return false;
  const text = Buffer.from(token.slice(0, 1024), "base64").toString("latin1").trim();
  if (!/^[\s -~]+$/.test(text)) return false;
  if (/^[\w.@-]*:\S{4,}$|:\/\/[^\s:]*:\S{1,256}@/.test(text) || isPasswordLike(text)) return true;
  return [...NAMED_RULES, ...FIELD_RULES].some((rule) => rule.cue.test(text) && [...rule.find(text)].length > 0);
}

function isUnnamedPassword(word: string, { before, after }: Surroundings): boolean {
  if (!/[\d!#$^*]/.test(word) || !isPasswordLike(word) || KNOWN_ID.test(word) || /[\\@]$|\/\S*\/$/.test(before)) {
    return false;
  }
  // In `user/password@host`, the host is part of the word.
  const isStrong = [word, word.replace(/@\w+$/, "")].some(isStrongPassword);
  if (isStrong && word.length >= 12 && SCATTERED_SIGNS.test(word) && isRandom(word)) return true;
  const previous = lastWords(before, 1).join();
  if (ID_WORDS.has(previous) || HASH_WORDS.has(previous)) return false;
  const followsUser = /[\s"'][a-z]+:$/.test(before) && !/[-_]/.test(word);
  if (isStrong && (AFTER_USER.test(before) || (CALLED_PASSWORD.exec(after)?.index ?? Infinity) < 32)) return true;
  return (isStrong || followsUser) && BEFORE_PASSWORD.test(before.trimEnd().split(/\s+/).slice(-8).join(" "));
}

/** Both cases and a digit or a sign, as most systems demand, but not as in a name such as `OAuth2Client`. */
function isStrongPassword(word: string): boolean {
  if (!/[a-z]/.test(word) || !/[A-Z]/.test(word) || /[-_].*[-_]/.test(word)) return false;
  return /[!#$%^&*]|^[A-Za-z@_-]+[^A-Z\d]\d{2,}$|^[A-Z][a-z]*\d+[a-z]/.test(word) || isRandom(word);
}

/** In lower case, with names split into their words. Words that only join others are left out. */
function lastWords(text: string, count: number): string[] {
  const words = text
    .slice(-count * 20)
    .replace(/\\+[nrt]/g, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ")
    .replace(NO_SECRET, "id")
    .split(" ");
  return words.filter((word) => !["", "is", "was", "the"].includes(word)).slice(-count);
}
