import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redact } from "../../src/membrane/redact.ts";
import { clean, clip } from "../../src/membrane/text.ts";
import { madeUpSecrets } from "../support/secrets.ts";

const collapse = (text) => text.replace(/\s+/g, " ");
const secretOf = (kind) => madeUpSecrets().find((made) => made.kind === kind);

const SETTINGS = {
  alone: (text) => text,
  sentence: (text) => `It failed with ${text}. Then I gave up`,
  brackets: (text) => `failed (${text}), twice`,
  backticks: (text) => `ran \`${text}\` again`,
  fence: (text) => `\`\`\`sh\r\n${text.replaceAll("\n", "\r\n")}\r\n\`\`\``,
  table: (text) => `| step | ${text} | failed |`,
  json: (text) => JSON.stringify({ output: `line\n${text}\nline` }),
  "json in json": (text) => JSON.stringify({ body: JSON.stringify({ output: text }) }),
  chinese: (text) => `使用${text}时失败。`,
  collapsed: (text) => collapse(`log:\n${text}\nend`),
};

/** Every run of six characters of the secret that is still there. */
const remains = (secret, text) =>
  [...secret].map((_, at) => secret.slice(at, at + 6)).filter((run) => run.length === 6 && text.includes(run));

describe.each(Object.entries(SETTINGS))("set in %s", (_name, set) => {
  const secrets = [1, 2, 3].flatMap((seed) => madeUpSecrets(seed));

  test("no part of a secret survives", () => {
    const leaks = secrets.filter(({ text, secret }) => remains(secret, redact(set(text))).length > 0);
    expect(leaks.map(({ text }) => redact(set(text)))).toEqual([]);
  });

  test("stored text is read back unchanged, also when clipped inside a marker", () => {
    for (const { text } of madeUpSecrets()) {
      const stored = clean(set(text), 1000);
      for (let limit = stored.indexOf("REDACTED"); limit <= stored.length; limit++) {
        const clipped = clip(stored, limit);
        expect(redact(clipped)).toBe(clipped);
      }
    }
  });
});

test.each([
  ["bearer_token", `sent bearer ${secretOf("bearer").secret} twice`, "sent Bearer [REDACTED] twice"],
  ["openai_like_key", `used ${secretOf("anthropic").text}.`, "used sk-[REDACTED]."],
  ["github_token", `used ${secretOf("github").text}.`, "used gh*_REDACTED."],
  ["assigned_secret", 'Api-Key = "two words", token=abc; x', "Api-Key=[REDACTED], token=[REDACTED]; x"],
  ["assigned_secret", '{"password": "swordfish", "port": 1}', '{"password": "[REDACTED]", "port": 1}'],
  ["assigned_secret", "password: swordfish host: db", "password: [REDACTED] host: db"],
  ["assigned_secret", 'token="$(login password=abc x)"', 'token="$(login password=[REDACTED] x)"'],
  ["assigned_secret", "/cb?access_token=abc&page=2", "/cb?access_token=[REDACTED]&page=2"],
  ["assigned_secret", "(password=Summer(2024))", "(password=[REDACTED])"],
  ["authorization_header", "map[Authorization:[Basic bWU6YWJj] A:[b]]", "map[Authorization:[Basic [REDACTED]] A:[b]]"],
  ["cookie_header", "'set-cookie': [ 'a=1; Secure', 'b=2' ], age: 1", "'set-cookie': [ '[REDACTED]' ], age: 1"],
  ["url_password", "https://me:a/b@example.com/pkg@1", "https://me:[REDACTED]@example.com/pkg@1"],
  ["private_key", `${secretOf("private key without its end").text} was refused`, "[REDACTED] was refused"],
])("%s leaves the text around the secret (case %#)", (name, text, expected) => {
  const found = new Set<string>();
  expect(redact(text, found)).toBe(expected);
  expect([...found]).toEqual([name]);
});

test.each([
  "hit the token limit at max_tokens=4096",
  "Unexpected token: }",
  "SyntaxError: Unexpected token: punc",
  "password: required",
  '{"password": "must be 8 characters"}',
  "sudo: a password is required",
  "bearer token expired, so use Bearer authentication.",
  "Authorization: Bearer $TOKEN",
  "Authorization: header missing",
  `export API_KEY=$OPENAI_API_KEY TOKEN="\${GH_TOKEN}" password=<your password>`,
  `token: \${{ secrets.NPM_TOKEN }}`,
  "permissions: id-token: write",
  "PASSWORD=\nPORT=3000",
  "const token = await getToken(); password = os.environ['DB']; apiKey: process.env.KEY",
  "if (token == null || password === other) return",
  "function login(password: string, token: Token)",
  "PWD=/home/me/project private_key: ~/.ssh/id_ed25519 TOKEN_FILE=/run/secrets/token",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, key=3f2b8c1e-5a4d-4e7b-9c6a-1d2e3f4a5b6c",
  "task-9fceb02d0ae598e95dc970b74767f19372d61af8 on disk-usage-monitoring-service",
  "http://localhost:5173/@vite/client and ssh://git@example.com:22/repo",
  "docker run -u 1000:1000 --name mysql -p 3306:3306; git push -u origin main",
  "the --password flag is ignored; docker login --password-stdin; gh --token --help",
  "the file starts with -----BEGIN RSA PRIVATE KEY----- but ssh refuses it",
  "password: 必須です",
  "--- PASS: TestReadsS3URLAsIs (0.01s)",
  "GITHUB_TOKEN: lacks scope, and token refresh_interval_ms=5 is ignored",
  'WWW-Authenticate: Bearer realm="api"',
  "sqlline -u jdbc:postgresql://db:5432/app",
  'allowedHeaders: ["Authorization", "Content-Type", "Cookie", "Accept"]',
  `{"password": ["can't be blank"], "token": []}`,
  "fields = ('password', 'email'); pick either 'token' or 'password'",
  "PASSWORD_MIN_LENGTH=12 PASSWORD_FILE=db_pw1.txt secretName: tls2024cert passwordless: enabled",
  "token = tokens[0]; secret = randomBytes(32); password = hash(input)",
  "the second pass: `npm ci` again",
  "the env GITHUB_TOKEN overrides the login",
  "echo $TOKEN | docker login --password-stdin; echo done | tee log",
  "rsync -avu host:backup .",
  "http://localhost:3000?email=me@example.com and docker://registry:5000/app@sha256",
  "session_id=3f2b8c1e-5a4d-4e7b-9c6a-1d2e3f4a5b6c sessionId=3f2b8c1e-5a4d-4e7b-9c6a-1d2e3f4a5b6c",
  "cache key not found: 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "bug:task-queue-drops-messages-under-load",
  "bug:task-[REDACTED]",
  "permission:token-refresh-fails-after-sleep",
  "permission:password-prompt-blocks-git-push",
  "bug:sk-learn-import-fails-in-the-venv",
  "bug:sk-proj-keys-are-refused-by-the-proxy",
  "bug:sk-learn-k8s-job-times-out-after-300s",
  "bug:npm-install-hangs-behind-the-corporate-proxy",
  "tool_failure:hf-download-stalls-on-large-safetensors-files",
  "permission:glpat-tokens-expire-without-any-warning",
  "permission:xoxb-token-lacks-the-chat-write-scope",
  "permission:secret-scanning-blocks-push-of-fixtures",
])("leaves %j alone", (text) => {
  const found = new Set<string>();
  expect(redact(text, found)).toBe(text);
  expect(found.size).toBe(0);
});

test.each(["anthropic", "openai", "github", "gitlab", "hugging face", "npm", "aws key id", "slack", "stripe"])(
  "finds the %s token in a key, also once it is a slug",
  (kind) => {
    const { text, secret } = secretOf(kind);
    const slug = (words) => words.toLowerCase().replaceAll("_", "-");
    expect(remains(secret, redact(`bug:push-with-${text}`))).toEqual([]);
    expect(remains(slug(secret), redact(`bug:push-with-${slug(text)}`))).toEqual([]);
  },
);

test("redacting twice is redacting once, whatever pieces the text is made of", () => {
  const pieces = [..." \n\"'`=:,;&@)]\\", "password", "token", "Bearer ", "Cookie: ", "-u ", "://", "abc1", "is"];
  const piece = fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(...madeUpSecrets().map(({ text }) => text)));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (parts) => {
      const once = redact(parts.join(""));
      expect(redact(once)).toBe(once);
      expect(redact(collapse(once))).toBe(collapse(once));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  "sk-",
  "token=$(",
  'password="',
  "://:",
  "eyJ-",
  "mysql -a ",
  "key ",
  "cookie:[a=",
  "echo a|",
  "-----BEGIN PRIVATE KEY-----",
])("finds a secret after a megabyte of %j", (bait) => {
  const { text, secret } = secretOf("github");
  expect(redact(`${bait.repeat(2 ** 20 / bait.length)} ${text}`)).not.toContain(secret);
});
