import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ventRecord } from "../../src/model/vent-record.ts";
import { CATEGORIES } from "../../src/model/vocabulary.ts";
import { DAY, isoTime } from "../../src/support/time.ts";
import { seededRandom } from "../support/random.ts";
import { ROOT } from "../support/run.ts";

export interface Shape {
  vents: number;
  /** 40 groups, or nearly one for each vent. */
  groups: "few" | "distinct";
  projects: number;
}

const FEW_GROUPS = 40;
const SEVERITY_MIX = ["low", "low", "medium", "medium", "medium", "medium", "medium", "high"];
const TOOLS = ["bash", "edit", "read", "npm", "git", "vitest", "tsc", "docker", "gh", "pytest"];

/** Real technical prose that nothing here was tuned to: the comments of Node's type declarations. */
const SENTENCES = readdirSync(join(ROOT, "node_modules/@types/node"))
  .filter((name) => name.endsWith(".d.ts"))
  .flatMap(
    (name) =>
      readFileSync(join(ROOT, "node_modules/@types/node", name), "utf8")
        .replace(/\n\s*\* /g, " ")
        .match(/\b[A-Z][a-z]+ [^.{};*\n]{40,140}(?=\. )/g) ?? [],
  )
  .map((sentence) => sentence.split(" "));

export class Corpus {
  private readonly random: () => number;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  /** The start of one sentence with the end of another. */
  sentence(): string {
    const [start, end] = [this.pick(SENTENCES), this.pick(SENTENCES)];
    return [...start.slice(0, 7), ...end.slice(-5)].join(" ");
  }

  /** Returns its keys. The first project is `cwd`. One group in twenty has been reviewed. */
  writeStore(storeDir: string, { vents, groups, projects }: Shape, cwd: string): string[] {
    const topics = Array.from({ length: groups === "few" ? FEW_GROUPS : Math.ceil(vents / 20) }, () => this.sentence());
    const records = Array.from({ length: vents }, (_, index) => {
      const topic = groups === "few" || this.random() < 0.05 ? Math.floor(this.random() * topics.length) : undefined;
      const project = index % projects === 0 ? cwd : `${cwd}-${index % projects}`;
      return ventRecord({
        id: randomUUID(),
        createdAt: isoTime(Date.now() - (1 - index / vents) * 180 * DAY),
        category: this.pick(CATEGORIES),
        severity: this.pick(SEVERITY_MIX),
        recurrenceKey: topic === undefined ? undefined : `bug:topic-${topic}`,
        summary: topic === undefined ? this.sentence() : this.reworded(topics[topic] as string),
        evidence: this.random() < 0.7 ? `${this.sentence()} at src/part${index % 997}.ts:${index % 400}` : undefined,
        expected: this.random() < 0.2 ? this.sentence() : undefined,
        tool: this.pick(TOOLS),
        tags: [this.pick(TOOLS), `area-${index % 30}`],
        minutesLost: Math.floor(this.random() * 30),
        context: {
          cwd: project,
          project,
          source: "agent_vent_tool",
          session: `session-${index >> 2}`,
          agent: "pi",
          branch: "main",
        },
      });
    });
    const keys = [...new Set(records.map(({ recurrenceKey }) => recurrenceKey))];
    const reviews = keys
      .filter((_, index) => index % 20 === 19)
      .map((recurrenceKey) => ({
        eventType: "review_state",
        id: randomUUID(),
        createdAt: isoTime(Date.now() - 30 * DAY),
        recurrenceKey,
        state: this.pick(["acknowledged", "dismissed", "resolved"]),
      }));
    mkdirSync(storeDir, { recursive: true, mode: 0o700 });
    for (const [name, lines] of Object.entries({ "vents.jsonl": records, "review-events.jsonl": reviews })) {
      writeFileSync(join(storeDir, name), lines.map((line) => `${JSON.stringify(line)}\n`).join(""), { mode: 0o600 });
    }
    return keys;
  }

  private reworded(sentence: string): string {
    return sentence.replace(/\S+/g, (word) => (this.random() < 0.25 ? this.pick(this.pick(SENTENCES)) : word));
  }

  private pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)] as T;
  }
}
