// What a value is, judged by its own characters.
import { oneOf, re, wordSet } from "./rule.ts";

/** No stand-in or message is longer, which also bounds the text that is searched twice. */
const LONGEST_HARMLESS = 160;
/** Enough of a value to tell whether it was generated. */
const SAMPLE_LENGTH = 96;

const REFERENCE = startingWith(
  re`\$(?:[{(]|[A-Z_][A-Z\d_]*(?![\w$@#!%^&*])|[a-z_:]+$|env:|\d$)`, // $TOKEN, $(cat file), $1
  re`%\w+%|%s$`,
  re`\{\{|\{[\w.]+\}?$|<[\w -]+>?$`, // a slot in a template
  "[*x.…•]+$", // a mask
);
const CODE = startingWith(
  re`(?:[a-z_]+(?:[A-Z][a-z]+)*\.)*[A-Za-z_]+[([](?:$|["'\w.]+[)\]]?$)`, // getToken(), tokens[0]
  re`(?:process|os|self|this|env|config|settings|secrets|args|req|var)\.[\w.…]+$`,
);
/** A word with a year or another word in brackets, which only looks like a call. */
const BRACKETED_WORD = /^(?:[A-Za-z]+[([]\d{3}|[A-Z][a-z]+\(\w|[a-z]+\(\d)/;
const LITERAL = /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|ok|\d)$/i;
const PUNCTUATION = /^(?:[^\w\x80-\uffff]+…?|…(?:\W.*)?|[[{]["'].*)$/;
const PLACEHOLDER = /^(?:your[-_][a-z_-]+|[A-Z_]+_(?:TOKEN|KEY|SECRET|PASSWORD|HERE))$/;
const PATH = /^(?:(?:~|\.{1,2}|[A-Z]:)[/\\]|\/(?:[a-z]+$|[\w.-]+\/))/;
const HASH_LIKE = /^(?:[\da-fA-F-]{20,}|(?=.*\d)(?:[a-z\d]{20,}|[A-Z\d]{20,})|[A-Za-z\d+/]+=+)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The words with which a message goes on after "password:". */
const MESSAGE_WORDS = wordSet(
  `is are was not no and or but to in on of for from with as at by if it its this that when then so you must should can
  cannot could does has will too only still see use new await bad wrong empty blank unset invalid incorrect unknown
  optional error permission authentication command connection timeout sorry please field value flag option argument
  parameter instead write read missing nothing failing parsing reading using fail work need take break require expect
  ignore leak show lack expire hang contain prompt`,
);
const OTHER_MESSAGE_WORD = /^(?:[a-z]+n't|[a-z]{3,10}ed)$/;

function startingWith(...patterns: string[]): RegExp {
  return new RegExp(`^${oneOf(...patterns)}`);
}

/** A variable, a template slot or a mask. */
export function isReference(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && REFERENCE.test(value);
}

export function isPath(value: string): boolean {
  return PATH.test(value) && !(/^[A-Za-z\d+/=]+$/.test(value) && isRandom(value));
}

/** Something that stands where a secret would, or says where to find it. */
export function isStandIn(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  const isCode = CODE.test(value) && !BRACKETED_WORD.test(value);
  return isCode || isPath(value) || [REFERENCE, LITERAL, PUNCTUATION, PLACEHOLDER].some((kind) => kind.test(value));
}

/** How an error text goes on after "password:", also when clipped or in a script without spaces. */
export function isMessage(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  if (/^(?:an?|the|\d{3}|[a-z]+…|[^!-~]+)$/i.test(value)) return true;
  const first = /^([a-z']+)(?:$|[ ,.!?][a-z\d ,.'!?]*$)/.exec(value.toLowerCase())?.[1] ?? "";
  return MESSAGE_WORDS.has(first) || MESSAGE_WORDS.has(first.replace(/s$/, "")) || OTHER_MESSAGE_WORD.test(first);
}

/** What follows a flag that was given no value. */
export function isNoArgument(value: string): boolean {
  return isStandIn(value) || isMessage(value) || /^--?[a-z-]+$/.test(value);
}

/** Words, alone or joined as in a slug or a name in code. */
export function isWords(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  return value
    .split(/[-_./ …'"]|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/)
    .every((part) => /^(?:[A-Z]?[a-z]{0,15}|[A-Z]{1,12}|\d{1,2})$/.test(part));
}

/** One word, or a phrase about tokens such as "token-based". */
export function isTerm(value: string): boolean {
  return /^(?:(?:token|auth)[a-z/-]{0,24}|oauth2)$/i.test(value) || (!/[.-]/.test(value) && isWords(value));
}

export function isUuid(value: string): boolean {
  return UUID.test(value);
}

/** Neither words nor a number, a version or an address: what a person or a program would choose as a password. */
export function isPasswordLike(value: string): boolean {
  if (!/^\S{7,}$/.test(value) || !/[a-z]/i.test(value) || isWords(value) || isStandIn(value)) return false;
  const isAddressOrSlug = /:\/\/|^[a-z\d]+[-.][a-z\d.-]+$/.test(value);
  const isAlgorithm = /^(?:sha|base|argon|pbkdf|utf)-?\d\w{0,8}$/i.test(value);
  return !isAddressOrSlug && !isAlgorithm;
}

/** A password-like word with a digit or a sign in it, that is no name, path or piece of code. */
export function isTypedPassword(value: string): boolean {
  const isMixed = /\d|[!#$%^&*]\w/.test(value) || isRandom(value);
  const isName = /^[a-z]+(?:_[a-z]+\d*)+$/.test(value);
  return isMixed && !isName && /^[^\s/:,;([{<]+$/.test(value) && isPasswordLike(value);
}

/** Random characters, a hash or a UUID: what a program would issue as a key. */
export function isKeyLike(value: string): boolean {
  return value.length >= 15 && (isRandom(value) || HASH_LIKE.test(value));
}

/** Names are made of words that can be spoken. In generated text, few characters happen to form one. */
export function isRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  const pieces = sample.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const length = pieces.join("").length;
  const spoken = pieces.filter(isSpeakable).join("").length;
  // Dates, versions and lists of abbreviations have few words too, but their pieces are set apart.
  const joints = pieces.length - (sample.match(/[A-Za-z\d]+/g)?.length ?? 0);
  return spoken < length * 0.55 && joints >= Math.max(3, length / 6);
}

/** Whether it could be a word: it has a vowel, and no run of letters that English avoids. */
function isSpeakable(piece: string): boolean {
  const word = piece.toLowerCase();
  const consonants = word.replace(/th|ch|sh|ck|ng|ght|tr|st|bj|^js/g, "c");
  return (
    piece.length >= (/^[A-Z]+$/.test(piece) ? 4 : 3) &&
    /[aeiouy]/.test(word) &&
    !/[^aeiouy]{4}|^[^aeiouy]{3}|q[^ul]|[jv][^aeiouy]|[^aeioun][xzj]/.test(consonants)
  );
}
