import {
  ALNUM,
  ARGUMENTS,
  BARE,
  BASE64,
  BODY,
  CJK,
  FIRST_ITEM,
  HEADER_TIE,
  KEY_KIND,
  LIST,
  LOOSE_NAME,
  LOOSE_TIE,
  NAME_CUE,
  NAME_END,
  NEXT_ARGUMENT,
  NEXT_ITEM,
  OPENER,
  PASS,
  PASSWORD,
  PEM_GAP,
  PEM_LINES,
  PORT,
  pemEdge,
  QUOTE,
  QUOTED,
  re,
  SECRET_NAME,
  START,
  STRONG_PASSWORD,
  TAKES_PASSWORD,
  TIE,
  VALUE,
} from "./secret-patterns.ts";
import {
  describesSecret,
  isGenerated,
  isKeyLike,
  isMessage,
  isNoArgument,
  isPasswordLike,
  isReference,
  isStandIn,
  isTerm,
  isUuid,
  isWords,
  namesNoSecret,
} from "./secret-values.ts";

export interface SecretRule {
  name: string;
  /** Something cheap to look for, in any letter case and not after a letter, without which the rule is not tried. */
  cue: string;
  cueInsideWord?: boolean;
  /** What comes before the secret, and stays. */
  lead?: string;
  secret: string;
  exactCase?: boolean;
  /** Whether a matched value, without its quotes, is harmless after all. */
  spares?: (value: string, lead: string) => boolean;
  /** What stands for the lead and the secret, when not the lead and a marker. */
  leaves?: (lead: string) => string;
}

export const MARKER = "[REDACTED]";

const NAMED = { name: "assigned_secret", cue: NAME_CUE, cueInsideWord: true };
const COOKIE = { name: "cookie_header", cue: re`cookie[^-]|-b\s` };

/** In order: a wide form goes before the narrow ones that could take only a part of its secret. */
export const SECRET_RULES: readonly SecretRule[] = [
  {
    name: "private_key",
    cue: "PRIVATE KEY",
    secret: re`${pemEdge("BEGIN")}(?:(?:(?!-----)[^]){1,16384}${pemEdge("END")}|(?:${PEM_GAP}[\w-]{1,16}: \S{1,80}){0,4}(?:${PEM_GAP})?(?:${PEM_LINES}|(?=MI|MH|b3B))(?:(?:${PEM_GAP})?(?=[a-z]{0,16}[A-Z0-9+/])${BASE64}+)?)`,
    exactCase: true,
  },
  {
    name: "private_key",
    cue: "PRIVATE KEY",
    secret: `${START}${PEM_LINES}(?:(?:${PEM_GAP}${BASE64}{1,15})?(?:${PEM_GAP})?${pemEdge("END")})?`,
    spares: (value) => !value.endsWith("-----"),
  },
  {
    ...COOKIE,
    lead: re`cookie${NAME_END}\s*(?:=>|[:=])\s*${LIST}(?:${QUOTE})?`,
    secret: re`[\w.-]{1,80}=[^[\]]{1,4096}?(?=(?:${QUOTE})?(?:\s|\\{1,2}[nr]){0,16}(?:[\]}…]|$))`,
  },
  {
    name: "bearer_token",
    cue: re`bearer\s`,
    lead: re`(?:authorization${HEADER_TIE})?bearer\s+`,
    secret: re`(?!realm=|error=)[\w.~+/=|:%-]*[\w~+/=-]…?`,
    spares: (value, lead) => isMessage(value) || isStandIn(value) || (/^bearer/i.test(lead) && isTerm(value)),
    leaves: (lead) => `${lead.trimEnd().slice(0, -"bearer".length)}Bearer ${MARKER}`,
  },
  { ...token("openai_like_key", "sk-", BODY), leaves: () => `sk-${MARKER}` },
  { ...token("github_token", "gh[pousr][-_]", re`(?:(?<=_)\w{16,}|${ALNUM}{30,})`), leaves: () => "gh*_REDACTED" },
  {
    name: "authorization_header",
    cue: "authorization[^-]",
    lead: re`authorization${HEADER_TIE}(?:(?:basic|token|bot|api-?key|key|negotiate|ntlm|ssws|oauth)\s+)?`,
    secret: re`[\w.~+/=:-]{7,}[\w+/=]…?`,
    spares: (value) => isWords(value) || isStandIn(value) || value.startsWith("AWS4-"),
  },
  {
    ...COOKIE,
    lead: re`cookie${HEADER_TIE}|(?:--cookie|\s-b)\s+(?:${QUOTE})?`,
    secret: re`[\w.-]{1,80}=(?!\$)(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]+)(?:;\s*[\w.-]{1,80}=(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]*)){0,100}`,
  },
  {
    name: "cookie_header",
    cue: re`(?:sess(?:ion)?(?:id)?|sid)${NAME_END}\s?[=:]`,
    cueInsideWord: true,
    lead: re`(?:(?:jsession|phpsess|net_session)id|connect\.sid)${TIE}(?:${QUOTE})?|(?:sessionid|_session|\bsid)=`,
    secret: re`[\w%+/.:!-]{15,}[\w+/-]=*`,
    spares: (value) => isWords(value) || isStandIn(value) || isUuid(value),
  },
  {
    name: "webhook_url",
    cue: re`(?:web)?hook(?:s|b2)?[./\\]`,
    lead: re`hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/|office(?:365)?\.com/webhook(?:b2)?/|hooks\.zapier\.com/hooks/|/bot/v2/hook/|/webhooks/incoming/|/hooks/(?=[a-z0-9]{26}\b|\w{17}/\w{40})`.replaceAll(
      "/",
      re`\\?/`,
    ),
    secret: re`(?:[\w@-]|\\?/){16,512}`,
  },
  {
    name: "url_password",
    cue: re`/\\?/[^\s:/]{0,128}:`,
    lead: re`:\\?/\\?/[^\s:/"']{0,128}:`,
    secret: re`(?!${PORT})(?:(?!://)[^\s@"\x60]){1,256}(?:@[^\s@/"\x60]{1,64}){0,3}(?=@[\w[$/-])`,
    spares: isReference,
  },
  {
    name: "url_password",
    cue: re`//\w{20}`,
    lead: "://",
    secret: re`\w{20,256}(?=(?::[^\s/@]{0,64})?@)`,
    spares: isWords,
  },
  { name: "url_password", cue: re`tcp\(`, lead: re`\w:`, secret: re`[^\s:]{1,128}(?=@tcp\()`, spares: isReference },
  {
    name: "signed_url",
    cue: "(?:sig|signature|credential|response|key|code|auth|jwt|appid)=",
    lead: re`(?:[?&;,]\s?|\\u0026)(?:sig|(?:x-amz-|x-goog-|oauth_)?(?:signature|credential)|(?<!\s|,)(?:key|code|auth|jwt|appid)|response(?==\\?"[\da-f]{32}))=(?:${QUOTE})?`,
    secret: re`[\w%+/.~-]{12,}=*`,
    spares: (value) => isWords(value) || isStandIn(value),
  },
  {
    name: "command_password",
    cue: re`-(?:(?:proxy-)?user[\s=]|[fgiklnsv#]{0,5}u\s|u[^\s:-]{1,80}:)`,
    lead: re`(?<![\w-])(?:-[fgiklnsv#]{0,5}u\s*|--(?:proxy-)?user[\s=]+)(?<quote>${QUOTE})?(?!jdbc:)(?:[\w.@+/-]{1,80}|\$\{?\w{1,40}\}?):(?!//)`,
    secret: re`(?<=["'][^\s"']+)[^\s"'][^"'\\]{0,80}(?=\k<quote>(?<=["']))|${BARE}`,
    // `docker run -u` takes a user and a group in the same form.
    spares: (value, lead) => isReference(value) || /\b(?:\d+:\d+|(root|node|www-data|nobody):\1)$/.test(lead + value),
  },
  {
    name: "command_password",
    cue: re`-[paw](?<=\s..)`,
    lead: `${START}(?:${[
      re`(?:mysql|mariadb)\w{0,8}${ARGUMENTS}-p(?!\d+:)`,
      re`sshpass\s+-p\s*`,
      re`(?:login|mongo\w{0,8})${ARGUMENTS}-p\s+`,
      re`(?:sqlcmd|bcp|[oit]sql|(?:un)?zip|mosquitto_[ps]ub)${ARGUMENTS}-P\s*`,
      re`redis-cli${ARGUMENTS}-a\s+`,
      re`ldap[a-z]{3,6}${ARGUMENTS}-w\s+`,
    ].join("|")})`,
    secret: VALUE,
    exactCase: true,
    spares: isNoArgument,
  },
  {
    name: "command_password",
    cue: re`-(?:-[\w-]{0,24}?(?:${SECRET_NAME}|pass|stdin)|[a-z]{0,9}pass(?:word|in|out)?)\s|(?:SecureString|secret\s+set)\s`,
    lead: re`(?:--(?:[a-z]{1,12}-){0,2}${SECRET_NAME}|--(?:require)?pass|\s-(?:password|(?:src|dest)?(?:store|key)pass)|secret\s+set${ARGUMENTS}(?:--body|-b)|-(?:password-stdin|with-token)\s+<<<|ConvertTo-SecureString(?:\s+-String)?)\s+|-pass(?:in|out)?\s+pass:`,
    secret: VALUE,
    spares: isNoArgument,
  },
  {
    name: "command_password",
    cue: re`(?:echo|printf)\s`,
    lead: re`${START}(?:echo(?:\s+-n)?|printf(?:\s+\S{0,4}%s\S{0,7})?)\s+`,
    secret: re`(?:${QUOTED}|[^\s|"'\x60]{1,256})(?=\s*\|\s*(?:[^|]{0,160}?--(?:password-stdin|with-token|passphrase-fd)|sudo\s+-k?S\s|(?:sudo\s+)?chpasswd))`,
    exactCase: true,
    spares: isStandIn,
  },
  {
    name: "command_password",
    cue: re`${TAKES_PASSWORD}|(?:auth|credentials|creds|login)${NAME_END}[\s:=]`,
    lead: re`(?:${TAKES_PASSWORD})(?:[^\s[]{1,80}\s+){0,6}?(?:[^\s[]{0,80}?["':/%])?|\bAUTH\s+|(?:auth|[Cc]redentials|creds|[Ll]ogin)${TIE}(?:${QUOTE})?[\w.@-]{1,80}\s?[:/]\s?`,
    secret: STRONG_PASSWORD,
    exactCase: true,
    spares: isStandIn,
  },
  {
    ...NAMED,
    lead: `${SECRET_NAME}%3D`,
    secret: re`(?:[\w.~!*-]|%(?!26)[\da-f]{2}){1,1024}(?<!\.)`,
    spares: isStandIn,
  },
  {
    name: "assigned_secret",
    cue: re`(?:env|set(?:env|x)?)\s+(?:-\w{1,3}\s+)?[\w./:-]{0,60}?${SECRET_NAME}\s`,
    lead: re`${START}(?:ENV|setenv|setx|set\s+-[gxU]{1,3}|config(?:ure)?\s+set)\s+[\w./:-]{0,60}?(?:${SECRET_NAME}|${SECRET_NAME.toUpperCase()}|Token)\s+`,
    secret: VALUE,
    exactCase: true,
    spares: isNoArgument,
  },
  {
    name: "assigned_secret",
    cue: re`(?:auth|credentials?|login|authenticate)\s?=?\s?\(`,
    cueInsideWord: true,
    lead: re`(?:auth|credentials?|login|authenticate)\s?=?\s?\(\s*(?:${QUOTE}[^\s"'\x60]{0,80}${QUOTE}|[\w.]{1,40}),\s*`,
    secret: QUOTED,
    spares: isNoArgument,
  },
  {
    ...NAMED,
    lead: re`(?:define|env|fetch|(?:set|get|put|add)\w{0,20})\(\s*${QUOTE}[\w.-]{0,40}?${SECRET_NAME}${NEXT_ARGUMENT}|(?:[{,($.]\s*|${QUOTE}|user(?:name)?:\s\S{1,80}\s+)pass${TIE}|(?:set|with|\.)_?(?:${PASSWORD}|api_?key)\(|(?:#define\s+\w{0,40}?${SECRET_NAME}|(?:store|key)password)\s+`,
    secret: QUOTED,
    spares: isNoArgument,
  },
  {
    ...NAMED,
    lead: re`${SECRET_NAME}s?${TIE}${FIRST_ITEM}`,
    secret: re`[\w+/-]{16,512}={0,2}(?:${NEXT_ITEM}(?=[a-z_-]{0,32}\d)[\w+/-]{16,512}={0,2}(?![\w=:])){1,100}`,
    spares: (value) => !isKeyLike(value.split(/[\s,"'\\]/, 1).join()),
  },
  {
    ...NAMED,
    lead: re`${SECRET_NAME}\s*=(?!>|\s*${OPENER})\s*`,
    secret: VALUE,
    spares: (value, lead) => isStandIn(value) || (/\s$/.test(lead) && !value.includes(" ") && isMessage(value)),
    leaves: (lead) => `${lead.slice(0, lead.indexOf("=")).trimEnd()}=${MARKER}`,
  },
  {
    ...NAMED,
    lead: re`(?:\w[-_]?(?=token))?${SECRET_NAME}(?<!unexpected\s+token)(?!\s*=(?!>|\s*${OPENER}))(?:${TIE}|(?:${QUOTE})?>(?=[^\s<>]{1,256}</))`,
    secret: VALUE,
    // A lone "token:" is as often the start of a message as of a setting.
    spares: (value, lead) => isStandIn(value) || isMessage(value) || (/^token\s*:/i.test(lead) && isTerm(value)),
  },
  {
    ...NAMED,
    lead: re`(?:_(?:KEY|PAT|PW|CREDENTIALS?)|(?:SECRET|TOKEN|PASSWORD|_KEY)_(?:BASE|PROD|DEV|TEST|STAGING|\d))(?<!(?:CACHE|PUBLIC|IDEMPOTENCY)_KEY)${TIE}(?:${QUOTE})?`,
    secret: re`[\w+/.~-]{12,}=*`,
    exactCase: true,
    spares: (value) => isWords(value) || isStandIn(value),
  },
  {
    ...NAMED,
    lead: re`(?:${PASSWORD}|secret|api_?key|_pass(?=_))\w{1,24}${TIE}`,
    secret: VALUE,
    spares: (value, lead) => !isPasswordLike(value) || describesSecret(lead),
  },
  {
    ...NAMED,
    lead: re`(?:(?:${PASSWORD})${LOOSE_TIE}|(?<!by)${PASS}${TIE})(?:${QUOTE})?`,
    secret: re`(?=[^\s\d]{0,40}\d)[\w!@#%^*+-]{7,64}(?![\w!@#%^*+/(=:-]|\.\w)`,
    spares: (value) => isStandIn(value) || /^[a-z\d]+-[a-z\d-]+$|^[\d-]+$|^(?:sha|base|argon|pbkdf)\d/i.test(value),
  },
  {
    ...NAMED,
    lead: re`(?:(?:${KEY_KIND}|ai)[-_\s]?)?${LOOSE_NAME}(?:(?:_\w{1,15}|(?<!token)s)?${TIE}|${LOOSE_TIE})${FIRST_ITEM}`,
    secret: re`[\w+/.~-]{15,512}[\w+/-]*(?:={1,2}(?![\w=]))?(?<!\.)`,
    spares: (value, lead) => !isGenerated(value) && (!isKeyLike(value) || namesNoSecret(lead)),
  },
  {
    name: "assigned_secret",
    cue: re`password\s+\\*'|identified\s`,
    lead: re`(?:(?:with|encrypted|login|(?:user|role)\s+\w{1,40})\s+password|identified\s+(?:with\s+\w{1,40}\s+)?by)\s+(?=')`,
    secret: QUOTED,
    spares: isStandIn,
  },
  token("private_key", "LS0tLS1CRUdJTi|b3BlbnNzaC1rZXk|AGE-SECRET-KEY-", `${BASE64}{24,}`),
  token("jwt", "eyJ", re`(?:(?![-_]eyJ)[\w-]){8,4096}\.(?:eyJ|[\w-]{8}|\.)[\w-]*(?:\.[\w-]+){0,3}`),
  token("github_token", "github[-_]pat[-_]", re`${ALNUM}{20}[\w-]*`),
  token("gitlab_token", "gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat|agent)-", re`${BODY}(?:\.\w\w\.\w+)?`),
  token("google_key", re`AIza|aiza(?=sy)|GOCSPX-|gocspx-|ya29\.(?:\w\.)?|1//0`, BODY),
  token("model_provider_key", "(?:gsk|xai|hf|r8|pplx)[-_]", `${ALNUM}{30,}`),
  token("registry_token", "npm[-_]", `${ALNUM}{30,}`),
  token("registry_token", "pypi-(?=[Aa]g)|dckr[-_][po]at[-_]", BODY),
  token("aws_key", "A[KS]IA|akia", re`(?:[A-Z0-9]{16}|[a-z0-9]{16})(?!${ALNUM})(?:[\s,:]+[A-Za-z0-9+/]{40}(?!\w))?`),
  { name: "azure_key", cue: "Q~", secret: re`[\w~.-]{3}\dQ~[\w~.-]{30,}` },
  {
    name: "azure_key",
    cue: re`JQQJ99|\+ASt`,
    cueInsideWord: true,
    secret: re`${START}(?<![+/_])(?:\w{52}JQQJ99\w{18,}|${BASE64}{76}\+ASt${BASE64}{8})`,
  },
  token("cloud_token", "(?:cf(?:k|ut|at)|vc[pciark]|do[opr][-_]v1|sbp)[-_]", `${ALNUM}{24,}`),
  token("cloud_token", re`sb[-_]secret[-_]|hv[sbr]\.`, BODY),
  token("slack_token", "xox[a-z]-|xapp-", re`\d[\w-]{9,}`),
  { name: "telegram_token", cue: ":AA", secret: re`\d{6,12}:AA[\w-]{30,}`, exactCase: true },
  token("stripe_key", "[sr]k[-_](?:live|test)[-_]|whsec[-_]", `${ALNUM}{16,}`),
  token("sendgrid_key", re`SG\.`, re`[\w-]{16,64}\.[\w-]{16,}`),
  token("service_token", "sntry[su]_|ATATT|ATCTT", re`[\w+/=-]{24,}`),
  token("service_token", "(?:lin[-_](?:api|oauth)|ntn|secret|sntryu|shpat)[-_]", `${ALNUM}{32,}`),
];

/** A secret known by its prefix. `[-_]` in a prefix also finds the key after a slug has been made of it. */
function token(name: string, prefix: string, body: string): SecretRule {
  return { name, cue: prefix, secret: `${START}(?:${prefix})${body}`, exactCase: true };
}
