import { describe, expect, it } from "vitest";
import { project } from "./project.ts";

const ONE_PROBLEM = [
  ["pnpm is not installed in the sandbox", "pnpm: command not found in the sandbox", "The sandbox is missing pnpm"],
  [
    "pnpm is not installed in the sandbox",
    "Could not run pnpm because it is missing from the sandbox",
    "sandbox lacks pnpm, had to use npm instead",
  ],
  ["pnpm: command not found", "pnpm is not installed", "pnpm isn't available on PATH"],
  [
    "pnpm is not installed in the sandbox so the install step fails",
    "Tried pnpm install but the sandbox has no pnpm binary",
    "pnpm missing in sandbox, fell back to npm",
  ],
  [
    "Reload loses the registered tools",
    "After /reload the tool registration is gone",
    "Tools are no longer registered following a reload",
  ],
  [
    "Vitest hangs in watch mode",
    "vitest never exits because it starts in watch mode",
    "Test run stuck: vitest defaults to watch",
  ],
  ["The edit tool fails on CRLF files", "CRLF files break the edit tool"],
  [
    "npm install times out behind the proxy",
    "Proxy makes npm install hang until timeout",
    "Timeout during npm install through the corporate proxy",
  ],
  ["Docker daemon is not running", "Cannot connect to the Docker daemon", "docker commands fail, daemon is down"],
  ["Postgres is not running so integration tests fail", "Connection refused to Postgres in the integration tests"],
  ["TypeScript build runs out of memory", "typescript build dies from lack of memory"],
  ["GitHub token expired", "github token has expired again", "Expired GitHub token blocks pushes"],
  ["The API docs are outdated", "API documentation is stale", "Docs for the API are out of date"],
  ["Type error in src/api/user.ts:42 breaks the build", "Type error in src/api/user.ts:57 breaks the build"],
  ["Test suite takes 14 minutes", "Test suite takes 17 minutes"],
  ["Migration 3f2a9c1d7e fails on an empty database", "Migration 9b81c0aa42 fails on an empty database"],
  ["Tests are slow", "The tests are slow again"],
  ["Build fails", "build failed"],
  ["Bash tool output is truncated at 50KB", "Output of the bash tool gets cut off at 50 KB"],
  ["ripgrep is missing, had to use grep", "No ripgrep in this container so I used grep"],
  ["Le serveur de développement ne démarre pas", "Impossible de démarrer le serveur de developpement"],
  ["데이터베이스 마이그레이션이 시간 초과로 실패합니다", "데이터베이스 마이그레이션 시간 초과"],
  [
    "Deploy failed at 2026-03-01T10:15:02Z with a lock error",
    "Deploy failed at 2026-03-04T08:01:44Z with a lock error",
  ],
  ["ＥＳＬｉｎｔ ignores the café folder", "eslint ignores the cafe\u0301 folder"],
];

const DIFFERENT_PROBLEMS = [
  ["pnpm: command not found", "jq: command not found", "bash: rg: command not found"],
  ["pnpm is not installed in the sandbox", "jq: command not found in the sandbox", "The sandbox is missing python3"],
  [
    "jq is not installed in the sandbox, so I could not parse the API response",
    "pnpm is not installed in the sandbox, so I could not fetch the workspace dependencies",
  ],
  [
    "jq is not installed in the Docker image used for release builds",
    "The Docker image used for release builds is missing curl",
  ],
  ["Port 3000 is already in use", "Port 8080 is already in use", "Cannot bind port 5432, already in use"],
  [
    "Cannot find module 'lodash' when running the build script",
    "Cannot find module 'express' when running the build script",
  ],
  ["Cannot find module '@acme/ui-kit'", "Cannot find module '@acme/ui-icons'"],
  ["File not found: src/components/Header.tsx", "File not found: src/components/Footer.tsx"],
  ["File not found: src/index.ts", "File not found: test/index.ts"],
  [
    "ENOENT: no such file or directory, open 'config/dev.yaml'",
    "ENOENT: no such file or directory, open 'config/prod.yaml'",
  ],
  ["API returns 404 for the orders endpoint", "API returns 500 for the orders endpoint"],
  ["Node 18 is required by the deploy script", "Python 3.12 is required by the deploy script"],
  ["pnpm is not installed", "pnpm lockfile is out of date", "pnpm install is very slow"],
  ["Build fails", "Build is slow", "Tests fail"],
  ["git push is rejected", "git pull is slow", "git rebase opens an editor"],
  ["Docker daemon is not running", "Docker build is slow", "Docker image is too large"],
  ["The read tool truncates long files", "The write tool truncates long files"],
  ["npm run lint fails on main", "npm run test fails on main", "npm run build fails on main"],
  ["Flaky test: auth.spec.ts times out in CI", "Flaky test: cart.spec.ts times out in CI"],
  ["Integration tests need Postgres running", "Integration tests are not documented in the README"],
  ["Permission denied writing to /var/log", "Permission denied writing to /etc/hosts"],
  ["README setup instructions are outdated", "README has a broken link"],
  ["make is not installed", "go is not installed", "which is not installed", "less is not installed"],
  ["Distinct problem number 1", "Distinct problem number 2"],
  ["沙箱里没有安装 jq，无法解析输出", "沙箱里没有安装 pnpm，无法安装依赖"],
  ["Команда jq не найдена", "Команда pnpm не найдена"],
  ["jq がインストールされていません", "pnpm がインストールされていません"],
  ["端口 3000 已被占用", "端口 8080 已被占用"],
  ["TypeScript compiler is slow on the monorepo", "TypeScript types for the router are wrong"],
  ["GitHub Actions cache is not restored", "GitHub Actions logs are hard to read"],
  ["node_modules is missing after checkout", "node_modules is committed by mistake"],
  ["Request to port 3000 times out", "Request to port 9229 times out"],
  ["The gateway returns 404 errors", "The gateway returns 502 errors"],
];

/** The second of each shares the first's subject, and its words do not show whether it makes the same complaint. */
const FOR_SOMEONE_TO_JUDGE = [
  ["The edit tool fails on CRLF files", "Edit tool cannot match text in files with CRLF line endings"],
  ["Postgres is not running so integration tests fail", "Integration tests need a local Postgres that nobody started"],
  ["mypy is very slow on the billing package", "mypy reports false errors on the billing package"],
  ["ESLint crashes on the generated GraphQL types", "ESLint ignores the generated GraphQL types"],
  ["Converting CSV to JSON drops the header", "Converting JSON to CSV drops the header"],
  ["Lint passes locally but fails in CI", "Lint fails locally but passes in CI"],
  ["The uploader retries large chunks", "The uploader does not retry large chunks"],
  ["The release job fails without a changelog", "The release job publishes without a changelog"],
  ["docs/setup.md still describes the old queue", "Could not find the diagram source for docs/setup.md"],
];

const BYSTANDERS = [
  "The changelog generator skips merge commits",
  "Storybook needs a browser that the sandbox lacks",
  "Terraform state is locked by an old job",
  "Snapshot tests fail because of trailing spaces",
  "The seed data has no admin account",
];

describe.each([0, 2, 5])("beside %i other notes", (count) => {
  const groupsOf = (summaries) => {
    const { record } = project(BYSTANDERS.slice(0, count));
    return new Set(summaries.map((summary) => record({ summary })));
  };

  it.each(ONE_PROBLEM)("joins the wordings of: %s", (...summaries) => {
    expect(groupsOf(summaries).size).toBe(1);
  });

  it.each(FOR_SOMEONE_TO_JUDGE)("offers, and does not join, what resembles: %s", (first, summary) => {
    const { matcher, started } = project([first, ...BYSTANDERS.slice(0, count)]);
    const [match] = matcher.match({ summary });
    expect(match).toMatchObject({ group: started[0], certainty: "possible" });
  });

  it.each(DIFFERENT_PROBLEMS)("keeps apart the look-alikes of: %s", (...summaries) => {
    expect(groupsOf(summaries).size).toBe(summaries.length);
  });
});

it.each([
  ["npm test hangs in watch mode again", "repeat"],
  ["In watch mode, npm test gets stuck", "repeat"],
  ["npm test hangs in watch mode on Windows", "rewording"],
])("calls %j a %s", (summary, certainty) => {
  expect(project(["npm test hangs in watch mode"]).matcher.match({ summary })[0].certainty).toBe(certainty);
});

it.each([
  ["It takes forever to start", "It crashes at the end of a long trace"],
  ["ImageMagick policy forbids PDF input", "Queue names differ between compose and settings"],
])("parts one vague summary by the end of its evidence: %s", (ours, theirs) => {
  const filler = "then it did that again and ".repeat(30);
  const { matcher, add } = project();
  add({ summary: "Trouble with the thumbnail worker", evidence: filler + ours });
  const certaintyWith = (evidence) => matcher.match({ summary: "Thumbnail worker trouble", evidence })[0].certainty;
  expect([certaintyWith(filler + ours), certaintyWith(filler + theirs)]).toEqual(["repeat", "possible"]);
});
