// Values whose name shows that they are secret: `password=…`, `"apiKey": "…"`, and the many other ways to assign one.
import { MARKER, oneOf, patternRule, QUOTE, QUOTED, re, type SecretRule, SPACE } from "./rule.ts";
import { isKeyLike, isMessage, isNoArgument, isStandIn, isTerm, isTypedPassword, isWords } from "./values.ts";

export const PASSWORD = oneOf(
  "pass(?:word|wd| ?phrase|code)|pwd|psk",
  "passwort|wachtwoord|contraseña|senha|mot de passe|пароль|密码|パスワード|비밀번호",
);
export const KEY_KIND = oneOf(
  "api|access|secret|private|account|auth|master|signing|encryption|license|subscription|admin|deploy|jwt|hmac",
);
/** The end of a name whose value is a secret, whatever it looks like. */
export const SECRET_NAME = oneOf(PASSWORD, "secret", "token", `${KEY_KIND}[-_]?key`, "_pass", "_auth", "_pw");
/** The end of a name that is about a secret without holding one, such as PASSWORD_FILE. */
export const DESCRIPTION = oneOf(
  "file|path|dir|ur[li]|id|name|arn|ref|env|var|length|policy|regex|pattern|type|encoder|hasher|algorithm|version",
  "manager|field|input|error|at|date|count|limit|usage|endpoint|sock|helper|command",
);

/** The quote, bracket or bold mark that closes a name. */
export const NAME_END = re`[\\"'\x60\]*]{0,5}`;
/** The start of a list, but not the `[` of a marker, whole or clipped. */
export const LIST_START = re`(?:\[\]string\{|\[(?!REDACTED|[A-Z]{0,7}…)${SPACE}?)`;
/** A list's opening, or the mark for bytes in Python or Go. */
const BEFORE_QUOTE = re`(?:\[\]byte\(|${LIST_START}|b)(?=${QUOTE})`;
/** From one quoted argument of a call to the next. */
export const NEXT_ARGUMENT = re`${QUOTE},\s*(?:default=|b)?(?=${QUOTE})`;
const SIGN = oneOf(
  re`:\s*&?str(?:ing)?\s*=`, // password: str = …
  re`=>|:=|<-(?=\s)|=`,
  re`(?:\[[^\s\]]{0,40}\]|\([\w ]{1,40}\)):`, // a prompt: Password [None]: …
  re`[:：](?!:)(?:\*\*|\s+[|>]-?${SPACE})?`, // also in bold, and before a YAML block
);
/** From a name to its value, in JSON, YAML, headers and most languages. */
export const ASSIGNMENT = re`${NAME_END}\s*${SIGN}\s*(?:${BEFORE_QUOTE}|${LIST_START}(?=\w))?`;

/** Whose password it is, as in "password for user admin". */
const ASIDE = re`(?:\s+[a-z]{2,12}){0,2}\s+for(?:\s+\S{1,80}){1,3}?`;
const VERB = re`(?:\s+(?:is|was|from|[|│]|(?:set\s+|changed\s+)?to):?)`;

/** A name, then a sign of something that could be its value. Most sentences about a token or a password have none. */
const NAME_CUE = new RegExp(
  re`(?:${PASSWORD}|pass|secret|token|key|_auth|pw|_pat|creds|credential|mnemonic)\w{0,24}` +
    oneOf(re`[^\w\s.,;/-]`, re`\s+(?:[^a-z\s]|is\s|was\s|f(?:or|rom)\s|to\s|[a-z]{12}|[a-z]*\d)`),
  "i",
);
const NAMED = { name: "assigned_secret", cue: NAME_CUE };

export const NAMED_RULES: readonly SecretRule[] = [
  // name=value, redacted in the form that the original extension wrote.
  patternRule({
    ...NAMED,
    lead: re`${SECRET_NAME}(?:(?<!token)_?\d)?\s*=(?!>|\s*${BEFORE_QUOTE})\s*`,
    isHarmless: (value, lead) => isStandIn(value) || (/\s$/.test(lead) && !value.includes(" ") && isMessage(value)),
    replacement: (lead) => `${lead.slice(0, lead.indexOf("=")).trimEnd()}=${MARKER}`,
  }),
  // name: value, and every other sign.
  patternRule({
    ...NAMED,
    lead:
      re`(?:\w[-_]?(?=token))?${SECRET_NAME}(?:(?<!token)_?\d)?(?<!unexpected\s+token)` +
      oneOf(
        re`(?!\s*=(?!>|\s*${BEFORE_QUOTE}))${ASSIGNMENT}`,
        re`${QUOTE}?>(?=[^\s<>]{1,256}</)`, // <password>…</password>
        re`</key>\s*<string>`,
        re`${NAME_END}\)?\s*(?:\|\||\?[?:]|(?<=[)\]]\s)or)\s*(?=${QUOTE})`, // env.PASSWORD || "…"
      ),
    // A lone "token:" is as often the start of a message as of a setting.
    isHarmless: (value, lead) => isStandIn(value) || isMessage(value) || (/^token\s*:/i.test(lead) && isTerm(value)),
  }),
  // In code: env.get("PASSWORD", "…"), setPassword("…"), password "…", { pass: "…" }
  patternRule({
    ...NAMED,
    lead: oneOf(
      re`(?:define|env|fetch|fill|type|(?:set|get|put|add)\w{0,20})\(\s*${QUOTE}[\w.#-]{0,40}?${SECRET_NAME}${NEXT_ARGUMENT}`,
      re`(?:set|with|\.)_?(?:${PASSWORD}|api_?key)\(`,
      `mnemonic${ASSIGNMENT}`,
      re`${PASSWORD}${QUOTE}\)\.(?:fill|type)\(`, // in a browser test
      re`(?:${PASSWORD}|#define\s+\w{0,40}?${SECRET_NAME})\s+(?:is\s+|was\s+)?(?=\\*["'])`,
      re`(?:[{,($.]\s*|${QUOTE}|user(?:name)?:\s\S{1,80}\s+)pass${ASSIGNMENT}`,
    ),
    secret: QUOTED,
    isHarmless: isNoArgument,
  }),
  // In a comparison, where the other side is as often a word such as "string".
  patternRule({
    ...NAMED,
    lead: re`${SECRET_NAME}${NAME_END}\s*[=!]==?\s*`,
    secret: QUOTED,
    isHarmless: (value) => !isTypedPassword(value) && !isPassphrase(value),
  }),
  // In a URL that is itself a parameter.
  patternRule({
    ...NAMED,
    lead: `${SECRET_NAME}%3D`,
    secret: re`(?:[\w.~!*-]|%(?!26)[\da-f]{2}){1,1024}(?<!\.)`,
    isHarmless: isStandIn,
  }),
  // Names that often hold something else: PASSWORD_ADMIN, dbPass, DD_APP_KEY.
  patternRule({
    ...NAMED,
    lead:
      oneOf(
        re`(?:${PASSWORD}|secret|api_?key|_pass(?=_)|(?:token|_key)(?=_))\w{1,24}(?<!${DESCRIPTION}s?)`,
        re`(?<!by|---\s+)pass|\bpw|creds|credentials|${KEY_KIND}\skey`,
        "(?<!cache|public|idempotency|primary|foreign|partition|sort|recurrence)_(?:key|pat|credentials?)",
      ) + ASSIGNMENT,
    isHarmless: (value) => !isKeyLike(value) && !isTypedPassword(value),
  }),
  // A variable's name and its value in two columns, or as a pair.
  patternRule({
    ...NAMED,
    lead: re`_(?:password|secret|token|(?<=${KEY_KIND}_)key)${oneOf(re`\s+(?:[|│]\s+)?`, NEXT_ARGUMENT)}`,
    isHarmless: (value) => !isTypedPassword(value) || /^[\da-f]{7,12}$/.test(value),
  }),
  // In a sentence, a table or a prompt: "the password for admin is …".
  patternRule({
    ...NAMED,
    lead: re`(?:${PASSWORD}|\bpw|\bsecret(?=\s+(?:is|was)\s))${NAME_END}${oneOf(re`${ASIDE}(?::|${VERB})`, re`${VERB}?`)}\s+`,
    isHarmless: (value, lead) => !isTypedPassword(value) && !(/(?::|\bis)\s+$/.test(lead) && isPassphrase(value)),
  }),
];

/** Three or more words, joined. */
function isPassphrase(value: string): boolean {
  return /^[a-z]{3,}(?:-[a-z]{3,}){2,}$/i.test(value) && isWords(value);
}
