import type { SetupReport } from "../agents/setup/setup.ts";
import { withoutHome } from "../membrane/home.ts";
import { visible } from "../membrane/text.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";

const TONES = {
  added: "success",
  updated: "success",
  removed: "success",
  failed: "error",
  unchanged: "dim",
  skipped: "dim",
} as const;

export function setupView({ changes, nextSteps, home }: SetupReport & { home: string }, { paint }: Style): string {
  const width = Math.max(...changes.map(({ what }) => what.length));
  return lines(
    changes.map(({ client, what, path, outcome, reason }) => {
      const detail = paint("dim", visible(withoutHome([path, reason].filter(Boolean).join(": "), home)));
      return [paint(TONES[outcome], outcome.padEnd(9)), client.padEnd(6), what.padEnd(width), detail].join("  ");
    }),
    nextSteps.map((step) => paint("warning", step)),
  );
}
