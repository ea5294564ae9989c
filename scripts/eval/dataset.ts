import { readFileSync } from "node:fs";
import { errorText } from "../../src/support/errors.ts";

/** A note with its true group. Only scoring may look at `cluster`. */
export interface Labelled {
  readonly summary: string;
  readonly evidence: string;
  readonly cluster: string;
}

/** Reads JSON lines of `{summary, cluster, evidence?, project?}` as one list a project, oldest first. */
export function readProjects(path: string): Labelled[][] {
  const projects = new Map<string, Labelled[]>();
  for (const [at, line] of new TextDecoder().decode(readFileSync(path)).split("\n").entries()) {
    if (!line.trim()) continue;
    try {
      const { project, summary, evidence, cluster } = JSON.parse(line);
      if (typeof summary !== "string" || !summary.trim() || (cluster ?? "") === "")
        throw new Error('"summary" or "cluster" is missing');
      const notes = projects.get(label(project)) ?? [];
      notes.push({ summary, evidence: String(evidence ?? ""), cluster: label(cluster) });
      projects.set(label(project), notes);
    } catch (error) {
      throw new Error(`${path}, line ${at + 1}: ${errorText(error)}. Each line must be one labelled note in JSON.`);
    }
  }
  if (projects.size === 0) throw new Error(`${path} holds no notes.`);
  return [...projects.values()];
}

function label(value: unknown): string {
  return String(value ?? "")
    .normalize("NFKC")
    .trim()
    .toLowerCase();
}
