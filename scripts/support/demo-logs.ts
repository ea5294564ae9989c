// Invented checkouts and session logs for pictures, examples and tests: six weeks of two projects, ending now.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY, HOUR, isoTime } from "../../src/support/time.ts";
import { claudeLog, codexLog, jsonl, piLog, type Step } from "./logs.ts";
import { seededRandom } from "./random.ts";

type Project = keyof typeof CHECKOUTS;

interface Trouble {
  project: Project;
  /** The share of sessions that run into it. */
  share: number;
  daysAgo?: [from: number, to: number];
  steps: Step[];
}

const DAYS = 42;
const SESSIONS = 96;

const CHECKOUTS = {
  "shop-api": {
    "AGENTS.md": `# shop-api

Orders, payments and stock. Node 22, Postgres.

## Before you commit

- Type-check with \`npm run types\`.
- Run the fast tests with \`npm run test:unit\`.
- Never edit \`src/generated/\`; run \`npm run codegen\`.

## Where things are

- Routes: \`src/routes/\`
- Migrations: \`db/migrations/\`
- How payments work: \`docs/payments.md\`
`,
    "package.json": JSON.stringify({ scripts: { test: "vitest run", types: "tsc", lint: "eslint ." } }),
    "docs/design/payments.md": "",
    "db/migrations/0041_gift_notes.sql": "",
    "src/generated/schema.ts": "",
    "src/routes/orders.ts": "",
    "tools/seed.py": "",
  },
  storefront: {
    "CLAUDE.md": "# storefront\n\nThe shop's web front. Pages are in `app/`.\n",
    "app/orders/[id]/page.tsx": "",
    "app/cart/page.tsx": "",
  },
};

const TROUBLES: Trouble[] = [
  {
    project: "shop-api",
    share: 0.8,
    daysAgo: [16, 0],
    steps: [
      { command: "npm run test:unit", exit: 1, output: 'npm error Missing script: "test:unit"' },
      { command: "cat package.json", output: CHECKOUTS["shop-api"]["package.json"], seconds: 14 },
      { command: "npm run test", output: "Tests  212 passed (212)", seconds: 38 },
    ],
  },
  {
    project: "shop-api",
    share: 0.27,
    steps: [
      { command: "cat docs/payments.md", exit: 1, output: "cat: docs/payments.md: No such file or directory" },
      { command: "find docs -name '*.md'", output: "docs/design/payments.md", seconds: 9 },
      { command: "cat docs/design/payments.md", output: "# Payments" },
    ],
  },
  {
    project: "shop-api",
    share: 0.5,
    daysAgo: [DAYS, 13],
    steps: [
      { command: "python tools/seed.py", exit: 127, output: "zsh: command not found: python" },
      { command: "python3 tools/seed.py", output: "Seeded 40 orders", seconds: 6 },
    ],
  },
  {
    project: "storefront",
    share: 0.6,
    daysAgo: [DAYS, 23],
    steps: [
      { command: "rg useCart app", exit: 127, output: "zsh: command not found: rg" },
      { command: "grep -rn useCart app", output: "app/cart/page.tsx:4:  const cart = useCart();", seconds: 4 },
    ],
  },
  {
    project: "storefront",
    share: 0.25,
    steps: [
      {
        command: "git add app/orders/[id]/page.tsx",
        exit: 1,
        output: "(eval):1: no matches found: app/orders/[id]/page.tsx",
      },
      { command: "git add 'app/orders/[id]/page.tsx'", seconds: 5 },
    ],
  },
  {
    project: "storefront",
    share: 0.12,
    steps: [{ command: "npx playwright test", exit: 143, output: "Command timed out after 2m 0s", seconds: 120 }],
  },
  {
    project: "shop-api",
    share: 0.2,
    steps: [
      {
        command: "npm run lint",
        exit: 1,
        output:
          "src/routes/orders.ts\n  88:5  error  Promises must be awaited  @typescript-eslint/no-floating-promises\n\n✖ 1 problem (1 error, 0 warnings)",
        seconds: 21,
      },
      { command: "npm run lint", seconds: 20 },
    ],
  },
  {
    project: "storefront",
    share: 0.1,
    steps: [
      { command: "gh pr checks --failed", exit: 1, output: "unknown flag: --failed\n\nUsage:  gh pr checks [flags]" },
      { command: "gh pr checks", output: "build  pass  2m4s", seconds: 3 },
    ],
  },
  {
    project: "shop-api",
    share: 0.04,
    steps: [{ command: "psql -c 'select 1'", exit: 127, output: "zsh: command not found: psql" }],
  },
  {
    project: "storefront",
    share: 0.2,
    steps: ["cart", "orders/[id]", "search"].map((page) => ({
      tool: "Edit",
      input: { file_path: `app/${page}/page.tsx` },
      exit: 1,
      output: "String to replace not found in file.",
    })),
  },
  {
    project: "shop-api",
    share: 0.7,
    steps: [
      {
        command: "npx vitest run orders",
        exit: 1,
        output: " FAIL  test/orders.test.ts > refunds\nAssertionError: expected 1200 to be 1250\n Tests  1 failed",
        seconds: 12,
      },
    ],
  },
];

/** Where under the home folder each agent keeps a log, and how it writes one. */
const AGENTS = [
  { folder: ".claude/projects/demo", write: claudeLog },
  { folder: ".pi/agent/sessions/demo", write: piLog },
  { folder: ".claude/projects/demo", write: claudeLog },
  { folder: ".codex/sessions", write: codexLog },
  { folder: ".pi/agent/sessions/demo", write: piLog },
];

export function repoOf(project: string): string {
  return `example.com/acme/${project}`;
}

/** Writes `shop-api/`, `storefront/` and each agent's usual log folder under `home`. */
export function writeDemoLogs(home: string): void {
  for (const [project, files] of Object.entries(CHECKOUTS)) {
    const git = {
      ".git/HEAD": "ref: refs/heads/main\n",
      ".git/config": `[remote "origin"]\n\turl = https://${repoOf(project)}.git\n`,
    };
    for (const [name, text] of Object.entries({ ...files, ...git })) write(join(home, project, name), text);
  }
  const random = seededRandom(7);
  for (let index = 0; index < SESSIONS; index++) {
    const daysAgo = DAYS * (1 - (index + 1) / SESSIONS);
    const project: Project = index % 3 === 1 ? "storefront" : "shop-api";
    const met = TROUBLES.filter(
      ({ project: own, share, daysAgo: [from, to] = [DAYS, 0] }) =>
        random() < share && own === project && daysAgo <= from && daysAgo >= to,
    );
    const agent = AGENTS[index % AGENTS.length] as (typeof AGENTS)[number];
    const session = {
      id: `demo-${index}`,
      cwd: join(home, project),
      start: isoTime(Date.now() - daysAgo * DAY - 2 * HOUR),
      steps: [{ command: "git status --short" }, ...met.flatMap(({ steps }) => steps)],
    };
    write(join(home, agent.folder, `${session.id}.jsonl`), jsonl(agent.write(session)));
  }
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
