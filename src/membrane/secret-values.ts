// What a matched value is, when the shape of the text around it does not say.

/** No stand-in or message is longer, which also bounds the text that is searched twice. */
const LONGEST_HARMLESS = 160;
const REFERENCE =
  /^(?:\$(?:[{(]|[A-Z_][A-Z\d_]*(?![\w$@#!%^&*])|[a-z_:]+$|env:|\d$)|%\w+%|%s$|\{\{|\{[\w.]+\}?$|<[\w -]+>?$|[*x.…•]+$)/;
const LITERAL =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|ok|\d|[^\w\x80-\uffff]+…?|[[{]["'].*)$/i;
const PLACEHOLDER = /^(?:your[-_][a-z_-]+|[A-Z_]+_(?:TOKEN|KEY|SECRET|PASSWORD|HERE))$/;
const PATH = /^(?:(?:~|\.{1,2}|[A-Z]:)[/\\]|\/(?:[a-z]+$|[\w.-]+\/))/;
const CODE =
  /^(?:[a-z_]+(?:[A-Z][a-z]+)*\.)*[A-Za-z_]+[([](?:$|["'\w.]+[)\]]?$)|^(?:process|os|self|this|env|config|settings|secrets|args|req|var)\.[\w.]+$/;
/** A word with a year or another word in brackets, which only looks like a call. */
const BRACKETED_WORD = /^(?:[A-Za-z]+[([]\d{3}|[A-Z][a-z]+\(\w|[a-z]+\(\d)/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** The end of a name that is about a secret without holding one, such as PASSWORD_FILE. */
const DESCRIPTION =
  /(?:file|path|dir|ur[li]|id|name|arn|ref|env|var|length|policy|regex|pattern|type|encoder|hasher|algorithm|version|manager|field|input|error|at|date)s?(?:\W|$)/i;
const HASH_LIKE = /^(?:[\da-f-]{20,}|(?=.*\d)[a-z\d]{20,}|[A-Za-z\d+/]+=+)$/;
const NAMES_NO_SECRET = /^(?:key|pass\b|auth\s)|_(?:id|name|hash|sha|digest)/i;
const MESSAGE_WORD =
  /^(?:(?:an?|the)$|\d{3}$|[a-z]+n't|is|are|was|not|no|and|or|but|to|in|on|of|for|from|with|as|at|by|if|it|its|this|that|when|then|so|you|must|should|can|cannot|could|does|has|will|too|only|still|see|use|new|await|bad|wrong|empty|blank|unset|invalid|incorrect|unknown|optional|error|permission|authentication|command|connection|timeout|sorry|please|field|value|flag|option|argument|parameter|instead|write|read|[a-z]{3,10}ed|(?:miss|noth|fail|pars|read|us)ing|(?:fail|work|need|take|break|require|expect|ignore|leak|show|lack|expire|hang|contain|prompt)s?)(?:$|[ ,.!?][a-z\d ,.'!?]*$)/i;

/** A variable, a template slot or a mask. */
export function isReference(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && REFERENCE.test(value);
}

/** Something that stands where a secret would, or says where to find it. */
export function isStandIn(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  const isPath = PATH.test(value) && !isGenerated(value);
  const isCode = CODE.test(value) && !BRACKETED_WORD.test(value);
  return isPath || isCode || REFERENCE.test(value) || LITERAL.test(value) || PLACEHOLDER.test(value);
}

/** How an error text goes on after "password:", also when clipped or in a script without spaces. */
export function isMessage(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && (MESSAGE_WORD.test(value) || /^[A-Za-z]+…$|^[^!-~]+$/.test(value));
}

export function isNoArgument(value: string): boolean {
  return isStandIn(value) || isMessage(value) || /^--?[a-z-]+$/.test(value);
}

/** One word, or a phrase about tokens such as "token-based". */
export function isTerm(value: string): boolean {
  return /^(?:(?:token|auth)[a-z/-]{0,24}|oauth2)$/i.test(value) || (!/[.-]/.test(value) && isWords(value));
}

/** Words, alone or joined as in a slug or a name in code. */
export function isWords(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  return value
    .split(/[-_./ …'"]|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/)
    .every((part) => /^(?:[A-Z]?[a-z]{0,15}|[A-Z]{1,12}|\d{1,2})$/.test(part));
}

/** Neither words nor a number, a version or an address: what a person or a program would choose as a password. */
export function isPasswordLike(value: string): boolean {
  return (
    /^(?=.*[a-z])[^\s]{8,}$/i.test(value) &&
    !/:\/\/|^[a-z\d]+[-.][a-z\d.-]+$/.test(value) &&
    !isWords(value) &&
    !isStandIn(value)
  );
}

export function isKeyLike(value: string): boolean {
  return isGenerated(value) || HASH_LIKE.test(value);
}

export function isUuid(value: string): boolean {
  return UUID.test(value);
}

export function describesSecret(name: string): boolean {
  return DESCRIPTION.test(name);
}

/** A name under which a hash or a UUID is usually just that. */
export function namesNoSecret(name: string): boolean {
  return NAMES_NO_SECRET.test(name);
}

/** Letter case changes far more often in a generated key than in a name, and never in a hash or a UUID. */
export function isGenerated(value: string): boolean {
  const head = value.slice(0, 64);
  const changes = head.match(/[a-z\d][A-Z](?![a-z]{3})|[A-Z]{2}[a-z](?![a-z]{2})|[A-Z]\d[a-z]/g)?.length ?? 0;
  return /[a-z]/.test(head) && changes >= 3;
}
