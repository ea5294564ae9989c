// Values that stand apart from their name: in another field, on the other side of a change, or further down a list.
import { ASSIGNMENT, NAME_END, SECRET_NAME } from "./named.ts";
import { MARKER, oneOf, patternRule, QUOTE, QUOTED, type Replacement, re, type SecretRule, SPACE } from "./rule.ts";
import { isKeyLike, isNoArgument, isPasswordLike, isStandIn, isTypedPassword } from "./values.ts";

/** `name: DB_PASSWORD` */
const NAME_FIELD = re`(?:name|key|variable|output)${NAME_END}\s*[:=>\s]\s*${QUOTE}?[\w./:-]{0,80}?${SECRET_NAME}\b`;
/** `value:` or `default =` */
const VALUE_FIELD = re`(?<![a-z](?<!\\n))(?:parameter)?(?:value|default)${NAME_END}\s*[:=>]\s*`;
/** Some more of the same object: it neither closes, nor starts a list item, nor names something else. */
const OTHER_FIELDS = re`(?:(?!\s-\s+(?!\s|value)|/>|\b(?:name|key)${NAME_END}\s*[:=>])[^{}]){0,120}?`;

/** A secret that an earlier rule replaced. */
const AFTER_MARKER = re`\[REDACTED\]${QUOTE}?`;
const ARROW = re`\s*(?:->|=>|→)\s*`;
const KEY = re`[\w+/-]{16,512}={0,2}(?![\w=:])`;
const NEXT_ITEM = re`${QUOTE}?(?:,${SPACE}?|${SPACE}-\s)${QUOTE}?`;

const DATA_BLOCK = /(?:\b|\\n)(?:data|stringData)\\*"?:\s*/g;
const DATA_FIELD = new RegExp(
  re`(?<lead>[{,]?${SPACE}?${QUOTE}?(?!(?:kind|type|metadata|apiVersion|data|stringData)\W)[\w.-]{1,80}${QUOTE}?:\s*${QUOTE}?)` +
    re`(?<value>[^\s"'\\{]+)${QUOTE}?`,
  "y",
);

const name = "assigned_secret";
const IN_FIELD = { name, cue: /(?:value|default)[\\"']{0,4}\s{0,20}[:=>]/i };
const BESIDE_MARKER = { name, cue: /\[REDACTED\]/ };

export const FIELD_RULES: readonly SecretRule[] = [
  patternRule({
    ...IN_FIELD,
    lead:
      oneOf(
        re`${NAME_FIELD}(?:</\w+>|${QUOTE}?\s*\{)?${OTHER_FIELDS}`, // name: DB_PASSWORD, type: …, value: …
        re`${SECRET_NAME}${NAME_END}:?\s*\{${OTHER_FIELDS}`, // "password": { "value": …
        re`sensitive${NAME_END}:\s*true,${OTHER_FIELDS}`,
        re`${AFTER_MARKER},?${SPACE}[+>]\s*${QUOTE}?`, // the second side of a diff
      ) + VALUE_FIELD,
    isHarmless: isStandIn,
  }),
  // DB_PASSWORD, default: …
  patternRule({
    ...IN_FIELD,
    lead: `${SECRET_NAME}${NAME_END},?${SPACE}?${QUOTE}?${VALUE_FIELD}`,
    isHarmless: isNoArgument,
  }),
  // A name such as STRIPE_KEY often holds something else.
  patternRule({
    ...IN_FIELD,
    lead: re`(?<!cache|public)_key${QUOTE}?,?${SPACE}?${QUOTE}?${VALUE_FIELD}`,
    isHarmless: (value) => !isKeyLike(value) && !isTypedPassword(value),
  }),
  // The value comes before its name.
  patternRule({
    ...IN_FIELD,
    lead: `${VALUE_FIELD}(?=${OTHER_FIELDS}${NAME_FIELD})`,
    isHarmless: (value) => !isPasswordLike(value) && !isKeyLike(value),
  }),
  // password = "old" -> "new", in a plan
  patternRule({
    name,
    cue: /(?:->|=>|→)\s?\\*["']/,
    lead: oneOf(AFTER_MARKER, `${SECRET_NAME}${ASSIGNMENT}(?:null|${QUOTE}{2})`) + ARROW,
    secret: QUOTED,
    isHarmless: isStandIn,
  }),
  // "from old to new", in a sentence, a failed comparison or a list of changes
  patternRule({
    ...BESIDE_MARKER,
    lead:
      AFTER_MARKER +
      oneOf(
        ARROW,
        re`\s+(?:to|with|and|or)\s+(?:equal\s+|be\s+)?`,
        re`,?\s*(?:but\s+)?${QUOTE}?(?:new|after|got|was|actual|received)${NAME_END}:?\s*`,
        re`[\s│└─]{1,12}\[\+\]\s+`,
      ),
    isHarmless: (value) => !isTypedPassword(value) || /^[\da-f]+$|[-.]/.test(value),
  }),
  // The rest of a list of keys.
  patternRule({
    ...BESIDE_MARKER,
    lead: AFTER_MARKER + NEXT_ITEM,
    secret: re`${KEY}(?:${NEXT_ITEM}(?=[a-z_-]{0,32}\d)${KEY}){0,100}`,
    isHarmless: (value) => !isKeyLike(value.split(/[\s,"'\\]/, 1).join()),
  }),
  { name, cue: /kind\W{1,12}Secret\b|Opaque|get secrets?\b/, find: findKubernetesData },
];

/** Every field under `data` in a Kubernetes Secret, whatever its name. */
function* findKubernetesData(text: string): Generator<Replacement> {
  let end = 0;
  for (const block of text.matchAll(DATA_BLOCK)) {
    if (block.index < end) continue;
    DATA_FIELD.lastIndex = block.index + block[0].length;
    for (let field = DATA_FIELD.exec(text); field; field = DATA_FIELD.exec(text)) {
      const { lead = "", value = "" } = field.groups ?? {};
      const start = field.index + lead.length;
      end = start + value.length;
      const isRedacted = /^\[[A-Z]*[\]…]/.test(value);
      if (!isRedacted && !isNoArgument(value)) yield { start, end, marker: MARKER };
    }
  }
}
