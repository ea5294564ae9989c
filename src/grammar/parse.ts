import type { Fields } from "../model/vent-record.ts";
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { isRowLimit, rulesOf } from "./field.ts";
import type { TypedWord } from "./split.ts";
import {
  fieldNamed,
  optionsOf,
  type Request,
  type Syntax,
  schemaOf,
  slotsOf,
  takesText,
  usageOf,
  wordsOf,
} from "./syntax.ts";
import { accepted, closestWord, echo, usageError, validated } from "./validate.ts";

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
    // "review shwo k" was read as "review" with two words that it cannot take.
    const siblings =
      wordsOf(action).length === 1 ? table.filter((form) => wordsOf(form)[0] === wordsOf(action)[0]) : [];
    const guess = closestForm(siblings, rest[0]);
    throw guess
      ? new VentError("usage", `${echo(rest[0]?.text)} cannot follow "${wordsOf(action)[0]}". ${guess}`)
      : error;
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
    const guess = closestForm(siblings, words[1]);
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

/** A question that names the one of `siblings` whose second word `word` is probably a slip for. */
function closestForm(siblings: readonly Syntax[], word: TypedWord | undefined): string | undefined {
  const seconds = siblings.flatMap((form) => wordsOf(form)[1] ?? []);
  const guess = word && closestCommand(word.text, seconds);
  return guess && `Did you mean "${wordsOf(siblings[0] as Syntax)[0]} ${guess}"?`;
}

/** A command may also have been cut short, or spelled out, as "acknowledge" for "ack". */
function closestCommand(typed: string, known: readonly string[]): string | undefined {
  const begun = known.filter((word) => typed.length > 2 && (word.startsWith(typed) || typed.startsWith(word)));
  return closestWord(typed, known) ?? (begun.length === 1 ? begun[0] : undefined);
}

export function fieldsFromWords(action: Syntax, words: readonly TypedWord[], given: Fields = {}): Fields {
  const { fields, bare } = takeOptions(action, words);
  const open = slotsOf(action).filter(({ field }) => fields[field] === undefined && given[field] === undefined);
  for (const { field } of open.filter((slot) => slot.isOrdered)) {
    if (bare[0]) fields[field] = bare.shift()?.text;
  }
  const loose = open.filter((slot) => !slot.isOrdered && !slot.takesRest).map(({ field }) => field);
  const rest = open.find((slot) => slot.takesRest)?.field;
  if (rest) fillRest(action, rest, loose, bare, fields);
  else for (const word of bare) fields[looseFieldFor(action, loose, word, fields)] = word.text;
  return { ...given, ...fields };
}

function fillRest(action: Syntax, rest: string, loose: string[], bare: TypedWord[], fields: Fields): void {
  const isList = schemaOf(action, rest).type === "array";
  const last = bare.at(-1);
  // A larger number is a word, as in "search error 401".
  if (loose.includes("limit") && last && !last.isLiteral && isRowLimit(last.text) && (isList || bare.length > 1)) {
    fields.limit = bare.pop()?.text;
  }
  if (bare.length === 0) return;
  if (isList) fields[rest] = bare.map(({ text }) => text);
  else fields[rest] = bare.length === 1 ? bare[0]?.text : bare.map(({ raw }) => raw).join(" ");
}

function looseFieldFor(action: Syntax, loose: string[], { text }: TypedWord, fields: Fields): string {
  const open = loose.filter((field) => fields[field] === undefined);
  const field = open.find((name) => accepted(schemaOf(action, name), text) !== undefined);
  if (field) return field;
  const expected = open.map((name) => rulesOf(schemaOf(action, name)).expects).join("; or ");
  throw usageError(action, `Unexpected word ${echo(text)}. ${expected ? `Use ${expected}.` : "Leave it out."}`);
}

const MAX_OPTIONS = 200;
const OPTION = /^(?:--([a-zA-Z][\w-]*)(?:=(.*))?|([a-zA-Z][\w-]*)=(.*))$/s;

/** Sets apart the `name=value` and `--name value` words. */
function takeOptions(action: Syntax, words: readonly TypedWord[]): { fields: Fields; bare: TypedWord[] } {
  const fields: Fields = {};
  const bare: TypedWord[] = [];
  const slots = slotsOf(action);
  const orderedCount = slots.filter((slot) => slot.isOrdered).length;
  const hasText = slots.some((slot) => slot.takesRest);
  const proseEnd = endOfProse(action, words);
  let optionCount = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as TypedWord;
    const isInProse = bare.length > orderedCount && index < proseEnd && !isWhole(bare, orderedCount);
    const match = word.isLiteral || isInProse ? null : OPTION.exec(word.text);
    const name = match?.[1] ?? match?.[3];
    if (name && ++optionCount > MAX_OPTIONS)
      throw usageError(action, `A command takes at most ${MAX_OPTIONS} options. Quote the text.`);
    const field = name && fieldNamed(action, name);
    // Within a note, "state=open" is part of the note.
    const isTaken = slots.some((slot, at) => slot.field === field && slot.isOrdered && at < bare.length);
    if (!field || isTaken) {
      if (name && !field && bare.length >= orderedCount)
        assertIsText(action, name, word, hasText && !isWhole(bare, orderedCount));
      bare.push(word);
      continue;
    }
    const schema = schemaOf(action, field);
    const isSwitch = rulesOf(schema).choices?.includes(name) ?? false;
    const value = match?.[2] ?? match?.[4] ?? (isSwitch ? name : words[++index]?.text);
    if (!value?.trim()) {
      const { expects, title } = rulesOf(schema);
      const orClear = field !== "clear" && fieldNamed(action, "clear") ? `, or clear=${title} to empty it` : "";
      throw usageError(action, `${echo(word.text)} has no value. Use ${expects}${orClear}.`);
    }
    fields[field] = schema.type === "array" ? [...((fields[field] as string[]) ?? []), value] : value;
  }
  return { fields, bare };
}

/** Free text may hold `FOO=1` or `--force`, unless it is a slip for an option or the text was already given whole. */
function assertIsText(action: Syntax, name: string, word: TypedWord, mayBeText: boolean): void {
  const known = optionsOf(action).map((field) => rulesOf(schemaOf(action, field)).title);
  const guess = closestWord(name, known);
  const isProse = /\s/.test(word.text) && !word.raw.includes('="');
  if (mayBeText && (!guess || isProse)) return;
  const choices = known.length > 0 ? `Use ${known.map((option) => `${option}=`).join(", ")}.` : "It takes none.";
  throw usageError(action, `Unknown option ${echo(name)}. ${guess ? `Did you mean "${guess}"?` : choices}`);
}

/** Options come before or after free text. Inside it, as in "git push --tags hangs forever", they are part of it. */
function endOfProse(action: Syntax, words: readonly TypedWord[]): number {
  if (!takesText(action)) return 0;
  const slots = slotsOf(action);
  const isLimit = (index: number): boolean =>
    index === words.length - 1 && slots.some(({ field }) => field === "limit") && isRowLimit(words[index]?.text ?? "");
  const isValue = (index: number): boolean => /^--[\w-]+$/.test(words[index - 1]?.text ?? "");
  return words.findLastIndex(
    ({ text, isLiteral }, index) => !isValue(index) && !isLimit(index) && !isLiteral && !OPTION.test(text),
  );
}

/** Whether the text after the ordered words came as one quoted word. */
function isWhole(bare: readonly TypedWord[], orderedCount: number): boolean {
  return bare.length === orderedCount + 1 && /\s/.test(bare[orderedCount]?.text ?? "");
}
