// Patterns are kept as source text, so that only those a text calls for are ever compiled. To stay linear,
// a pattern starts at a literal, and a part that may fail is bounded or stops where the next match would start.
// Spaces and line breaks are alike to every rule, because stored text has its whitespace collapsed.

export interface SecretRule {
  name: string;
  /** Something cheap to look for, in any letter case, without which the rule cannot match. */
  cue: string;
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
/** A key body that may hold hyphens. Mixed case or a long unbroken run tells it from a slug of words. */
const BODY = re`(?=[\w-]{0,24}?[A-Za-z0-9][A-Z]|(?:[a-z0-9]{1,8}[-_]){0,2}(?:[a-z0-9]{16}|[a-z]{0,9}\d[a-z]{1,9}\d|\d{9}))[\w-]{16,}`;

const QUOTE = re`\\{0,3}["'\x60]`;
const CJK = re`\u2e80-\ud7ff\uff00-\uffef`;
const VALUE_END = re`[.:)\]}>]{0,4}(?:$|\s|</|\\[nr]|${QUOTE}(?!\w)|[,;&](?:$|[\s"'\\&]|[\w ]{1,40}[=:])|(?<![${CJK}])[${CJK}])`;
const BARE = re`[^\s,;&"'\x60\\=]\S*?(?!(?<=\[REDACTED)\])(?=${VALUE_END})`;
const QUOTED = re`(?<quote>\\{0,3}(?:"""|'''|["'\x60]))(?![\s"'\x60]|\\+["']|[,;.)\]}]+(?:$|[\s"']))[^]{1,1024}?(?<!\\)\k<quote>`;
/** Quoted, bare, or quoted and cut off. The next setting, which follows an empty one, is no value. */
const VALUE = re`${QUOTED}|(?!(?<=\s)[a-z_-]{1,40}(?:=[^\s=]|:\s))(?:${QUOTE}(?![.)\]}]))?${BARE}`;

const NAME_END = re`[\\"'\x60\]*]{0,5}`;
/** The ways that JSON, YAML, headers, Ruby, Go, typed code and Kubernetes tie a value to a name. */
const TIE = re`${NAME_END}(?:\s*(?::\s*str(?:ing)?\s*=|=>|:=|[:：](?!:)(?:\*\*|\s+[|>]-?(?=\s))?|=)|,?\s+${NAME_END}value${NAME_END}\s*[:=])\s*`;
const PASSWORD = "pass(?:word|wd|phrase)|pwd";
const KEY_KIND = "api|access|secret|private|account|auth|master|signing|encryption|license|subscription";
const SECRET_NAME = `(?:${PASSWORD}|secret|token|(?:${KEY_KIND})[-_]?key|_pass|_auth)`;
/** Names that often hold something else, so that only a generated value counts. */
const LOOSE_NAME = re`(?:${PASSWORD}|secret|token|key|auth|credentials?|_pat|_pw|pass)`;
const NAME_CUE = re`${LOOSE_NAME}\w{0,16}[\\"'\x60\]*]{0,5}(?:\s*[:=：>]|,?\s+(?:\W{0,4}value|(?:is\s+|was\s+)?[^\s\d]{0,40}\d|\S{20}))`;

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
    secret: re`[\w.~+/=|:%-]*[\w~+/=-]…?`,
    spares: (value, lead) => (/^bearer/i.test(lead) ? isWords(value) : isMessage(value)) || isStandIn(value),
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
    cue: "cookie[^-]",
    lead: re`(?:cookie${TIE}|--cookie\s+)(?:${QUOTE})?`,
    secret: re`[\w.-]{1,80}=(?!\$)(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]+)(?:;\s*[\w.-]{1,80}=(?:"[\w.%+/=-]+"|[^\s;"'\x60\\${CJK}]*)){0,100}`,
  },
  {
    name: "webhook_url",
    cue: re`hooks?(?:b2)?[./\\]|/workflows`,
    lead: re`hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/|office(?:365)?\.com/webhook(?:b2)?/|hooks\.zapier\.com/hooks/|/bot/v2/hook/|/webhooks/incoming/|/hooks/(?=[a-z0-9]{26}\b|\w{17}/\w{40})`.replaceAll(
      "/",
      re`\\?/`,
    ),
    secret: re`(?:[\w@-]|\\?/){16,512}`,
  },
  {
    name: "url_password",
    cue: re`:\\?/\\?/[^\s:/]{0,128}:`,
    lead: re`:\\?/\\?/[^\s:/"']{0,128}:`,
    secret: re`(?!\d{1,5}(?:[/?#,)]|\\/))(?:(?!://)[^\s@"\x60]){1,256}(?:@[^\s@/"\x60]{1,64}){0,3}(?=@[\w[$/-])`,
    spares: isReference,
  },
  { name: "url_password", cue: "://\\w{20}", lead: "://", secret: re`\w{20,256}(?=[@:])`, spares: isWords },
  { name: "url_password", cue: re`@tcp\(`, lead: re`\w:`, secret: re`[^\s:]{1,128}(?=@tcp\()`, spares: isReference },
  {
    name: "signed_url",
    cue: "(?:sig|signature|credential|key|code|auth|jwt)=",
    lead: re`(?:[?&;,]\s?|\\u0026)(?:sig|(?:x-amz-|x-goog-|oauth_)?(?:signature|credential)|(?<!\s|,)(?:key|code|auth|jwt))=`,
    secret: re`[\w%+/.~-]{12,}=*`,
    spares: (value) => isWords(value) || isStandIn(value),
  },
  {
    name: "command_password",
    cue: re`-(?:u|user)[\s="']|\s-u\w{1,40}:`,
    lead: re`(?<![\w-])(?:-u\s*|--(?:proxy-)?user[\s=]+)(?:${QUOTE})?(?:[\w.@+/-]{1,80}|\$\{?\w{1,40}\}?):(?!//)`,
    secret: BARE,
    // `docker run -u` takes a user and a group in the same form.
    spares: (value, lead) => isReference(value) || /\b(?:\d+:\d+|(root|node|www-data|nobody):\1)$/.test(lead + value),
  },
  {
    name: "command_password",
    cue: re`\s-[pa]`,
    lead: re`\b(?:(?:mysql|mariadb)\w{0,8}(?:\s+\S{1,80}){0,8}?\s+-p(?!\d+:)|sshpass\s+-p\s*|(?:login|mongo\w{0,8})(?:\s+\S{1,80}){0,6}?\s+-p\s+|redis-cli(?:\s+\S{1,80}){0,6}?\s+-a\s+)`,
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
    name: "assigned_secret",
    cue: NAME_CUE,
    lead: re`${SECRET_NAME}\s*=(?!>)\s*`,
    secret: VALUE,
    spares: (value, lead) => isStandIn(value) || (/\s$/.test(lead) && isMessage(value)),
    leaves: (lead) => `${lead.slice(0, lead.indexOf("=")).trimEnd()}=${MARKER}`,
  },
  {
    name: "assigned_secret",
    cue: NAME_CUE,
    lead: re`(?:\w(?=token|secret)|\w[-_](?=token|secret))?${SECRET_NAME}(?!\s*=[^>])(?:${TIE}|>(?=[^\s<]{1,256}</))`,
    secret: VALUE,
    // A lone "token:" or "secret:" is as often the start of a message as of a setting.
    spares: (value, lead) =>
      isStandIn(value) || isMessage(value) || (/^(?:token|secret)\s*:/i.test(lead) && isWords(value)),
  },
  {
    name: "assigned_secret",
    cue: NAME_CUE,
    lead: re`(?:_(?:KEY|PAT|PW|CREDENTIALS?)|(?:SECRET|TOKEN|PASSWORD|_KEY)_(?:BASE|PROD|DEV|TEST|STAGING|\d))(?<!(?:CACHE|PUBLIC|IDEMPOTENCY)_KEY)${TIE}(?:${QUOTE})?`,
    secret: re`[\w+/.~-]{12,}=*`,
    exactCase: true,
    spares: (value) => isWords(value) || isStandIn(value),
  },
  {
    name: "assigned_secret",
    cue: NAME_CUE,
    lead: re`(?:${PASSWORD})${NAME_END}\s+(?:is\s+|was\s+)?(?:${QUOTE})?`,
    secret: re`(?=[^\s\d]{0,40}\d)[\w!@#%^*+-]{7,}(?![\w./(=:])|(?=[^\s\d]{0,40}\d)[\w!@#%^*+-]{7,}(?=\.(?:$|\s))`,
    spares: (value) => isStandIn(value) || /^[a-z\d]+-[a-z\d-]+$|^[\d-]+$|^(?:sha|base|argon|pbkdf)\d/i.test(value),
  },
  {
    name: "assigned_secret",
    cue: NAME_CUE,
    lead: re`${LOOSE_NAME}(?:(?:_\w{1,15})?${TIE}|${NAME_END}\s+(?:is\s+|was\s+)?)(?:${QUOTE})?`,
    secret: re`[\w+/.~-]{19,512}[\w+/-]*=*(?<!\.)`,
    spares: (value, lead) =>
      !(isGenerated(value) || (/^(?:token|secret)\s/i.test(lead) && /^[\da-f]{32,}$/.test(value))),
  },
  token("private_key", "LS0tLS1CRUdJTi|b3BlbnNzaC1rZXk|AGE-SECRET-KEY-", `${BASE64}{24,}`),
  token("jwt", "eyJ", re`[\w-]{8,256}\.(?:eyJ|[\w-]{8}|\.)[\w-]*(?:\.[\w-]+){0,3}`),
  token("github_token", "github[-_]pat[-_]", re`${ALNUM}{20}[\w-]*`),
  token("gitlab_token", "gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat|agent)-", re`${BODY}(?:\.\w\w\.\w+)?`),
  token("google_key", re`AIza|aiza(?=sy)|GOCSPX-|gocspx-|ya29\.(?:\w\.)?|1//0`, BODY),
  token("model_provider_key", "(?:gsk|xai|hf|r8|pplx)[-_]", `${ALNUM}{30,}`),
  token("registry_token", "npm[-_]", `${ALNUM}{30,}`),
  token("registry_token", "pypi-(?=[Aa]g)|dckr[-_][po]at[-_]", BODY),
  token("aws_key", "A[KS]IA|akia", re`(?:[A-Z0-9]{16}|[a-z0-9]{16})(?!${ALNUM})(?:[\s,:]+[A-Za-z0-9+/]{40}(?!\w))?`),
  { name: "azure_key", cue: re`\dQ~`, secret: re`[\w~.-]{3}\dQ~[\w~.-]{30,}` },
  {
    name: "azure_key",
    cue: re`JQQJ99|\+ASt`,
    secret: re`(?<![\w+/])(?:\w{52}JQQJ99\w{18,}|${BASE64}{76}\+ASt${BASE64}{8})`,
  },
  token("cloud_token", "(?:cf(?:k|ut|at)|vc[pciark]|do[opr][-_]v1|sbp)[-_]", `${ALNUM}{24,}`),
  token("cloud_token", re`sb[-_]secret[-_]|hv[sbr]\.`, BODY),
  token("slack_token", "xox[a-z]-|xapp-", re`\d[\w-]{9,}`),
  { name: "telegram_token", cue: re`\d:AA`, secret: re`\d{6,12}:AA[\w-]{30,}`, exactCase: true },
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
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|\d{1,3}|[^\w\x80-\uffff]+|[[{]["'].*)$/i;
const PLACEHOLDER = /^(?:your[-_][a-z_-]+|[A-Z_]+_(?:TOKEN|KEY|SECRET|PASSWORD|HERE))$/;
const PATH = /^(?:~|\.{0,2}|[A-Z]:)[/\\]/;
const CODE =
  /^(?:[a-z_]+(?:[A-Z][a-z]+)*\.)*[A-Za-z_]+[([](?:$|["'\w.]+$)|^(?:process|os|self|this|env|config|settings|secrets|args|req|var)\.[\w.]+$/;
const MESSAGE_WORD =
  /^(?:an?|the|is|are|was|not|no|and|or|but|to|in|on|of|for|from|with|as|at|by|if|it|its|this|that|when|then|so|you|must|should|can|cannot|could|does|has|will|too|only|still|see|use|new|await|bad|wrong|empty|blank|unset|invalid|incorrect|unknown|optional|error|permission|authentication|command|connection|timeout|sorry|please|field|value|flag|option|argument|parameter|instead|write|read|[a-z]{3,}(?:ed|ing)|(?:fail|work|need|take|break|require|expect|ignore|leak|show)s)(?:$|[ ,.!?][a-z\d ,.'!?]*$)/i;

/** A variable, a template slot or a mask. */
function isReference(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && REFERENCE.test(value);
}

/** Something that stands where a secret would, or says where to find it. */
function isStandIn(value: string): boolean {
  if (value.length > LONGEST_HARMLESS) return false;
  const isPath = PATH.test(value) && !isGenerated(value);
  return isPath || [REFERENCE, LITERAL, PLACEHOLDER, CODE].some((form) => form.test(value));
}

/** How an error text goes on after "password:", also when clipped or in a script without spaces. */
function isMessage(value: string): boolean {
  return value.length <= LONGEST_HARMLESS && (MESSAGE_WORD.test(value) || /^[A-Za-z]+…$|^[^!-~]+$/.test(value));
}

function isNoArgument(value: string): boolean {
  return isStandIn(value) || isMessage(value) || /^--?[a-z-]+$/.test(value);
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
