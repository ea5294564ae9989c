import { groupBy, unique } from "../support/collections.ts";
import { anyOf } from "../support/patterns.ts";
import { COMMAND_RULES } from "./secrets/commands.ts";
import { redactOwnSecrets } from "./secrets/environment.ts";
import { FIELD_RULES } from "./secrets/fields.ts";
import { HTTP_RULES } from "./secrets/http.ts";
import { NAMED_RULES } from "./secrets/named.ts";
import type { SecretRule } from "./secrets/rule.ts";
import { UNNAMED_RULES } from "./secrets/unnamed.ts";
import { ORIGINAL_KEY_RULES, PRIVATE_KEY_RULES, VENDOR_RULES } from "./secrets/vendors.ts";

/**
 * Rules that know a secret by its name, prefix or place.
 * One that takes a whole secret goes before any that could take only a part.
 */
const CERTAIN_RULES = [
  ...PRIVATE_KEY_RULES,
  ...ORIGINAL_KEY_RULES,
  ...HTTP_RULES,
  ...COMMAND_RULES,
  ...NAMED_RULES,
  ...VENDOR_RULES,
  ...FIELD_RULES,
];
/** A marker can uncover a secret that was glued to the one it replaced. */
const MAX_PASSES = 4;
const UNBROKEN_NAME = /^(?:\w+:)?[\w./-]*$/;

export type Redactor = (text: string, found?: Set<string>) => string;

const redactCertain = redactorOf(CERTAIN_RULES);
const redactByRules = redactorOf([...CERTAIN_RULES, ...UNNAMED_RULES]);

/** Replaces every secret in `text` with a marker. Names of the rules that changed something go into `found`. */
export function redact(text: string, found?: Set<string>): string {
  // The variables' values go first: a rule could take part of one, and leave the rest unrecognisable.
  return redactByRules(redactOwnSecrets(text, found), found);
}

/** For keys, ids and paths. One unbroken name may look random, so only a vendor's prefix marks a secret in it. */
export function redactIdentifier(text: string, found?: Set<string>): string {
  return (UNBROKEN_NAME.test(text) ? redactCertain : redactByRules)(text, found);
}

function redactorOf(rules: readonly SecretRule[]): Redactor {
  let cues: RegExp[] | undefined;
  return (text, found) => {
    // Nearly all text ends here, with no rule compiled.
    cues ??= joinCues(rules);
    if (!cues.some((cue) => cue.test(text))) return text;

    let result = text;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const before = result;
      result = applyAll(rules, before, found);
      if (result === before) break;
    }
    return result;
  };
}

/** One pattern for the cues that ignore letter case, and one for the others. */
function joinCues(rules: readonly SecretRule[]): RegExp[] {
  const byFlags = groupBy(unique(rules.map(({ cue }) => cue)), ({ flags }) => flags);
  return [...byFlags].map(([flags, cues]) => anyOf(cues, flags));
}

function applyAll(rules: readonly SecretRule[], text: string, found?: Set<string>): string {
  let result = text;
  // Neighbouring rules often share a cue, which then need not be looked for again.
  let missingCue: RegExp | undefined;
  for (const rule of rules) {
    if (rule.cue !== missingCue && rule.cue.test(result)) result = apply(rule, result, found);
    else missingCue = rule.cue;
  }
  return result;
}

function apply(rule: SecretRule, text: string, found?: Set<string>): string {
  let result = "";
  let copied = 0;
  for (const { start, end, marker } of rule.find(text)) {
    result += text.slice(copied, start) + marker;
    copied = end;
    found?.add(rule.name);
  }
  return result + text.slice(copied);
}
