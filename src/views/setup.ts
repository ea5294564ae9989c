import type { SetupReport } from "../agents/setup/setup.ts";
import { visible } from "../membrane/text.ts";
import { lines } from "./parts.ts";
import type { Style } from "./style.ts";

export function setupView({ changes, nextSteps }: SetupReport, { paint }: Style): string {
  const tones = {
    added: "success",
    updated: "success",
    removed: "success",
    failed: "error",
    unchanged: "dim",
    skipped: "dim",
  } as const;
  return lines(
    changes.map(({ client, what, path, outcome, reason }) => {
      const detail = [path, reason].filter(Boolean).join(": ");
      return `${paint(tones[outcome], outcome.padEnd(9))}  ${client.padEnd(6)}  ${what}  ${paint("dim", visible(detail))}`.trimEnd();
    }),
    nextSteps.map((step) => paint("warning", step)),
  );
}
