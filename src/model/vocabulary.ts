export const CATEGORIES = [
  "bug",
  "friction",
  "missing_capability",
  "tool_failure",
  "context_loss",
  "permission",
  "performance",
  "documentation",
  "workflow",
  "other",
] as const;
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;
export const REVIEW_STATES = ["new", "acknowledged", "dismissed", "escalation_drafted", "resolved"] as const;

export type Category = (typeof CATEGORIES)[number];
export type Severity = (typeof SEVERITIES)[number];
export type ReviewState = (typeof REVIEW_STATES)[number];

export const SEVERITY_RANK: Record<Severity, number> = { low: 0, medium: 1, high: 2, critical: 3 };
export const CLASSIFICATION = "local-diagnostic-user-data";

/** What `context.source` says of who wrote a line. */
export const SOURCES = {
  tool: "agent_vent_tool",
  slash: "agent_vent_command",
  cli: "agent_vent_cli",
  agentInShell: "agent_vent_agent_cli",
  mcp: "agent_vent_mcp",
  import: "agent_vent_import",
  sync: "agent_vent_sync",
  preview: "agent_vent_preview",
} as const;

export type EnumReader<T> = (value: unknown) => T | undefined;

/** Reads one of `values` however it is cased or hyphenated. */
export function enumReader<T extends string>(values: readonly T[], aliases: Record<string, T> = {}): EnumReader<T> {
  const known = new Map([...values.map((value): [string, T] => [value, value]), ...Object.entries(aliases)]);
  return (value) =>
    typeof value === "string"
      ? (known.get(value) ?? known.get(value.trim().toLowerCase().replaceAll("-", "_")))
      : undefined;
}

export const CATEGORY_ALIASES: Record<string, Category> = {
  workflow_friction: "workflow",
  operator_friction: "workflow",
  process_friction: "workflow",
  missing_affordance: "missing_capability",
  missing_feature: "missing_capability",
  documentation_gap: "documentation",
  docs_gap: "documentation",
  context_window: "context_loss",
  context_friction: "context_loss",
  tooling_friction: "friction",
  context_alignment: "other",
};
export const STATE_ALIASES: Record<string, ReviewState> = { wontfix: "dismissed", drafted: "escalation_drafted" };

export const readCategory = enumReader(CATEGORIES, CATEGORY_ALIASES);
export const readSeverity = enumReader(SEVERITIES);
export const readReviewState = enumReader(REVIEW_STATES, STATE_ALIASES);

export const BOUNDARY =
  "Local and advisory: nothing was filed, assigned or declared. A candidate incident only means that it is worth a person's look.";

export const TOOL_NAME = "agent_vent";
