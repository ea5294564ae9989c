// Patterns are kept as source text, so that only those a text calls for are ever compiled. To stay linear,
// a pattern starts at a literal, and a part that may fail is bounded or stops where the next match would start.
// Spaces and line breaks are alike to every rule, because stored text has its whitespace collapsed.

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

const re = String.raw;

/** Not inside a word. The end of an escape, as in `\n` or `%3D`, is no word. */
const START = re`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-Fa-f]{2}))`;
const ALNUM = "[A-Za-z0-9]";
const MIXED_CASE = re`[\w-]{0,24}?${ALNUM}[A-Z]`;
const NO_WORD_FIRST = re`(?:(?:proj|ant|api\d\d|or|v1|test|live)-){0,2}(?:[a-z\d]{16}|[a-z]{0,9}\d(?:[a-z]{1,9}\d|\d{4}))`;
const NO_WORD_SOON = re`(?:[a-z\d]{1,15}[-_]){0,4}(?=[a-z]{0,15}\d)(?=[\da-f]{0,15}[g-z])[a-z\d]{16}`;
/** The body of a key that may hold hyphens, as against a slug of words such as `sk-learn-import-fails`. */
const BODY = re`(?=${MIXED_CASE}|${NO_WORD_FIRST}|${NO_WORD_SOON})[\w-]{16,}`;

const QUOTE = re`\\{0,3}["'\x60]`;
const CJK = re`\u2e80-\ud7ff\uff00-\uffef`;
const VALUE_END = re`[.:)\]}>]{0,4}(?:$|\s|</|\\[nr]|${QUOTE}(?!\w)|[,;&](?:$|[\s"'\\&]|[\w ]{1,40}[=:])|(?<![${CJK}])[${CJK}])`;
const BARE = re`(?!\[REDACTED\])[^\s,;&"'\x60\\=]\S*?(?!(?<=\[REDACTED)\])(?=${VALUE_END})`;
const QUOTED = re`(?<quote>\\{0,3}(?:"""|'''|["'\x60]))(?![\s"'\x60]|\\+["']|[,;.)\]}]+(?:$|[\s"']))[^]{1,1024}?(?<!\\)\k<quote>`;
/** Quoted, bare, or quoted and cut off. The next setting, which follows an empty one, is no value. */
const VALUE = re`${QUOTED}|(?!(?<=\s)[a-z_-]{1,40}(?:=[^\s=]|:(?!\S)))(?:${QUOTE}(?![.)\]}]))?${BARE}`;

const BREAK = re`(?:\s+|(?:\\{1,2}[nr]){1,2}\s*)`;
const NAME_END = re`[\\"'\x60\]*]{0,5}`;
/** The ways that JSON, YAML, headers, Ruby, Go, typed code and Kubernetes tie a value to a name. */
const TIE = re`${NAME_END}(?:\s*(?::\s*str(?:ing)?\s*=|=>|:=|[:：](?!:)(?:\*\*|\s+[|>]-?${BREAK})?|=)|,?${BREAK}${NAME_END}value${NAME_END}\s*[:=])\s*`;
/** The ways that a sentence, a command or a call does. */
const LOOSE_TIE = re`(?:${QUOTE},\s*(?=${QUOTE})|${NAME_END}\s+(?:is\s+|was\s+)?)`;
const PASSWORD = "pass(?:word|wd|phrase)|pwd|密码|パスワード";
/** Short for a password, except in the output of `go test`. */
const PASS = re`pass(?<!---\s+pass)`;
const KEY_KIND = "api|access|secret|private|account|auth|master|signing|encryption|license|subscription";
const SECRET_NAME = `(?:${PASSWORD}|secret|token|(?:${KEY_KIND})[-_]?key|_pass|_auth)`;
/** Names that often hold something else, so that only a generated value counts. */
const LOOSE_NAME = re`(?:${PASSWORD}|secret|token|key|auth|credentials?|_pat|_pw|${PASS})`;
const NAMED = {
  name: "assigned_secret",
  cue: re`${LOOSE_NAME}\w{0,16}${NAME_END}(?:\s*[:=：>]|,\s*${QUOTE}|,?${BREAK}(?:\W{0,4}value|(?:is\s+|was\s+)?(?:[^\s\d]{0,40}\d|\S{15})))`,
  cueInsideWord: true,
};

const BASE64 = "[A-Za-z0-9+/=]";
const PEM_GAP = re`(?:[\s"',>#]|\\{1,2}[nr]|\+\s)+`;
const PEM_LINES = re`${BASE64}{16,}(?:${PEM_GAP}${BASE64}{16,}){0,400}`;
const pemEdge = (edge: string): string => `-----${edge} [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----`;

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
    name: "bearer_token",
    cue: re`bearer\s`,
    lead: re`(?:authorization${TIE}(?:${QUOTE})?)?bearer\s+`,
    secret: re`(?!realm=|error=)[\w.~+/=|:%-]*[\w~+/=-]…?`,
    spares: (value, lead) => isMessage(value) || isStandIn(value) || (/^bearer/i.test(lead) && isTerm(value)),
    leaves: (lead) => `${lead.trimEnd().slice(0, -"bearer".length)}Bearer ${MARKER}`,
  },
  { ...token("openai_like_key", "sk-", BODY), leaves: () => `sk-${MARKER}` },
  { ...token("github_token", "gh[pousr][-_]", re`(?:(?<=_)\w{16,}|${ALNUM}{30,})`), leaves: () => "gh*_REDACTED" },
  {
    name: "authorization_header",
    cue: "authorization[^-]",
    lead: re`authorization${TIE}(?:${QUOTE})?(?:(?:basic|token|bot|api-?key|key|negotiate|ntlm|ssws|oauth)\s+)?`,
    secret: re`[\w.~+/=:-]{7,}[\w+/=]…?`,
    spares: (value) => isWords(value) || isStandIn(value) || value.startsWith("AWS4-"),
  },
  {
    name: "cookie_header",
    cue: re`cookie[^-]|-b\s`,
    lead: re`(?:cookie${TIE}|(?:--cookie|\s-b)\s+)(?:${QUOTE})?`,
    secret: re`[\w.-]{1,80}=(?!\$)(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]+)(?:;\s*[\w.-]{1,80}=(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]*)){0,100}`,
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
    secret: re`(?!\d{1,5}(?:[/?#,)]|\\/))(?:(?!://)[^\s@"\x60]){1,256}(?:@[^\s@/"\x60]{1,64}){0,3}(?=@[\w[$/-])`,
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
    cue: "(?:sig|signature|credential|response|key|code|auth|jwt)=",
    lead: re`(?:[?&;,]\s?|\\u0026)(?:sig|(?:x-amz-|x-goog-|oauth_)?(?:signature|credential)|(?<!\s|,)(?:key|code|auth|jwt)|response(?==\\?"[\da-f]{32}))=(?:${QUOTE})?`,
    secret: re`[\w%+/.~-]{12,}=*`,
    spares: (value) => isWords(value) || isStandIn(value),
  },
  {
    name: "command_password",
    cue: re`-(?:(?:proxy-)?user[\s=]|[fksLv]{0,4}u\s|u[^\s:-]{1,80}:)`,
    lead: re`(?<![\w-])(?:-[fksLv]{0,4}u\s*|--(?:proxy-)?user[\s=]+)(?<quote>${QUOTE})?(?!jdbc:)(?:[\w.@+/-]{1,80}|\$\{?\w{1,40}\}?):(?!//)`,
    secret: re`(?<=["'][^\s"']+)[^\s"'][^"'\\]{0,80}(?=\k<quote>(?<=["']))|${BARE}`,
    // `docker run -u` takes a user and a group in the same form.
    spares: (value, lead) => isReference(value) || /\b(?:\d+:\d+|(root|node|www-data|nobody):\1)$/.test(lead + value),
  },
  {
    name: "command_password",
    cue: re`-[pa](?<=\s..)`,
    lead: re`${START}(?:(?:mysql|mariadb)\w{0,8}(?:\s+\S{1,80}){0,8}?\s+-p(?!\d+:)|sshpass\s+-p\s*|(?:login|mongo\w{0,8})(?:\s+\S{1,80}){0,6}?\s+-p\s+|redis-cli(?:\s+\S{1,80}){0,6}?\s+-a\s+)`,
    secret: VALUE,
    exactCase: true,
    spares: isNoArgument,
  },
  {
    name: "command_password",
    cue: re`--[\w-]{0,24}?${SECRET_NAME}\s`,
    lead: re`--(?:[a-z]{1,12}-){0,2}${SECRET_NAME}\s+`,
    secret: VALUE,
    spares: isNoArgument,
  },
  {
    ...NAMED,
    lead: re`${SECRET_NAME}\s*=(?!>)\s*`,
    secret: VALUE,
    spares: (value, lead) => isStandIn(value) || (/\s$/.test(lead) && !value.includes(" ") && isMessage(value)),
    leaves: (lead) => `${lead.slice(0, lead.indexOf("=")).trimEnd()}=${MARKER}`,
  },
  {
    ...NAMED,
    lead: re`(?:\w[-_]?(?=token))?${SECRET_NAME}(?<!unexpected\s+token)(?!\s*=[^>])(?:${TIE}|>(?=[^\s<>]{1,256}</))`,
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
    lead: re`(?:(?:${PASSWORD})${LOOSE_TIE}|\b${PASS}${TIE})(?:${QUOTE})?`,
    secret: re`(?=[^\s\d]{0,40}\d)[\w!@#%^*+-]{7,64}(?![\w!@#%^*+/(=:-]|\.\w)`,
    spares: (value) => isStandIn(value) || /^[a-z\d]+-[a-z\d-]+$|^[\d-]+$|^(?:sha|base|argon|pbkdf)\d/i.test(value),
  },
  {
    ...NAMED,
    lead: re`(?:(?:${KEY_KIND}|ai)[-_\s]?)?${LOOSE_NAME}(?:(?:_\w{1,15})?${TIE}|${LOOSE_TIE})(?:${QUOTE})?`,
    secret: re`[\w+/.~-]{15,512}[\w+/-]*(?:={1,2}(?![\w=]))?(?<!\.)`,
    spares: (value, lead) => !isGenerated(value) && (!HASH_LIKE.test(value) || NAMES_NO_SECRET.test(lead)),
  },
  {
    name: "assigned_secret",
    cue: re`(?:with|identified)\s+(?:password|by)`,
    lead: re`(?:with\s+password|identified\s+by)\s+(?=')`,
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

/** No stand-in or message is longer, which also bounds the text that is searched twice. */
const LONGEST_HARMLESS = 160;
const REFERENCE =
  /^(?:\$(?:[{(]|[A-Z_][A-Z\d_]*(?![\w$@#!%^&*])|[a-z_:]+$|env:|\d$)|%\w+%|%s$|\{\{|\{[\w.]+\}?$|<[\w -]+>?$|[*x.…•]+$)/;
const LITERAL =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|ok|\d|[^\w\x80-\uffff]+…?|[[{]["'].*)$/i;
const PLACEHOLDER = /^(?:your[-_][a-z_-]+|[A-Z_]+_(?:TOKEN|KEY|SECRET|PASSWORD|HERE))$/;
const PATH = /^(?:(?:~|\.{1,2}|[A-Z]:)[/\\]|\/(?:[a-z]+$|[\w.-]+\/))/;
const CODE =
  /^(?:[a-z_]+(?:[A-Z][a-z]+)*\.)*[A-Za-z_]+[([](?:$|["'\w.]+$)|^(?:process|os|self|this|env|config|settings|secrets|args|req|var)\.[\w.]+$/;
const HASH_LIKE = /^(?:[\da-f-]{20,}|(?=.*\d)[a-z\d]{20,}|[A-Za-z\d+/]+=+)$/;
const NAMES_NO_SECRET = /^(?:key|pass\b|auth\s)|_(?:id|name|hash|sha|digest)/i;
const MESSAGE_WORD =
  /^(?:(?:an?|the)$|\d{3}$|[a-z]+n't|is|are|was|not|no|and|or|but|to|in|on|of|for|from|with|as|at|by|if|it|its|this|that|when|then|so|you|must|should|can|cannot|could|does|has|will|too|only|still|see|use|new|await|bad|wrong|empty|blank|unset|invalid|incorrect|unknown|optional|error|permission|authentication|command|connection|timeout|sorry|please|field|value|flag|option|argument|parameter|instead|write|read|[a-z]{3,10}ed|(?:miss|noth|fail|pars|read|us)ing|(?:fail|work|need|take|break|require|expect|ignore|leak|show|lack|expire|hang|contain|prompt)s?)(?:$|[ ,.!?][a-z\d ,.'!?]*$)/i;

/** A variable, a template slot or a mask. */
function isReference(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && REFERENCE.test(value);
}

/** Something that stands where a secret would, or says where to find it. */
function isStandIn(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  const isPath = PATH.test(value) && !isGenerated(value);
  return isPath || REFERENCE.test(value) || LITERAL.test(value) || PLACEHOLDER.test(value) || CODE.test(value);
}

/** How an error text goes on after "password:", also when clipped or in a script without spaces. */
function isMessage(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && (MESSAGE_WORD.test(value) || /^[A-Za-z]+…$|^[^!-~]+$/.test(value));
}

function isNoArgument(value: string): boolean {
  return isStandIn(value) || isMessage(value) || /^--?[a-z-]+$/.test(value);
}

/** One word, or a phrase about tokens such as "token-based". */
function isTerm(value: string): boolean {
  return /^(?:(?:token|auth)[a-z/-]{0,24}|oauth2)$/i.test(value) || (!/[.-]/.test(value) && isWords(value));
}

/** Words, alone or joined as in a slug or a name in code. */
function isWords(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  return value
    .split(/[-_./ …'"]|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/)
    .every((part) => /^(?:[A-Z]?[a-z]{0,15}|[A-Z]{1,12}|\d{1,2})$/.test(part));
}

/** Letter case changes far more often in a generated key than in a name, and never in a hash or a UUID. */
function isGenerated(value: string): boolean {
  const head = value.slice(0, 64);
  const changes = head.match(/[a-z\d][A-Z](?![a-z]{3})|[A-Z]{2}[a-z](?![a-z]{2})|[A-Z]\d[a-z]/g)?.length ?? 0;
  return /[a-z]/.test(head) && changes >= 3;
}
