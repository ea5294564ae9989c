// Passwords that are given to a command or a call by a flag or by position.
import { NAME_END, SECRET_NAME } from "./named.ts";
import { BARE, oneOf, patternRule, QUOTE, QUOTED, re, type SecretRule, SPACE, WORD_START } from "./rule.ts";
import { isNoArgument, isReference, isStandIn } from "./values.ts";

/** From one argument to the next: in a shell, in a list in code, or in a YAML list. */
const GAP = oneOf(re`${QUOTE},\s*(?=${QUOTE})|,\s*(?=[A-Za-z]*\d)`, re`${QUOTE}?${SPACE}-\s+`, re`\s+`);
/** Some arguments, before the one that matters. */
const ARGUMENTS = re`${QUOTE}?(?:[\s,]+[^\s,]{1,80}){0,12}?[\s,]+\[?${QUOTE}?`;

/** Programs, and the short flag that takes their password. */
const SHORT_FLAGS = [
  [re`(?:mysql|mariadb)\w{0,8}|7z[ar]?`, re`-p(?!\d+:)`],
  ["sshpass", `-p${GAP}?`],
  [re`login|mongo\w{0,8}|cqlsh|cypher-shell`, `-p${GAP}`],
  ["sqlcmd|bcp|[oit]sql|(?:un)?zip|mosquitto_[ps]ub|ipmitool", `-P${GAP}?`],
  ["(?:redis|valkey)-cli", `-a${GAP}`],
  ["ldap[a-z]{3,6}", `-w${GAP}`],
  ["ssh-keygen", `-[NP]${GAP}`],
  ["openssl", `-k${GAP}`],
];
/** `--db-password`, Redis's `requirepass` or keytool's `-storepass`. */
const LONG_FLAG = oneOf(
  `--(?:[a-z]{1,12}[-.]){0,3}${SECRET_NAME}`,
  "--pass|--creds|--secret-string|(?:--)?requirepass|masterauth",
  re`(?<![\w-])-(?:password|token|(?:src|dest)?(?:store|key)pass)`,
);
const SETS_VARIABLE = oneOf("ENV", "setenv", "setx", re`set\s+-[gxU]{1,3}`, re`config(?:ure)?\s+set`);
const READS_PASSWORD = oneOf(
  "[^|]{0,160}?--(?:password-stdin|with-token|passphrase-fd)",
  re`sudo\s+-k?S\s`,
  re`(?:sudo\s+)?chpasswd`,
);
/** `-u`, `-su` or `--user`, and then a user's name or a variable. */
const USER_FLAG = re`(?<![\w-])(?:-[fgiklnsv#]{0,5}u${GAP}?|--(?:proxy-)?user(?:=|${GAP}))`;
const USER = re`(?!jdbc:)(?:[\w.@+/-]{1,80}|\$\{?\w{1,40}\}?)`;
const SIGN_IN_CALL = re`(?:auth|credentials?|login|authenticate)\s?=?\s?\(`;

const ONE_ARGUMENT = re`(?:[\w.]{1,40}|\{[^{}]{0,80}\}|${QUOTE}[\w-]{1,12}${QUOTE}),\s*`;
/** Calls that sign or check with a secret, up to the argument that holds it. */
const SIGNING_CALL = oneOf(
  re`(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\(\s*${ONE_ARGUMENT}`,
  re`(?:hmac\.new|[TH]OTP|Fernet|cookieParser)\(\s*`,
);

const name = "command_password";

export const COMMAND_RULES: readonly SecretRule[] = [
  // curl -u user:password
  patternRule({
    name,
    cue: /-(?:user|[fgiklnsv#]{0,5}u)[\s="',]*[^\s:]{1,80}:/i,
    lead: `${USER_FLAG}${QUOTE}?${USER}:(?!//)`,
    secret: oneOf(re`(?<=(["'])[^\s"']+)[^\s"'][^"'\\]{0,80}(?=\\*\1)`, BARE),
    // `docker run -u` takes a user and a group in the same form.
    isHarmless: (value, lead) =>
      isReference(value) || /\b(?:\d+:\d+|(root|node|www-data|nobody):\1)$/.test(lead + value),
  }),
  // mysql -psecret, redis-cli -a secret
  patternRule({
    name,
    cue: /[\s"']-(?:p|[awNk]\b)/i,
    lead: WORD_START + oneOf(...SHORT_FLAGS.map(([programs, flag]) => `(?:${programs})${ARGUMENTS}${flag}`)),
    exactCase: true,
    isHarmless: isNoArgument,
  }),
  // --password secret, gh secret set NAME --body secret
  patternRule({
    name,
    cue: /-(?:-[\w.-]{0,40}?(?:pass|pwd|psk|secret|token|key|creds)|[a-z]{0,9}pass|token)|requirepass|masterauth|SecureString|secret\s+set\s/i,
    lead: oneOf(
      LONG_FLAG + GAP,
      re`(?:secret\s+set|SecureString)${ARGUMENTS}(?:--body|-b|--value)\s+`,
      re`-(?:password-stdin|with-token)\s+<<<\s*`,
      re`ConvertTo-SecureString(?:\s+-String)?\s+`,
      re`-pass(?:in|out)?\s+pass:`,
    ),
    isHarmless: isNoArgument,
  }),
  // echo password | docker login --password-stdin
  patternRule({
    name,
    cue: /-stdin|with-token|passphrase-fd|sudo\s+-k?S\s|chpasswd/,
    lead: re`${WORD_START}(?:echo(?:\s+-n)?|printf(?:\s+\S{0,4}%s\S{0,7})?)\s+`,
    secret: re`(?:${QUOTED}|[^\s|"'\x60]{1,256})(?=\s*\|\s*${READS_PASSWORD})`,
    exactCase: true,
    isHarmless: isStandIn,
  }),
  // A line of .pgpass: host:port:database:user:password
  patternRule({
    name,
    cue: /:\d{4,5}:[a-z*][\w-]*:[a-z]/i,
    lead: re`[\w*]:[56]\d{3}:[a-z*][\w-]{0,63}:[a-z][\w-]{0,63}:(?!\s|[\da-f]{1,4}\b)`,
    isHarmless: isStandIn,
  }),
  // ENV DB_PASSWORD value
  patternRule({
    name: "assigned_secret",
    cue: /(?:ENV|set(?:env|x)?)\s+(?:-\w{1,3}\s+)?[\w./:-]{0,60}?(?:[Pp]ass|PASS|[Tt]oken|TOKEN|secret|SECRET|key|KEY)/,
    lead: re`${WORD_START}${SETS_VARIABLE}\s+[\w./:-]{0,60}?(?:${SECRET_NAME}|${SECRET_NAME.toUpperCase()}|Token)\s+`,
    exactCase: true,
    isHarmless: isNoArgument,
  }),
  // jwt.sign(payload, "secret")
  patternRule({
    name: "assigned_secret",
    cue: /jwt\.|hmac|OTP\(|Fernet|cookieParser/i,
    lead: `${SIGNING_CALL}b?`,
    secret: QUOTED,
    isHarmless: isStandIn,
  }),
  // login("user", "password"), and SQL's IDENTIFIED BY 'password'
  patternRule({
    name: "assigned_secret",
    cue: new RegExp(re`${SIGN_IN_CALL}|identified\s`, "i"),
    lead: oneOf(
      re`${SIGN_IN_CALL}\s*(?:${QUOTE}[^\s"'\x60]{0,80}|[\w.]{1,40})${NAME_END},\s*`,
      re`identified\s+(?:with\s+\w{1,40}\s+)?by\s+(?=\\*["'])`,
    ),
    secret: QUOTED,
    isHarmless: isNoArgument,
  }),
];
