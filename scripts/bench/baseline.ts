// Read vents.jsonl, parse each line, group by key. It has a process of its own: a fuller heap would slow it down.
import { readFileSync } from "node:fs";
import { median } from "../support/median.ts";

const RUNS = 3;

function baseline(path: string): number {
  const start = performance.now();
  const groups = new Map<string, unknown[]>();
  for (const line of readFileSync(path, "utf8").split("\n")) {
    if (line === "") continue;
    const vent = JSON.parse(line);
    const group = groups.get(vent.recurrenceKey);
    if (group) group.push(vent);
    else groups.set(vent.recurrenceKey, [vent]);
  }
  return performance.now() - start;
}

console.log(median(Array.from({ length: RUNS }, () => baseline(process.argv[2] as string))));
