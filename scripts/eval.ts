// Measures grouping on a file of labelled notes, beside two baselines. See docs/recurrence.md.

import { errorText } from "../src/support/errors.ts";
import { exactWording, wordTfIdf } from "./eval/baselines.ts";
import { readProjects } from "./eval/dataset.ts";
import { oneByOne, regroupApply } from "./eval/product.ts";
import { type Method, measure } from "./eval/score.ts";

const METHODS: Record<string, Method> = {
  "exact wording": exactWording,
  "word TF-IDF at 0.3": wordTfIdf(0.3),
  "word TF-IDF at 0.5": wordTfIdf(0.5),
  "one by one": oneByOne,
  "regroup apply": regroupApply,
};
const COLUMNS = ["precision", "recall", "F1", "joined or offered", "new left alone"];

async function report(path: string): Promise<void> {
  const projects = readProjects(path);
  console.log(`notes: ${projects.flat().length}, projects: ${projects.length}\n`);
  console.log(row("method", COLUMNS));
  for (const [name, method] of Object.entries(METHODS)) {
    const { precision, recall, f1, reached, leftAlone } = await measure(method, projects);
    const figures = [precision, recall, f1, reached, leftAlone].map((figure) => figure?.toFixed(3) ?? "-");
    console.log(row(name, figures));
  }
}

function row(name: string, cells: string[]): string {
  return name.padEnd(18) + cells.map((cell, at) => cell.padStart(Math.max(COLUMNS[at]?.length ?? 0, 5) + 2)).join("");
}

const [path, ...extra] = process.argv.slice(2);
if (path === undefined || extra.length > 0) {
  console.error("Usage: npm run eval -- <file of JSON lines: summary, cluster, and optionally evidence and project>");
  process.exitCode = 2;
} else {
  await report(path).catch((error) => {
    console.error(errorText(error));
    process.exitCode = 1;
  });
}
