// Finds the command that some words name, and suggests one when they name none.
// A "form" is one entry of the table: "review", "review show" and "review set" are three forms.
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { fieldsFromWords } from "./arguments.ts";
import type { TypedWord } from "./split.ts";
import { type Request, type Syntax, usageOf, wordsOf } from "./syntax.ts";
import { closestWord, echo, validated } from "./validate.ts";

/** What other tools call our commands. */
const SYNONYMS = new Map([
  ["add", "record"],
  ["close", "resolve"],
  ["edit", "amend"],
  ["ls", "list"],
  ["report", "export"],
  ["view", "show"],
]);

/** Turns words into a request. It reads nothing but the words. */
export function parseWords<S extends Syntax>(table: readonly S[], words: readonly TypedWord[]): Request<S> {
  const { action, rest } = findForm(table, words, { hasHelp: true });
  try {
    return validated(action, fieldsFromWords(action, rest));
  } catch (error) {
    // A typo in the second word, as in "review shwo k", reads as "review" with two words that it cannot take.
    const [first, second] = wordsOf(action);
    const siblings = table.filter((form) => wordsOf(form)[0] === first);
    const guess = second ? undefined : didYouMean(siblings, rest[0]);
    if (!guess) throw error;
    throw new VentError("usage", `${echo(rest[0]?.text)} cannot follow "${first}". ${guess}`);
  }
}

/** The form with the most matching words, and the words after those. A caller with no `help` is told every command. */
export function findForm<S extends Syntax>(
  table: readonly S[],
  words: readonly TypedWord[],
  { hasHelp = false } = {},
): { action: S; rest: TypedWord[] } {
  const typed = words.slice(0, 2).map(({ text, isLiteral }) => (isLiteral ? "" : text.toLowerCase()));
  const [action] = table
    .filter((form) => wordsOf(form).every((word, index) => word === typed[index]))
    .sort((a, b) => wordsOf(b).length - wordsOf(a).length);
  if (action) return { action, rest: words.slice(wordsOf(action).length) };
  const renamed = table.find(({ name }) => name !== undefined && name === typed[0]);
  if (renamed) return { action: renamed, rest: words.slice(1) };

  const siblings = table.filter((form) => wordsOf(form)[0] === typed[0]);
  if (siblings.length > 0) {
    const problem = words[1]
      ? `${echo(words[1].text)} cannot follow "${typed[0]}".`
      : `"${typed[0]}" needs more words.`;
    const guess = didYouMean(siblings, words[1]);
    const mend = guess ? ` ${guess}` : siblings.map((form) => `\nUsage: ${usageOf(form)}`).join("");
    throw new VentError("usage", problem + mend);
  }
  throw new VentError(
    "usage",
    `Unknown command ${echo(words[0]?.text ?? "")}. ${mendFor(table, typed[0] ?? "", hasHelp)}`,
  );
}

function mendFor(table: readonly Syntax[], typed: string, hasHelp: boolean): string {
  const commands = unique(table.map((form) => wordsOf(form)[0] as string));
  // As in "merge" for "curate merge".
  const bySecondWord = table.find((form) => wordsOf(form)[1] === typed);
  const guess = bySecondWord
    ? wordsOf(bySecondWord).join(" ")
    : (SYNONYMS.get(typed) ?? closestCommand(typed, commands));
  if (guess) return `Did you mean "${guess}"?`;
  return hasHelp ? `"help" lists the commands.` : `Use one of: ${commands.join(", ")}.`;
}

/** Suggests the one of `siblings` whose second word is closest to `word`. */
function didYouMean(siblings: readonly Syntax[], word: TypedWord | undefined): string | undefined {
  const seconds = siblings.flatMap((form) => wordsOf(form)[1] ?? []);
  const guess = word && closestCommand(word.text, seconds);
  return guess && `Did you mean "${wordsOf(siblings[0] as Syntax)[0]} ${guess}"?`;
}

/** A command may also have been cut short, or spelled out, as "acknowledge" for "ack". */
function closestCommand(typed: string, known: readonly string[]): string | undefined {
  const begun = known.filter((word) => typed.length > 2 && (word.startsWith(typed) || typed.startsWith(word)));
  return closestWord(typed, known) ?? (begun.length === 1 ? begun[0] : undefined);
}
