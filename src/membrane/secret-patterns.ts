// The pieces that the secret rules are built from.
// Patterns are kept as source text, so that only those a text calls for are ever compiled. To stay linear,
// a pattern starts at a literal, and a part that may fail is bounded or stops where the next match would start.
// Spaces and line breaks are alike to every rule, because stored text has its whitespace collapsed.

export const re = String.raw;

/** Not inside a word. The end of an escape, as in `\n` or `%3D`, is no word. */
export const START = re`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-Fa-f]{2}))`;
export const ALNUM = "[A-Za-z0-9]";
const MIXED_CASE = re`[\w-]{0,24}?${ALNUM}[A-Z]`;
const NO_WORD_FIRST = re`(?:(?:proj|ant|api\d\d|or|v1|test|live)-){0,2}(?:[a-z\d]{16}|[a-z]{0,9}\d(?:[a-z]{1,9}\d|\d{4}))`;
const NO_WORD_SOON = re`(?:[a-z\d]{1,15}[-_]){0,4}(?=[a-z]{0,15}\d)(?=[\da-f]{0,15}[g-z])[a-z\d]{16}`;
/** The body of a key that may hold hyphens, as against a slug of words such as `sk-learn-import-fails`. */
export const BODY = re`(?=${MIXED_CASE}|${NO_WORD_FIRST}|${NO_WORD_SOON})[\w-]{16,}`;

export const QUOTE = re`\\{0,3}["'\x60]`;
export const CJK = re`\u2e80-\ud7ff\uff00-\uffef`;
const VALUE_END = re`[.:)\]}>]{0,4}(?:$|\s|</|\\[nr]|${QUOTE}(?!\w)|[,;&](?:$|[\s"'\\&]|[\w ]{1,40}[=:])|(?<![${CJK}])[${CJK}])`;
const OWN_BRACKET = re`(?:(?<=\w\([\w.]{1,40})\)|(?<=\w\[\w{1,40})\])?`;
export const BARE = re`(?!\[REDACTED\])[^\s,;&"'\x60\\=]\S*?(?!(?<=\[REDACTED)\])(?=${VALUE_END})${OWN_BRACKET}`;
export const QUOTED = re`(?<quote>\\{0,3}(?:"""|'''|["'\x60]))(?![\s"'\x60]|\\+["']|[,;.)\]}]+(?:$|[\s"']))[^]{1,1024}?(?<!\\)\k<quote>`;
/** Google shows these in four groups, and people paste them so. */
const APP_PASSWORD = re`[a-z]{4}(?:\s[a-z]{4}){3}(?=${VALUE_END})`;
/** Quoted, bare, or quoted and cut off. The next setting, which follows an empty one, is no value. */
export const VALUE = re`${QUOTED}|${APP_PASSWORD}|(?!(?<=\s)[a-z_-]{1,40}(?:=[^\s=]|:(?!\S)))(?:${QUOTE}(?![.)\]}]))?${BARE}`;

const BREAK = re`(?:\s+|(?:\\{1,2}[nr]){1,2}\s*)`;
export const NAME_END = re`[\\"'\x60\]*]{0,5}`;
/** Where a list of values opens, which a marker, whole or clipped, does not. */
export const LIST = re`(?:\[\]string\{|\[(?!REDACTED|[A-Z]{0,7}…)${BREAK}?)`;
/** What can stand before a value's first quote: a list's opening, or Python's mark for bytes. */
export const OPENER = `(?:${LIST}|b)(?=${QUOTE})`;
/** From a name to the next argument of a call. */
export const NEXT_ARGUMENT = re`${QUOTE},\s*(?:default=|b)?(?=${QUOTE})`;
/** From a variable to the value that stands in when it is not set. */
const FALLBACK = re`\)?\s*(?:\|\||\?[?:]|(?<=[)\]]\s)or)(?=\s*${QUOTE})`;
/** From a name that is itself a field to the field with its value, as in Kubernetes, XML and Terraform. */
const TO_VALUE_FIELD = re`(?:,|,?${BREAK})(?:${NAME_END}value|\{\s*default)${NAME_END}\s*[:=]`;
/** The ways that JSON, YAML, headers, Ruby, Go, typed code and Kubernetes tie a value to a name. */
export const TIE = re`${NAME_END}(?:\s*(?::\s*&?str(?:ing)?\s*=|=>|:=|<-(?=\s)|[:：](?!:)(?:\*\*|\s+[|>]-?${BREAK})?|=)|${TO_VALUE_FIELD}|${FALLBACK})\s*(?:${OPENER}|(?!${OPENER})(?:${LIST}(?=\w))?)`;
export const HEADER_TIE = `(?:${TIE}|${NEXT_ARGUMENT})(?:${QUOTE})?`;
/** The few words of a message between a name and its value: "key provided:", "password for admin is". */
const ASIDE = re`(?:\s+[a-z]{2,12}){1,3}:\s|(?:\s+for(?:\s+[\w@.-]{1,40}){1,3}?)?\s+(?:is|was|(?:set\s+|changed\s+)?to)\s`;
/** The ways that a sentence, a table, a command or a call does. */
export const LOOSE_TIE = re`(?:${NEXT_ARGUMENT}|${NAME_END}(?:${ASIDE}|\)\.(?:fill|type)\(|\s[|(]|\s)\s*)`;
/** Before the first value of a YAML list. */
export const FIRST_ITEM = re`(?:(?:\\{1,2}[nr]){0,2}\s{0,16}-\s)?(?:${QUOTE})?`;
/** Between the values of a list, in code, `.env` or YAML. */
export const NEXT_ITEM = re`(?:(?:${QUOTE})?,${BREAK}?|(?:${QUOTE})?${BREAK}-\s)(?:${QUOTE})?`;
export const PASSWORD = "pass(?:word|wd|phrase)|pwd|psk|密码|パスワード";
/** Short for a password, except in the output of `go test`. */
export const PASS = re`pass(?<!---\s+pass)`;
export const KEY_KIND = "api|access|secret|private|account|auth|master|signing|encryption|license|subscription";
export const SECRET_NAME = `(?:${PASSWORD}|secret|token|(?:${KEY_KIND})[-_]?key|_pass|_auth)`;
/** Names that often hold something else, so that only a generated value counts. */
export const LOOSE_NAME = re`(?:${PASSWORD}|secret|token|key(?:-data)?|salt|auth|credentials?|_pat|_pw|${PASS})`;

/** A name that says a secret, followed by something that could be its value. */
export const NAME_CUE = re`${LOOSE_NAME}\w{0,24}${NAME_END}(?:\s*(?:[:=：>|]|<-|%3D)|\)\.|[\s(]${QUOTE}|${TO_VALUE_FIELD}|${NEXT_ARGUMENT}|${FALLBACK}|${ASIDE}|,?${BREAK}(?:[^\s\d]{0,40}\d|\S{15}))`;
/** Some arguments of a command, before the one that matters. */
export const ARGUMENTS = re`(?:\s+\S{1,80}){0,8}?\s+`;
/** Commands and calls that take a password by position, with no name beside it. */
export const TAKES_PASSWORD = re`htpasswd\s|sqlplus\s|oracle:thin:|smbclient\s|https?\s+(?:-a|--auth)\s|mc\s+alias\s|(?:add_user|change_password)\s|(?:btoa|b64encode|(?:mysqli_|pg_)connect|getConnection|PDO)\(|type=${QUOTE}password`;
const TYPED = re`[\w!#$^*+-]`;
/** Letters of both cases and a digit, as most systems demand of a password. */
export const STRONG_PASSWORD = re`(?=${TYPED}{0,63}?[a-z])(?=${TYPED}{0,63}?[A-Z])(?=${TYPED}{0,63}?\d)${TYPED}{8,64}(?=@|${VALUE_END})`;
/** What follows a host, as against a password that starts with digits. */
export const PORT = re`\d{1,5}(?:\\?/|[?#,)][^\s@]{0,256}[=/])`;

export const BASE64 = "[A-Za-z0-9+/=]";
export const PEM_GAP = re`(?:[\s"',>#]|\\{1,2}[nr]|\+\s)+`;
export const PEM_LINES = re`${BASE64}{16,}(?:${PEM_GAP}${BASE64}{16,}){0,400}`;
export const pemEdge = (edge: string): string => `-----${edge} [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----`;
