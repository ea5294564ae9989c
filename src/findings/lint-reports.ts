// Which rules a linter's report names. A type error or a compile error is the work itself, and is not among them.
import type { Problem } from "./problem.ts";

const MAX_RULES = 8;
/** `src/a.py:12:5:`, perhaps after a task runner's `[lint] `. */
const PLACE = String.raw`^(?:\[[\w:-]+\] )?\S+:\d+(?::\d+)?:?`;

/** Each has the groups `rule` and, where the report has one on that line, `message`. */
const RULE_LINES = [
  `${PLACE} (?<rule>[A-Z]{1,4}\\d{3,4})(?: \\[\\*\\])? (?<message>.+)`, // Ruff, Flake8
  String.raw`^(?<rule>[A-Z]{1,4}\d{3,4})(?: \[\*\])? (?<message>.+)\n\s*--> `, // Ruff's long form
  `${PLACE} [CWE]: (?:\\[Correctable\\] )?(?<rule>\\w+/[\\w/]+): (?<message>.+)`, // RuboCop
  `${PLACE} (?:error )?(?<rule>MD\\d{3})\\S* (?<message>[^[\\n]+)`, // markdownlint
  `${PLACE} (?<rule>(?:lint|assist)/[\\w/]+).*(?:\\n\\s*[×!✖] (?<message>.+))?`.replace("^", "^(?: at )?"), // Biome
  `${PLACE} (?:warning: |error: )?(?<message>.+) \\((?!typecheck)(?<rule>[a-z][a-z\\d_-]{2,})\\)$`, // golangci-lint, Pylint, SwiftLint
  String.raw`^(?:\[\w+\] )?\S+\.(?:java|kts?):\d+(?::\d+)?: (?<message>.+) \[(?<rule>[A-Z]\w+)\]$`, // Checkstyle, detekt
  String.raw`^ *\d+:\d+ +(?:[Ee]rror:?|✖) +(?<message>.+?) {2,}(?<rule>@?[\w/-]+)$`, // ESLint, Stylelint
  String.raw`^ *[×x] (?<rule>[\w-]+\([\w/-]+\)): (?<message>.+)`, // Oxlint
  String.raw`\^-*\^? (?<rule>SC\d{4})(?: \(\w+\))?: (?<message>.+)`, // ShellCheck
  // Clippy, and rustc's own lints
  String.raw`^error: (?<message>.+)\n(?:(?!error).+\n){1,30}?.*note: \x60(?:-D |#\[deny\()(?<rule>[\w:-]+)`,
  String.raw`: error (?<rule>(?:CA|IDE|SA|S|RCS|MA)\d{3,4}): (?<message>[^([\n]+)`, // .NET analysers
  String.raw`^ *(?:info|warning) [•-] (?<message>.+) [•-] \S+ [•-] (?<rule>[a-z_]+)$`, // Dart
  // What a type checker asks for beyond correct types
  ": error (?<rule>TS(?:6133|6196|1484)): (?<message>.+)",
  String.raw`: error: (?<message>.+?) +\[(?<rule>no-untyped-\w+|no-any-return|type-arg|unused-ignore|import-untyped)\]$`,
  String.raw`^(?:\[[\w:-]+\] )?\* (?!typecheck)(?<rule>[a-z][a-z\d_]+): \d+$`, // golangci-lint's summary, when the rest was cut off
];
const FORMATTERS: Record<string, RegExp> = {
  Biome: /Formatter would have printed/,
  Prettier: /Code style issues found/,
  Ruff: /^Would reformat: /m,
  Black: /^would reformat /m,
  isort: /Imports are incorrectly sorted/,
  rustfmt: /^Diff in \S+\.rs/m,
  Spotless: /files had format violations/,
  "dotnet format": /: error WHITESPACE: /,
  "mix format": /failed due to --check-formatted/,
};

/** A quoted name, or one in camelCase or snake_case. The keywords `if` and `any` belong to the rule, and stay. */
const CODE_NAME = /(?<!\w)(['"`])(?!if\b|any\b).*?\1|(?<!^)\b[a-z]+[A-Z_]\w*/g;
/** A blank that the message reads well without, as in "unused variable …". */
const NEEDLESS_BLANK = / of …|(?<=variable|function|parameter|import|Member) …/;
/** The particulars after a message's colon, or its full stop. */
const MESSAGE_TAIL = /(?<=\w \w+): .*|[.\s]+$/;

/** Compiled on first use, since most runs meet no lint report. */
let rulePatterns: RegExp[] | undefined;

/** `source` is the command that ran the linter. */
export function lintProblems(report: string, source: string): Problem[] {
  const problems: Problem[] = [];
  for (const [subject, quote] of messagesByRule(report)) {
    problems.push({ kind: "lint-rule", subject, source, quote, detail: quote && withoutCodeNames(quote) });
  }
  for (const [subject, pattern] of Object.entries(FORMATTERS)) {
    if (pattern.test(report)) problems.push({ kind: "unformatted", subject, source });
  }
  return problems;
}

/** The first message of each rule in a report. */
function messagesByRule(report: string): Map<string, string | undefined> {
  rulePatterns ??= RULE_LINES.map((pattern) => new RegExp(pattern, "gm"));
  const messages = new Map<string, string | undefined>();
  // One line can fit two patterns, so only the first that fits the report is used.
  const pattern = rulePatterns.find((each) => report.search(each) >= 0);
  if (!pattern) return messages;
  for (const { groups = {} } of report.matchAll(pattern)) {
    const { rule = "", message } = groups;
    if (!messages.has(rule)) messages.set(rule, message?.replace(MESSAGE_TAIL, ""));
    if (messages.size === MAX_RULES) break;
  }
  return messages;
}

/** Makes one rule's messages about different code compare equal. */
function withoutCodeNames(message: string): string {
  return message.replace(CODE_NAME, "…").replace(NEEDLESS_BLANK, "");
}
