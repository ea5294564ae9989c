// Secrets in HTTP headers, cookies and URLs.
import { ASSIGNMENT, LIST_START, NAME_END, NEXT_ARGUMENT } from "./named.ts";
import { CJK, MARKER, oneOf, patternRule, QUOTE, re, type SecretRule } from "./rule.ts";
import { isMessage, isReference, isStandIn, isTerm, isUuid, isWords } from "./values.ts";

const TO_HEADER_VALUE = `${oneOf(ASSIGNMENT, NEXT_ARGUMENT)}${QUOTE}?`;
const SCHEME = oneOf("basic|token|bot|api-?key|key|negotiate|ntlm|ssws|oauth");

const COOKIE = { name: "cookie_header", cue: /cookie[^-]|-b\s+\S{1,80}=/i };
const COOKIE_NAME = re`[\w.-]{1,80}=`;
const COOKIE_VALUE = re`(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]+)`;
const LIST_END = re`${QUOTE}?(?:\s|\\{1,2}[nr]){0,16}(?:[\]}…]|$)`;

/** A slash, also as some JSON writers escape it. */
const SLASH = re`\\?/`;
const WEBHOOK = oneOf(
  re`hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers)/`,
  re`discord(?:app)?\.com/api/(?:v\d+/)?webhooks/`,
  re`office(?:365)?\.com/webhook(?:b2)?/`,
  re`hooks\.zapier\.com/hooks/`,
  "/bot/v2/hook/|/webhooks/incoming/",
  re`/hooks/(?=[a-z0-9]{26}\b|\w{17}/\w{40})`, // Mattermost and Rocket.Chat
).replaceAll("/", SLASH);
/** What follows a host, as against a password that starts with digits. */
const PORT = re`\d{1,5}(?:${SLASH}|[?#,)][^\s@]{0,256}[=/])`;
const SIGNED_PARAMETER = oneOf(
  "sig|(?:x-amz-|x-goog-|oauth_)?(?:signature|credential)",
  re`(?<![\s,])(?:key|code|auth|jwt|appid)`,
  re`response(?==\\?"[\da-f]{32})`, // digest authentication
);

const isWordsOrStandIn = (value: string): boolean => isWords(value) || isStandIn(value);

export const HTTP_RULES: readonly SecretRule[] = [
  // A list of cookies, as Node and Go print it.
  patternRule({
    ...COOKIE,
    lead: re`cookie${NAME_END}\s*(?:=>|[:=])\s*${LIST_START}${QUOTE}?`,
    secret: re`${COOKIE_NAME}[^[\]]{1,4096}?(?=${LIST_END})`,
  }),
  // Cookie: a=1; b=2, and curl's --cookie
  patternRule({
    ...COOKIE,
    lead: re`cookie${TO_HEADER_VALUE}|(?:--cookie|\s-b)\s+${QUOTE}?`,
    secret: re`${COOKIE_NAME}(?!\$)${COOKIE_VALUE}(?:;\s*${COOKIE_NAME}${COOKIE_VALUE}?){0,100}`,
  }),
  // JSESSIONID=…
  patternRule({
    name: "cookie_header",
    cue: /(?:sess(?:ion)?(?:id)?|sid)[\\"']{0,4}\s?[=:]/i,
    lead: re`(?:(?:jsession|phpsess|net_session)id|connect\.sid)${ASSIGNMENT}${QUOTE}?|(?:sessionid|_session|\bsid)=`,
    secret: re`[\w%+/.:!-]{15,}[\w+/-]=*`,
    isHarmless: (value) => isWordsOrStandIn(value) || isUuid(value),
  }),
  patternRule({
    name: "bearer_token",
    cue: /bearer\s/i,
    lead: re`(?:authorization${TO_HEADER_VALUE})?bearer\s+`,
    secret: re`(?!realm=|error=)[\w.~+/=|:%-]*[\w~+/=-]…?`,
    isHarmless: (value, lead) => isMessage(value) || isStandIn(value) || (/^bearer/i.test(lead) && isTerm(value)),
    replacement: (lead) => `${lead.trimEnd().slice(0, -"bearer".length)}Bearer ${MARKER}`,
  }),
  // Authorization: Basic …
  patternRule({
    name: "authorization_header",
    cue: /authorization[^-]/i,
    lead: re`authorization${TO_HEADER_VALUE}(?:${SCHEME}\s+)?`,
    secret: re`[\w.~+/=:-]{7,}[\w+/=]…?`,
    isHarmless: (value) => isWordsOrStandIn(value) || value.startsWith("AWS4-"),
  }),
  patternRule({
    name: "webhook_url",
    cue: /hook(?:s|b2)?[./\\]/i,
    lead: WEBHOOK,
    secret: re`(?:[\w@-]|${SLASH}){16,512}`,
  }),
  // scheme://user:password@host
  patternRule({
    name: "url_password",
    cue: /\/\\?\/[^\s:/]{0,128}:/,
    lead: re`:${SLASH}${SLASH}[^\s:/"']{0,128}:`,
    secret: re`(?!${PORT})(?:(?!://)[^\s@"\x60]){1,256}(?:@[^\s@/"\x60]{1,64}){0,3}(?=@[\w[$/-])`,
    isHarmless: isReference,
  }),
  // scheme://token@host
  patternRule({
    name: "url_password",
    cue: /\/\/\w{20}/,
    lead: "://",
    secret: re`\w{20,256}(?=(?::[^\s/@]{0,64})?@)`,
    isHarmless: isWords,
  }),
  // user:password@tcp(host), in Go
  patternRule({
    name: "url_password",
    cue: /@tcp\(/,
    lead: re`\w:`,
    secret: re`[^\s:]{1,128}(?=@tcp\()`,
    isHarmless: isReference,
  }),
  // ?sig=…, &X-Amz-Signature=…
  patternRule({
    name: "signed_url",
    cue: /(?:sig|signature|credential|response|key|code|auth|jwt|appid)=/i,
    lead: re`(?:[?&;,]\s?|\\u0026)${SIGNED_PARAMETER}=${QUOTE}?`,
    secret: re`[\w%+/.~-]{12,}=*`,
    isHarmless: isWordsOrStandIn,
  }),
];
