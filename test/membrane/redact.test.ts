import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { redact } from "../../src/membrane/redact.ts";
import { ignoringEnvironment } from "../../src/membrane/secrets/environment.ts";
import { clean, cleanIdentifier, clip } from "../../src/membrane/text.ts";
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
  'spawn("redis-cli", ["-a", "§"])',
  "execFile('sshpass', ['-p', '§', 'ssh'])",
  "| api_key | § |",
  "│ JWT_SECRET │ § │",
  "NAME       VALUE\nAPI_TOKEN  §",
  '["api_key", "§"]',
  '{"key":"STRIPE_KEY","value":"§"}',
  '{"password":"§","new":"§"}',
  "INSERT INTO settings VALUES ('smtp_password','§')",
  'Expected password "§" but got "§"',
  "[-] password: §\n[+] §",
  "Enter PEM pass phrase: §",
])("a short secret that stands apart from its name goes: %j", (text) => {
  expect(redact(text.replaceAll("§", "kq8vz2mw7t"))).toBe(text.replaceAll("§", "[REDACTED]"));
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
  ["assigned_secret", '~ password = "old" -> "new" # x', '~ password=[REDACTED] -> "[REDACTED]" # x'],
  ["assigned_secret", "data:\n  pin: MTIzNA==\nkind: Secret", "data:\n  pin: [REDACTED]\nkind: Secret"],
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
  "auth fix 9fceb02d0ae598e95dc970b74767f19372d61af8 was reverted",
  "Original token count: 19\nOutput:\n9fceb02d0ae598e95dc970b74767f19372d61af8\trefs/heads/main",
  "uses: docker/login-action@9fceb02d0ae598e95dc970b74767f19372d61af8",
  "login fails on Windows11 with OAuth2Client and X509WorkloadIdentity",
  "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 on cp311-cp311-manylinux_2_17_x86_64",
  "undefined symbol _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm",
  "Qwen2.5-Coder-32B-Instruct-Q4_K_M in pod api-7d9f8b6c5d-x2k4q",
  "rollout-2026-01-02T17-42-53-3f2b8c1e-5a4d-4e7b-9c6a-1d2e3f4a5b6c",
  "- name: PORT\n  value: http8080\n- name: DB_PASSWORD\n  valueFrom: {}",
  "ssh_key: id_ed25519",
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

describe("a random token with no name", () => {
  const token = secretOf("openai").secret.slice(0, 32);
  const hex = secretOf("api key header").secret;

  test.each([`I tried ${token} twice`, `./deploy.sh prod ${token}`, `new Client("${hex}")`, `FOO=${hex} make`])(
    "is redacted (case %#)",
    (text) => {
      const found = new Set<string>();
      expect(redact(text, found)).toBe(text.replace(token, "[REDACTED]").replace(hex, "[REDACTED]"));
      expect([...found]).toEqual(["random_token"]);
    },
  );

  test.each([
    `toolu_${token} has no result`,
    `Request ID: ${token}`,
    `"integrity": "sha512-${token}${token}=="`,
    `key fingerprint is SHA256:${token}`,
    `/nix/store/${token.toLowerCase()}-glibc/lib`,
    `C:\\Users\\me\\${token}\\log`,
    `https://docs.example.com/document/d/${token}/edit`,
    `git@example.com:me/${token}.git`,
    `agent/fix-login-${token}`,
    `${hex}  release.tar.gz`,
    `trace_id=${hex}`,
  ])("stays where ids, digests and paths stand (case %#)", (text) => {
    expect(redact(text)).toBe(text);
  });

  test("stays in an identifier, where a vendor's token does not", () => {
    expect(cleanIdentifier(token, 200)).toBe(token);
    expect(cleanIdentifier(secretOf("github").text, 200)).toBe("gh*_REDACTED");
  });
});

describe("the process's own variables", () => {
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ["SHOP_API_KEY", "tulip4mango", "tulip4mango"],
    ["PGPASSWORD", "correct-horse-battery", "correct-horse-battery"],
    ["SMTP_PASS", "tulip/4 mango", "tulip%2F4%20mango"],
    ["DATABASE_URL", "postgres://app:tulip%404mango@db/shop", "tulip@4mango"],
  ])("the secret in %s is redacted with no name beside it", (name, value, pasted) => {
    vi.stubEnv(name, value);
    const found = new Set<string>();
    expect(redact(`I tried ${pasted} twice`, found)).toBe("I tried [REDACTED] twice");
    expect([...found]).toEqual(["environment_secret"]);
  });

  test.each([
    ["POSTGRES_PASSWORD", "postgres"],
    ["USE_TOKEN", "true"],
    ["MAX_THINKING_TOKENS", "10000000"],
    ["SSH_KEY", "/home/me/.ssh/id_ed25519"],
    ["SECRET_NAME", "shop-production-2"],
    ["GIT_AUTHOR_EMAIL", "me2@example.com"],
  ])("the value of %s=%s stays", (name, value) => {
    vi.stubEnv(name, value);
    expect(redact(`I tried ${value} twice`)).toBe(`I tried ${value} twice`);
  });

  test("change neither an identifier nor text that is read from the store", () => {
    vi.stubEnv("DB_PASSWORD", "shop-database-local");
    const key = "bug:shop-database-local-is-down";
    expect(cleanIdentifier(key, 200)).toBe(key);
    expect(ignoringEnvironment(() => clean(key, 200))).toBe(key);
    expect(clean(key, 200)).toBe("bug:[REDACTED]-is-down");
  });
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
