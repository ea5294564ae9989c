// Secrets that show what they are: private keys, and tokens with a vendor's prefix.
import { ALNUM, MARKER, oneOf, patternRule, re, type SecretRule, WORD_START } from "./rule.ts";
import { isRandom } from "./values.ts";

const BASE64 = "[A-Za-z0-9+/=]";

const pemEdge = (edge: string): string => `-----${edge} [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----`;
/** Between two lines of a key, also in a string in code, a quotation or a diff. */
const PEM_GAP = re`(?:(?:[\s"',>#]|\\{1,2}[nr]|\+\s)+)`;
const PEM_HEADERS = re`(?:${PEM_GAP}[\w-]{1,16}: \S{1,80}){0,4}`;
const PEM_LINES = `${BASE64}{16,}(?:(?<!=)${PEM_GAP}${BASE64}{16,}){0,400}`;
/** A short line that is no word of the sentence after the key. */
const PEM_LAST_LINE = `(?:(?<!=)${PEM_GAP}?(?=[a-z]{0,16}[A-Z0-9+/])${BASE64}+)?`;
const PEM = { name: "private_key", cue: /PRIVATE KEY(?: BLOCK)?--/, exactCase: true };

export const PRIVATE_KEY_RULES: readonly SecretRule[] = [
  patternRule({
    ...PEM,
    secret:
      pemEdge("BEGIN") +
      oneOf(
        `(?:(?!-----)[^]){1,16384}${pemEdge("END")}`,
        `${PEM_HEADERS}${PEM_GAP}?(?:${PEM_LINES}|(?=MI|MH|b3B))${PEM_LAST_LINE}`, // its end is cut off
      ),
  }),
  // A key whose start is cut off. Lines with no end are matched too, so that each is searched once.
  patternRule({
    ...PEM,
    secret: re`${WORD_START}(?<!\w[-_])${PEM_LINES}(?:(?:${PEM_GAP}${BASE64}{1,15})?${PEM_GAP}?${pemEdge("END")})?`,
    isHarmless: (value) => !value.endsWith("-----"),
  }),
];

/** Holds hyphens, as does a slug such as `sk-learn-import-fails`. `isSlug` tells them apart. */
const URL_SAFE = re`[\w-]{16,}`;

/**
 * A rule's name, the prefixes, and what follows them. `[-_]` also finds a key after a slug has been made of it.
 * Random tokens are found without a prefix too; a vendor belongs here if its tokens are short, hexadecimal or common.
 */
const PREFIXES: readonly (readonly [name: string, prefix: string, body: string])[] = [
  ["private_key", "LS0tLS1CRUdJTi|b3BlbnNzaC1rZXk|AGE-SECRET-KEY-", `${BASE64}{24,}`],
  ["jwt", "eyJ", re`(?:(?![-_]eyJ)[\w-]){8,4096}\.(?:eyJ|[\w-]{8}|\.)[\w-]*(?:\.[\w-]+){0,3}`],
  ["password_hash", re`\$(?:2[aby]|[156y]|apr1|argon2id?)\$`, re`(?=[\w$=,./+]{0,64}[\w./+]{20})[\w$=,./+]*[\w./]`],
  ["github_token", "github[-_]pat[-_]", re`${ALNUM}{20}[\w-]*`],
  ["gitlab_token", "gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat|agent)-", re`${URL_SAFE}(?:\.\w\w\.\w+)?`],
  ["google_key", re`AIza|aiza(?=sy)|GOCSPX-|gocspx-|ya29\.(?:\w\.)?|1//0`, URL_SAFE],
  ["aws_key", "A[KS]IA|akia", re`(?:[A-Z0-9]{16}|[a-z0-9]{16})(?!${ALNUM})(?:[\s,:]+[A-Za-z0-9+/]{40}(?!\w))?`],
  ["model_provider_key", "(?:gsk|xai|hf|r8|pplx|csk|tvly|pcsk)[-_]", `${ALNUM}{30,}`],
  ["model_provider_key", "nvapi-|lsv2[-_](?:pt|sk)[-_]", URL_SAFE],
  ["registry_token", "(?:npm|rubygems)[-_]", `${ALNUM}{30,}`],
  ["registry_token", "pypi-(?=[Aa]g)|dckr[-_][po]at[-_]", URL_SAFE],
  ["cloud_token", "(?:cf(?:k|ut|at)|vc[pciark]|do[opr][-_]v1|sbp|nf[pcou]|rnd|glsa)[-_]", re`${ALNUM}{24}\w*`],
  ["cloud_token", re`sb[-_]secret[-_]|hv[sbr]\.|tskey-|HRKU-|pscale[-_](?:tkn|pw)[-_]|dp\.(?:pt|st|sa)\.`, URL_SAFE],
  ["cloud_token", "dapi|pul-", "[0-9a-f]{32,}"],
  ["slack_token", "xox[a-z]-|xapp-", re`\d[\w-]{9,}`],
  ["stripe_key", "[sr]k[-_](?:live|test)[-_]|whsec[-_]", `${ALNUM}{16,}`],
  ["sendgrid_key", re`SG\.`, re`[\w-]{16,64}\.[\w-]{16,}`],
  ["service_token", "sntry[su]_|ATATT|ATCTT", re`[\w+/=-]{24,}`],
  ["service_token", "(?:lin[-_](?:api|oauth)|ntn|secret|sntryu|shp(?:at|ss|ca|pa)|sq[apu]|bkua)[-_]", `${ALNUM}{32,}`],
  ["service_token", "PMAK-|NRAK-|xkeysib-|sq0(?:atp|csp)-|figd_|CCIPAT_|pat-(?:na|eu)1-", URL_SAFE],
];

const PREFIX_CUE = new RegExp(re`(?:^|[^A-Za-z]|\\[nrt]|%\d[A-Fa-f])${oneOf(...PREFIXES.map(([, prefix]) => prefix))}`);

export const VENDOR_RULES: readonly SecretRule[] = [
  ...PREFIXES.map(([name, prefix, body]) => patternRule({ ...prefixed(prefix, body), name, cue: PREFIX_CUE })),
  patternRule({ name: "azure_key", cue: /\dQ~/, secret: re`[\w~.-]{3}\dQ~[\w~.-]{30,}` }),
  patternRule({ name: "azure_key", cue: /JQQJ99/, secret: re`${WORD_START}\w{52}JQQJ99\w{18,}` }),
  patternRule({ name: "telegram_token", cue: /\d:AA/, secret: re`\d{6,12}:AA[\w-]{30,}`, exactCase: true }),
];

/** These keep the markers that the original extension wrote for them. */
export const ORIGINAL_KEY_RULES: readonly SecretRule[] = [
  patternRule({
    ...prefixed("sk-", URL_SAFE),
    name: "openai_like_key",
    cue: /sk-[\w-]{16}/,
    replacement: () => `sk-${MARKER}`,
  }),
  patternRule({
    ...prefixed("gh[pousr][-_]", re`(?:(?<=_)\w{16,}|${ALNUM}{30,})`),
    name: "github_token",
    cue: /gh[pousr][-_]\w{16}/,
    isHarmless: undefined,
    replacement: () => "gh*_REDACTED",
  }),
];

function prefixed(prefix: string, body: string): { secret: string; exactCase: true; isHarmless: typeof isSlug } {
  return { secret: `${WORD_START}(?:${prefix})${body}`, exactCase: true, isHarmless: isSlug };
}

/** Short lower-case words joined by hyphens, of which none is generated. */
function isSlug(value: string): boolean {
  const isWord = (part: string): boolean => /^[a-z\d]{0,15}$/.test(part) && !/[\da-f]{8}/.test(part);
  return value.split(/[-_]/).every((part) => isWord(part) && (part.length < 8 || !isRandom(part)));
}
