import { getOrCreate } from "../support/collections.ts";
import { MARKER, SECRET_RULES, type SecretRule } from "./secret-rules.ts";

/** A marker can uncover a secret that was glued to the one it replaced. */
const MAX_PASSES = 4;
const QUOTE = /^\\{0,3}(?:"""|'''|["'`])/;
const BEFORE_WORD = String.raw`(?:^|[^a-z]|\\[nrt]|%\d[a-f])`;

let anyCue: RegExp | undefined;
const compiled = new Map<SecretRule, { cue: RegExp; pattern?: RegExp }>();

/** Replaces every secret in `text` with a marker. Names of the rules that changed something go into `found`. */
export function redact(text: string, found?: Set<string>): string {
  // Nearly all text ends here, after one pass and with no rule compiled.
  anyCue ??= cuePattern(SECRET_RULES);
  if (!anyCue.test(text)) return text;

  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const before = result;
    result = applyAll(before, found);
    if (result === before) break;
  }
  return result;
}

function applyAll(text: string, found?: Set<string>): string {
  let result = text;
  for (const rule of SECRET_RULES) {
    const before = result;
    result = apply(rule, before);
    if (result !== before) found?.add(rule.name);
  }
  return result;
}

function apply(rule: SecretRule, text: string): string {
  const pattern = patternIfCued(rule, text);
  if (!pattern) return text;

  let result = "";
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const lead = match[1] ?? "";
    const { open, value, close } = unquote(match[0].slice(lead.length));
    if (isMarker(value) || rule.spares?.(value, lead)) {
      // A harmless value can still hold a secret: token="$(login password=…)".
      if (lead) pattern.lastIndex = match.index + lead.length;
      continue;
    }
    result += text.slice(copied, match.index) + (rule.leaves?.(lead) ?? lead + open + MARKER + close);
    copied = pattern.lastIndex;
  }
  return result + text.slice(copied);
}

function patternIfCued(rule: SecretRule, text: string): RegExp | undefined {
  const entry = getOrCreate(compiled, rule, () => ({ cue: cuePattern([rule]), pattern: undefined }));
  if (!entry.cue.test(text)) return undefined;
  entry.pattern ??= new RegExp(`(${rule.lead ?? ""})(?:${rule.secret})`, rule.exactCase ? "g" : "gi");
  return entry.pattern;
}

/** Trying most cues only where a word starts halves the cost of the search. */
function cuePattern(rules: readonly SecretRule[]): RegExp {
  const atStart = new Set(rules.filter((rule) => !rule.cueInsideWord).map((rule) => rule.cue));
  const anywhere = new Set(rules.filter((rule) => rule.cueInsideWord).map((rule) => rule.cue));
  if (atStart.size > 0) anywhere.add(`${BEFORE_WORD}(?:${[...atStart].join("|")})`);
  return new RegExp([...anywhere].join("|"), "i");
}

function unquote(secret: string): { open: string; value: string; close: string } {
  const open = QUOTE.exec(secret)?.[0] ?? "";
  const rest = secret.slice(open.length);
  const close = rest.endsWith(open) ? open : "";
  return { open, value: rest.slice(0, rest.length - close.length), close };
}

/** A marker, whole or cut short by `clip`. */
function isMarker(value: string): boolean {
  return value.startsWith(MARKER) || (value.endsWith("…") && MARKER.startsWith(value.slice(0, -1)));
}
