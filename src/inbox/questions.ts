// Pairs of groups that may be one problem, put to a person one at a time.
import type { Question } from "../ledger/regrouping.ts";
import { counted, stateWord } from "../views/format.ts";
import type { Display } from "../views/style.ts";

const WORDING = {
  duplicate: { ask: "Are these one problem?", yes: "Yes merges the first into the second." },
  regression: {
    ask: "Is this the resolved problem, back again?",
    yes: "Yes merges them, and marks the fix as failed.",
  },
};

export class Questions {
  /** Undefined while the groups are being compared. */
  waiting: Question[] | undefined;

  get current(): Question | undefined {
    return this.waiting?.[0];
  }

  skip(): void {
    this.waiting?.push(...this.waiting.splice(0, 1));
  }

  /** Takes the current question away, and returns what brings it back. A merged group is not asked about again. */
  settle(isMerged: boolean): () => void {
    const before = this.waiting ?? [];
    const merged = isMerged ? this.current?.source.recurrenceKey : undefined;
    this.waiting = before
      .slice(1)
      .filter(({ source, target }) => source.recurrenceKey !== merged && target.recurrenceKey !== merged);
    return () => {
      this.waiting = before;
    };
  }
}

export function questionLines({ waiting, current }: Questions, { paint }: Display): string[] {
  if (!waiting) return ["", "Comparing groups…"];
  if (!current) return ["", "No groups are left that look alike."];
  const { kind, source, target, terms } = current;
  const groupLines = ({ shortId, title, latestSummary, count, reviewState }: Question["source"]): string[] => [
    "",
    `${paint("accent", shortId)} ${paint("dim", `· ${stateWord(reviewState)} · ${counted(count, "vent")}`)}`,
    ...(latestSummary.includes(title.replace(/…$/, "")) ? [] : [paint("bold", title)]),
    latestSummary,
  ];
  return [
    paint(kind === "regression" ? "error" : "warning", WORDING[kind].ask),
    ...groupLines(source),
    ...groupLines(target),
    "",
    paint("dim", `${terms.length > 0 ? `Both say: ${terms.join(", ")}. ` : ""}${WORDING[kind].yes}`),
  ];
}
