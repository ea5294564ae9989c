const DIGITS = "0123456789";
const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();

/**
 * Made-up secrets of every kind, the same for the same seed. `secret` is the part of `text` that must not survive.
 * They are assembled here so that no scanner finds one in the repository.
 */
export function madeUpSecrets(seed = 1): { kind: string; text: string; secret: string }[] {
  let state = seed;
  const pick = (letters) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return letters[Math.floor((state / 2 ** 32) * letters.length)];
  };
  const from = (letters) => (length) => Array.from({ length }, () => pick(letters)).join("");
  const digits = from(DIGITS);
  const hex = from(`${DIGITS}abcdef`);
  const upper = from(`${UPPER}234567`);
  const alnum = from(UPPER + LOWER + DIGITS);
  const urlSafe = (length) => `${from(`${UPPER}${LOWER}${DIGITS}-_`)(length - 1)}${alnum(1)}`;
  const base64 = from(`${UPPER}${LOWER}${DIGITS}+/`);
  const password = () => `${alnum(5)}!${digits(2)}#${alnum(5)}`;
  const pem = (edge, type) => `-----${edge} ${type}${["PRIVATE", "KEY"].join(" ")}-----`;
  const pemBody = () => `${base64(64)}\n${base64(64)}\n${base64(22)}==`;

  const rows = [
    ["anthropic", "sk-ant-api03-", urlSafe(95)],
    ["openai", "sk-", alnum(48)],
    ["openai project", "sk-proj-", urlSafe(120)],
    ["openrouter", "sk-or-v1-", hex(64)],
    ["google", "AIza", `Sy${urlSafe(33)}`],
    ["google oauth", "ya29.", urlSafe(100)],
    ["google client", "GOCSPX-", urlSafe(28)],
    ["groq", "gsk_", alnum(52)],
    ["xai", "xai-", alnum(80)],
    ["hugging face", "hf_", alnum(34)],
    ["github", "ghp_", alnum(36)],
    ["github fine-grained", "github_pat_", `${alnum(22)}_${alnum(59)}`],
    ["gitlab", "glpat-", urlSafe(20)],
    ["npm", "npm_", alnum(36)],
    ["pypi", "pypi-", `Ag${urlSafe(120)}`],
    ["docker", "dckr_pat_", urlSafe(27)],
    ["aws key id", "AKIA", upper(16)],
    ["aws key pair", `AKIA${upper(16)},`, base64(40)],
    ["aws secret", "aws_secret_access_key = ", base64(40)],
    ["aws configure", "aws configure set aws_secret_access_key ", base64(40)],
    ["azure client", "", `${alnum(3)}8Q~${urlSafe(34)}`],
    ["azure service", "", `${alnum(52)}JQQJ99${alnum(26)}`],
    ["azure storage", "AccountName=logs;AccountKey=", `${base64(86)}==`, ";EndpointSuffix=example.net"],
    ["cloudflare", "cfut_", alnum(48)],
    ["cloudflare by name", "CLOUDFLARE_API_TOKEN=", urlSafe(40)],
    ["vercel", "vcp_", alnum(56)],
    ["vercel by flag", "vercel deploy --token ", alnum(24)],
    ["digitalocean", "dop_v1_", hex(64)],
    ["supabase", "sbp_", hex(40)],
    ["supabase secret", "sb_secret_", urlSafe(31)],
    ["vault", "hvs.", urlSafe(90)],
    ["slack", "xoxb-", `${digits(12)}-${digits(13)}-${alnum(24)}`],
    ["telegram", `https://api.telegram.org/bot${digits(10)}:`, `AA${urlSafe(33)}`, "/sendMessage"],
    ["stripe", "sk_live_", alnum(24)],
    ["stripe webhook", "whsec_", alnum(32)],
    ["sendgrid", "SG.", `${urlSafe(22)}.${urlSafe(43)}`],
    ["sentry", "sntrys_", `${base64(80)}_${base64(43)}`],
    ["sentry dsn", "https://", hex(32), "@o1.ingest.example.com/42"],
    ["linear", "lin_api_", alnum(40)],
    ["notion", "ntn_", `${digits(11)}${alnum(35)}`],
    ["notion legacy", "secret_", alnum(43)],
    ["atlassian", "ATATT", `${urlSafe(170)}=${hex(8)}`],
    ["slack webhook", "https://hooks.slack.com/services/", `T${upper(8)}/B${upper(8)}/${alnum(24)}`],
    ["discord webhook", `https://discord.com/api/webhooks/${digits(18)}/`, urlSafe(68)],
    ["teams webhook", "https://team.webhook.office.com/webhookb2/", `${hex(32)}@${hex(32)}/${hex(32)}`],
    ["google chat webhook", "https://chat.googleapis.com/v1/spaces/A/messages?token=", urlSafe(43)],
    ["mattermost webhook", "https://chat.example.com/hooks/", from(LOWER + DIGITS)(26)],
    ["private key", `${pem("BEGIN", "RSA ")}\n`, pemBody(), `\n${pem("END", "RSA ")}`],
    ["private key without its end", `${pem("BEGIN", "OPENSSH ")}\n`, pemBody()],
    ["private key without its start", "", pemBody(), `\n${pem("END", "")}`],
    ["jwt", "eyJ", `${urlSafe(33)}.eyJ${urlSafe(60)}.${urlSafe(43)}`],
    ["bearer", "Authorization: Bearer ", urlSafe(32)],
    ["basic", "Authorization: Basic ", `${base64(26)}==`],
    ["authorization in json", '{"Authorization": "Token ', hex(40), '"}'],
    ["api key header", "X-API-Key: ", hex(32)],
    ["cookie", "Cookie: theme=dark; sid=", alnum(32)],
    ["set-cookie", "Set-Cookie: session=", urlSafe(40), "; Path=/; HttpOnly"],
    ["url password", "postgres://app:", password(), "@db.example.com:5432/app"],
    ["url password with @", "redis://:", `${alnum(8)}@${alnum(8)}`, "@cache.example.com"],
    ["connection string", "Server=db;User Id=sa;Password=", password(), ";Encrypt=true"],
    ["go connection string", "app:", password(), "@tcp(db:3306)/app"],
    ["signed s3 url", "https://files.example.com/a?X-Amz-Expires=60&X-Amz-Signature=", hex(64)],
    ["signed azure url", "https://files.example.com/a?sv=2024&sig=", `${alnum(40)}%3D`],
    ["shell", "DB_PASSWORD=", password(), " npm start"],
    ["export", "export SESSION_SECRET='", `${alnum(8)} ${alnum(8)}`, "'"],
    [".env", "PORT=3000\nDD_APP_KEY=", hex(40), "\nDEBUG=1"],
    [".npmrc", "//registry.example.com/:_authToken=", `${hex(8)}-${hex(4)}-${hex(4)}-${hex(4)}-${hex(12)}`],
    [".netrc", "machine example.com login me password ", password()],
    ["json", '{"user":"me","clientSecret":"', urlSafe(24), '"}'],
    ["yaml", "db:\n  password: ", password(), "\n  host: localhost"],
    ["yaml block", "api_key: >-\n  ", hex(32)],
    ["kubernetes", "- name: DB_PASSWORD\n  value: ", password()],
    ["toml", 'api_key = "', hex(32), '"'],
    ["python", "os.environ['SERVICE_TOKEN'] = '", hex(32), "'"],
    ["javascript", "connect({ password: '", password(), "' })"],
    ["call", 'headers.set("x-api-key", "', hex(32), '")'],
    ["sql", "CREATE USER app IDENTIFIED BY '", password(), "';"],
    ["docker config", '{"auth": "', `${base64(26)}==`, '"}'],
    ["xml", "<password>", password(), "</password>"],
    ["markdown", "**Password:** `", password(), "`"],
    ["prose", "the API key is ", alnum(40)],
    ["--password", "psql --password ", password(), " --host db"],
    ["mysql -p", "mysql -u root -p", password(), " app"],
    ["curl -u", "curl -u me:", password(), " https://example.com"],
  ];
  return rows.map(([kind, before, secret, after = ""]) => ({ kind, text: before + secret + after, secret }));
}
