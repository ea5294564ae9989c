// Other tools keep a vent as one message, where we keep a summary and its evidence.
import { clean } from "../membrane/text.ts";
import { TEXT_LIMITS, type VentRecord } from "./vent-record.ts";

/** What `channels test` sends. It is no vent, so imports pass over it. */
export const TEST_MESSAGE = "This is a test message from agent-vent.";

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc)\.)(?<=[.!?])\s|(?<=[。！？])/g;
/** An opening such as "Ugh." says too little to stand as the summary. */
const MIN_SUMMARY = 12;

/** The first sentence is the summary and the rest is evidence. It is redacted whole, since a secret can span the cut. */
export function splitMessage(message: string, found?: Set<string>): { summary: string; evidence?: string } {
  const whole = clean(message, TEXT_LIMITS.summary + TEXT_LIMITS.evidence + 2, found);
  const ends = [...whole.matchAll(SENTENCE_END)].map(({ index }) => index);
  const isFullWidth = (end: number): boolean => /[。！？]/.test(whole.charAt(end - 1));
  let cut = Math.min(whole.length, ...ends.filter((end) => end >= MIN_SUMMARY || isFullWidth(end)));
  if (cut > TEXT_LIMITS.summary) {
    const lastSpace = whole.lastIndexOf(" ", TEXT_LIMITS.summary);
    cut = lastSpace > 0 ? lastSpace : TEXT_LIMITS.summary;
  }
  return { summary: whole.slice(0, cut), evidence: whole.slice(cut).trim() || undefined };
}

export function messageOf({ summary, evidence }: Pick<VentRecord, "summary" | "evidence">): string {
  return evidence ? `${summary}${/[.!?。！？]$/.test(summary) ? " " : " — "}${evidence}` : summary;
}
