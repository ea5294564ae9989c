import { Optional, Object as Params, type Static } from "sinclair-typebox";
import { amount, list, oneOf, text } from "../../grammar/field.ts";
import { splitMessage } from "../../model/message.ts";
import { MAX_MINUTES } from "../../model/vent-record.ts";
import { CATEGORIES, CATEGORY_ALIASES, SEVERITIES } from "../../model/vocabulary.ts";
import { withoutUndefined } from "../../support/collections.ts";
import { commaList } from "../params.ts";

/** What a vent can say. The tool declares these, and no parameter of any other action. */
export const ventFields = {
  summary: Optional(text("summary")),
  category: Optional(oneOf("category", CATEGORIES, { spellings: CATEGORY_ALIASES })),
  severity: Optional(oneOf("severity", SEVERITIES)),
  evidence: Optional(text("evidence")),
  expected: Optional(text("expected")),
  actual: Optional(text("actual")),
  reproduction: Optional(text("reproduction")),
  frustration: Optional(text("frustration")),
  workaround: Optional(text("workaround")),
  minutesLost: Optional(amount("minutes", MAX_MINUTES)),
  tool: Optional(text("tool", { aliases: ["toolName"], offers: "tools" })),
  packageName: Optional(text("package", { offers: "packages" })),
  tags: Optional(list("tag", { read: commaList, offers: "tags" })),
  recurrenceKey: Optional(text("key", { offers: "keys" })),
};

export const ventParams = Params({
  ...ventFields,
  // What pi-vent, vent-mcp and Ventrox call things.
  message: Optional(text("message", { aliases: ["thought", "failed"] })),
  tried: Optional(text("tried")),
  trigger: Optional(text("trigger")),
});

export type VentParams = Static<typeof ventParams>;
export type VentFields = Omit<VentParams, "message" | "tried" | "trigger">;

export function withOurFieldNames({ message, tried, trigger, ...report }: VentParams, found: Set<string>): VentFields {
  const told =
    message && !report.summary ? splitMessage(message, found) : { summary: report.summary, evidence: message };
  const joined = (...parts: (string | undefined)[]): string | undefined =>
    parts.filter(Boolean).join("\n") || undefined;
  return withoutUndefined({
    ...report,
    summary: told.summary,
    evidence: joined(told.evidence, report.evidence),
    reproduction: joined(report.reproduction, tried),
    tags: trigger ? [trigger, ...(report.tags ?? [])] : report.tags,
  });
}
