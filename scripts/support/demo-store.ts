// An invented store for pictures, examples and tests: eight weeks of three projects, ending now.

import { join } from "node:path";
import { call } from "../../src/actions/execute.ts";
import { promote, scan } from "../../src/actions/look/scan.ts";
import { Database } from "../../src/ledger/database.ts";
import { type Join, joinEvent } from "../../src/ledger/joins.ts";
import { type ApprovalEvent, type CurationEvent, newEvent, type ReviewEvent } from "../../src/model/events.ts";
import { categoryOfKey } from "../../src/model/keys.ts";
import { type Fields, type VentRecord, ventRecord } from "../../src/model/vent-record.ts";
import type { ReviewState, Severity } from "../../src/model/vocabulary.ts";
import { Store } from "../../src/store/store.ts";
import { sha256 } from "../../src/support/hash.ts";
import { DAY, isoTime } from "../../src/support/time.ts";
import { repoOf, writeDemoLogs } from "./demo-logs.ts";

interface Problem {
  key: string;
  /** Vents take turns among `projects`. `worst` is the severity of every third vent. */
  kind: [usual: Severity, worst: Severity, typicalMinutes: number, tool: string, ...projects: string[]];
  daysAgo: number[];
  /** The first is the title; later vents take turns among the rest. */
  wordings: [string, string, ...string[]];
  /** Written in the first vent and the latest. */
  fields?: Fields;
  /** The second wording came without a key, and was joined automatically. */
  joined?: Pick<Join, "score" | "terms">;
  reviewed?: [daysAgo: number, state: ReviewState, note: string, ref?: string];
  approved?: [daysAgo: number, workaround: string];
}

const PROBLEMS: Problem[] = [
  {
    key: "tool_failure:test-db-port",
    kind: ["medium", "high", 25, "bash", "shop-api"],
    daysAgo: [53, 47, 44, 40, 38, 33, 31, 9, 6, 5, 3, 2, 1.2, 0.1],
    wordings: [
      "Integration tests fail because the test database port is taken",
      "Test database port 5433 is still held by the last run",
      "Postgres from an aborted test run is blocking the port again",
      "Cannot start the test database: address already in use",
    ],
    fields: {
      evidence: "Error: listen EADDRINUSE: address already in use 127.0.0.1:5433",
      expected: "Each run gets a database of its own",
      reproduction: "Interrupt npm run test:integration, then run it again",
    },
    joined: { score: 0.82, terms: ["test", "database", "port"] },
    reviewed: [29, "resolved", "Teardown now stops the container", "shop-api#412"],
    approved: [37, "Stop the old container first: docker compose down db-test"],
  },
  {
    key: "workflow:stale-api-client",
    kind: ["medium", "high", 15, "bash", "storefront", "shop-api"],
    daysAgo: [41, 34, 27, 24, 19, 16, 13, 11, 8, 4, 0.3],
    wordings: [
      "The generated API client goes stale after every schema change",
      "Stale generated client after a schema edit",
      "Chased type errors that only needed the client regenerated",
    ],
    fields: {
      evidence: "TS2339: Property 'giftNote' does not exist on type 'Order'",
      workaround: "After editing openapi.yaml, regenerate it: npm run codegen",
    },
    joined: { score: 0.88, terms: ["stale", "generated", "client", "schema"] },
  },
  {
    key: "bug:flaky-checkout-test",
    kind: ["medium", "medium", 15, "playwright", "storefront"],
    daysAgo: [50, 43, 36, 26, 22, 18, 15, 12, 6, 1.5],
    wordings: [
      "The checkout browser test fails about one run in four",
      "Checkout test timed out, then passed on a rerun",
      "Could not tell whether I broke checkout or the test flaked",
    ],
    fields: { evidence: "Timeout 30000ms exceeded waiting for getByRole('button', { name: 'Pay now' })" },
    joined: { score: 0.71, terms: ["checkout", "test"] },
    reviewed: [14, "escalation_drafted", "Probably the payment frame loading late", "storefront#88"],
  },
  {
    key: "permission:staging-token",
    kind: ["high", "critical", 20, "terraform", "infra"],
    daysAgo: [10, 2.5],
    wordings: ["The staging token expires mid-apply and leaves state locked", "Token ran out during apply again"],
    fields: { evidence: "Error acquiring the state lock", actual: "Half the change was applied" },
  },
  {
    key: "performance:slow-typecheck",
    kind: ["low", "medium", 10, "tsc", "storefront", "storefront", "shop-api"],
    daysAgo: [52, 45, 37, 30, 23, 20, 17, 10, 4.5],
    wordings: ["A type check takes four minutes after a one-line edit", "The type check outlasted the tool's timeout"],
    reviewed: [21, "acknowledged", "Waiting for project references"],
    approved: [21, "Check only the package you changed: npm run types -w <package>"],
  },
  {
    key: "documentation:env-example",
    kind: ["low", "medium", 10, "read", "shop-api", "storefront"],
    daysAgo: [39, 25, 18, 12, 8, 5.5, 3.5],
    wordings: [
      "starting the API locally → crashes on QUEUE_URL, then STRIPE_WEBHOOK_URL, then TAX_REGION: none is in .env.example",
      "Read the source to find the missing variables",
    ],
    fields: { evidence: "ConfigError: QUEUE_URL is required" },
  },
  {
    key: "context_loss:migration-plan",
    kind: ["medium", "medium", 20, "read", "shop-api"],
    daysAgo: [19, 13, 9, 2.2],
    wordings: [
      "after compaction I no longer knew which of 0041/0042 we had agreed to run first, and guessed wrong",
      "Had to ask for the migration order again",
    ],
  },
  {
    key: "missing_capability:ci-logs",
    kind: ["low", "medium", 10, "gh", "infra", "shop-api", "storefront"],
    daysAgo: [46, 32, 22, 16, 11, 6.5],
    wordings: [
      "gh run view --log-failed prints nothing for matrix jobs, so I can't see why CI is red",
      "Asked the user to paste the CI log",
    ],
  },
  {
    key: "friction:formatter-fights-edits",
    kind: ["low", "low", 5, "edit", "storefront"],
    daysAgo: [28, 24, 17, 15, 7.5, 0.8],
    wordings: [
      "prettier (on save?) rewrote page.tsx between my read and my edit",
      "An edit missed: the file had been reformatted",
    ],
  },
  {
    key: "bug:seed-dates-timezone",
    kind: ["medium", "medium", 15, "bash", "shop-api"],
    daysAgo: [20, 5],
    wordings: ["Seeded orders land on the wrong day outside UTC", "Invoice totals are a day off after 17:00 local"],
  },
  {
    key: "documentation:module-inputs",
    kind: ["low", "low", 10, "terraform", "infra"],
    daysAgo: [12.5, 3],
    wordings: ["The network module's README lists inputs that were removed", "Passed an input that no longer exists"],
  },
  {
    key: "tool_failure:node-version",
    kind: ["medium", "high", 15, "bash", "storefront", "shop-api"],
    daysAgo: [55, 54, 51, 49, 46, 43, 42],
    wordings: ["New shells start on a Node too old for the build", "The build crashed until I switched Node versions"],
    reviewed: [41, "resolved", "Pinned in .tool-versions", "storefront#61"],
  },
  {
    key: "workflow:lockfile-churn",
    kind: ["low", "medium", 10, "git", "storefront"],
    daysAgo: [48, 35, 33, 29, 26, 23],
    wordings: ["Every install rewrites the lockfile", "Reverted 900 lines of lockfile noise before committing"],
    reviewed: [19, "resolved", "One npm version for everyone", "storefront#74"],
  },
  {
    key: "permission:prod-needs-approval",
    kind: ["low", "low", 5, "terraform", "infra"],
    daysAgo: [44, 36, 30, 14],
    wordings: ["A production plan needs a person's approval", "Waited for approval of a read-only plan"],
    reviewed: [27, "dismissed", "This is on purpose"],
  },
];

/** What agents write once, with no key and no minutes. Real stores are mostly these. */
const STRAY_NOTES: [daysAgo: number, project: string, summary: string][] = [
  [
    0.6,
    "shop-api",
    "running the refund tests → the payment stub answers 200 with an empty body when its fixture is missing, so the failure shows up three layers later as `Cannot read properties of undefined (reading 'id')`",
  ],
  [
    1.8,
    "storefront",
    "next dev picked port 3001 without saying so and I screenshotted the OLD server on 3000 for ten minutes",
  ],
  [4.2, "infra", "terraform fmt -check passes locally, fails in CI (different version?)"],
  [
    6.1,
    "shop-api",
    "db:reset also drops the analytics schema, which nothing recreates; had to copy the CREATE statements out of a closed PR to get the reports endpoint to boot again",
  ],
  [8.4, "storefront", "No way to tell which of Button.tsx, button.tsx and ButtonV2.tsx is the one to use"],
  [11.3, "shop-api", "OOM killed"],
  [
    15.5,
    "storefront",
    "updating a snapshot -> `-u` rewrites all 214 of them because the date in the footer is not mocked",
  ],
  [21.7, "infra", "The runbook says to ask in #platform-oncall, which an agent cannot do"],
  [
    26.2,
    "storefront",
    "商品名が長いとカートのレイアウトが崩れる (only with the ja locale; could not reproduce in Storybook)",
  ],
  [
    34.9,
    "shop-api",
    "pre-commit takes ~90s even for a README change. Not blocking, just slow. Probably runs the whole type check.",
  ],
];

const AGENTS = ["pi", "pi", "claude-code", "codex"];
const BRANCHES = ["main", "gift-notes", "main", "refund-flow", "search-filters"];
const MINUTE_FACTORS = [1.4, 1, 0.6, 1.2, 0.8];
const SOURCE = "agent_vent_command";

/** Checkouts, logs and a store in their usual places under `home`. Two of the findings have been decided on. */
export async function writeDemoHome(home: string): Promise<void> {
  writeDemoLogs(home);
  const db = new Database(join(home, ".pi/agent/agent-vent"));
  await writeDemoStore(db.store.paths.storeDir);
  const person = { via: "cli", role: "person", cwd: home, env: { HOME: home } } as const;
  const { findings } = (await call(scan, {}, person, db)).details;
  const promoted = async (command: string) => {
    const finding = findings.find(({ title }) => title.includes(`\`${command}\``))?.id ?? command;
    return (await call(promote, { finding }, person, db)).details;
  };
  const [rg, python] = [await promoted("rg"), await promoted("python")];
  const fix = { recurrenceKey: rg.recurrenceKey, state: "resolved", note: "Added ripgrep to the Brewfile" } as const;
  const workaround = {
    action: "approve" as const,
    recurrenceKey: python.recurrenceKey,
    text: "There is no `python` here. Use `python3`.",
    signatures: [python.finding.signature],
    projects: [repoOf("shop-api")],
  };
  await db.write((_, writer) =>
    writer.append(db.store.logs.reviewEvents, [
      { ...newEvent("review_state", fix, SOURCE), createdAt: when(22) },
      { ...newEvent("workaround_approval", workaround, SOURCE), createdAt: when(12.5) },
    ]),
  );
  await call(scan, {}, person, db);
}

async function writeDemoStore(storeDir: string): Promise<void> {
  const vents = [
    ...PROBLEMS.flatMap((problem) => problem.daysAgo.map((_, turn) => vent(problem, turn))),
    ...STRAY_NOTES.map(([daysAgo, project, summary]) =>
      ventRecord({ id: idOf(summary), createdAt: when(daysAgo), summary, context: stampsOf(project) }),
    ),
  ];
  const joins = PROBLEMS.flatMap((problem) => automaticJoin(problem) ?? []);
  const decisions = PROBLEMS.flatMap((problem) => [approval(problem) ?? [], review(problem) ?? []].flat());
  const store = new Store(storeDir);
  await store.locked(async () => {
    await store.logs.vents.append(oldestFirst(vents));
    await store.logs.curationEvents.append(oldestFirst(joins));
    await store.logs.reviewEvents.append(oldestFirst(decisions));
  });
}

function vent({ key, kind, daysAgo, wordings, fields, joined }: Problem, turn: number): VentRecord {
  const days = daysAgo[turn] as number;
  const [usual, worst, typicalMinutes, tool, ...projects] = kind;
  const [title, ...later] = wordings;
  const inTurn = <T>(choices: T[], offset = 0): T => choices[(turn + offset) % choices.length] as T;
  const summary = turn === 0 ? title : inTurn(later, -1);
  const project = inTurn(projects);
  // Vents of one project within the same two days share a session.
  const session = sha256(`${project} ${Math.floor(days / 2)}`).slice(0, 12);
  return ventRecord({
    id: idOf(`${key} ${turn}`),
    createdAt: when(days),
    summary,
    category: categoryOfKey(key),
    recurrenceKey: joined && summary === later[0] ? undefined : key,
    severity: inTurn([usual, worst, usual]),
    minutesLost: Math.round(typicalMinutes * inTurn(MINUTE_FACTORS)),
    tool,
    ...((turn === 0 || turn === daysAgo.length - 1) && fields),
    context: { ...stampsOf(project), session, branch: inTurn(BRANCHES), agent: inTurn(AGENTS) },
  });
}

function automaticJoin(problem: Problem): CurationEvent | undefined {
  if (!problem.joined) return undefined;
  const { recurrenceKey: source, createdAt } = vent(problem, 1);
  return { ...joinEvent({ source, target: problem.key, ...problem.joined }, "agent_vent_tool"), createdAt };
}

function approval({ key, kind: [, , , , ...projects], approved }: Problem): ApprovalEvent | undefined {
  if (!approved) return undefined;
  const [daysAgo, text] = approved;
  const body = { recurrenceKey: key, text, signatures: [], projects: projects.map(repoOf) };
  return { ...newEvent("workaround_approval", { action: "approve", ...body }, SOURCE), createdAt: when(daysAgo) };
}

function review({ key, reviewed }: Problem): ReviewEvent | undefined {
  if (!reviewed) return undefined;
  const [daysAgo, state, note, ref] = reviewed;
  return { ...newEvent("review_state", { recurrenceKey: key, state, note, ref }, SOURCE), createdAt: when(daysAgo) };
}

function when(daysAgo: number): string {
  return isoTime(Date.now() - daysAgo * DAY);
}

function idOf(seed: string): string {
  return sha256(seed).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

function stampsOf(project: string): VentRecord["context"] {
  return { cwd: `/home/dev/${project}`, project: `/home/dev/${project}`, repo: repoOf(project) };
}

function oldestFirst<T extends { createdAt: string }>(entries: T[]): T[] {
  return entries.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
}
