// Reads the words after a command's name into its parameters: by position, as `name=value` or as `--name value`.
import type { Fields } from "../model/vent-record.ts";
import type { VentError } from "../support/errors.ts";
import { isRowLimit, rulesOf } from "./field.ts";
import type { TypedWord } from "./split.ts";
import { fieldNamed, optionsOf, type Syntax, schemaOf, slotsOf, takesText } from "./syntax.ts";
import { accepted, closestWord, echo, usageError } from "./validate.ts";

const MAX_OPTIONS = 200;
const OPTION = /^(?:--([a-zA-Z][\w-]*)(?:=(.*))?|([a-zA-Z][\w-]*)=(.*))$/s;

/** `given` holds the fields that a tool call has already set by name. */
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

/** Gives the remaining words to the parameter `rest`, except for a last one that is the row limit. */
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

/** The first parameter that may come in any order, is still unset, and accepts this word. */
function looseFieldFor(action: Syntax, loose: string[], { text }: TypedWord, fields: Fields): string {
  const open = loose.filter((field) => fields[field] === undefined);
  const field = open.find((name) => accepted(schemaOf(action, name), text) !== undefined);
  if (field) return field;
  const expected = open.map((name) => rulesOf(schemaOf(action, name)).expects).join("; or ");
  throw usageError(action, `Unexpected word ${echo(text)}. ${expected ? `Use ${expected}.` : "Leave it out."}`);
}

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
    const isTextComplete = isTextQuoted(bare, orderedCount);
    const isInProse = bare.length > orderedCount && index < proseEnd && !isTextComplete;
    const match = word.isLiteral || isInProse ? null : OPTION.exec(word.text);
    const name = match?.[1] ?? match?.[3];
    if (name && ++optionCount > MAX_OPTIONS) {
      throw usageError(action, `A command takes at most ${MAX_OPTIONS} options. Quote the text.`);
    }
    const field = name && fieldNamed(action, name);
    // Within a note, "state=open" is part of the note.
    const isTaken = slots.some((slot, at) => slot.field === field && slot.isOrdered && at < bare.length);
    if (!field || isTaken) {
      if (name && !field && bare.length >= orderedCount) assertIsText(action, name, word, hasText && !isTextComplete);
      bare.push(word);
      continue;
    }
    const schema = schemaOf(action, field);
    const isSwitch = rulesOf(schema).choices?.includes(name) ?? false;
    const value = match?.[2] ?? match?.[4] ?? (isSwitch ? name : words[++index]?.text);
    if (!value?.trim()) throw missingValue(action, field, word);
    fields[field] = schema.type === "array" ? [...((fields[field] as string[]) ?? []), value] : value;
  }
  return { fields, bare };
}

function missingValue(action: Syntax, field: string, word: TypedWord): VentError {
  const { expects, title } = rulesOf(schemaOf(action, field));
  const orClear = field !== "clear" && fieldNamed(action, "clear") ? `, or clear=${title} to empty it` : "";
  return usageError(action, `${echo(word.text)} has no value. Use ${expects}${orClear}.`);
}

/** Refuses an unknown option. In free text, `FOO=1` or `--force` is let through, unless it looks like a mistyped option. */
function assertIsText(action: Syntax, name: string, word: TypedWord, mayBeText: boolean): void {
  const known = optionsOf(action).map((field) => rulesOf(schemaOf(action, field)).title);
  const guess = closestWord(name, known);
  const isProse = /\s/.test(word.text) && !word.raw.includes('="');
  if (mayBeText && (!guess || isProse)) return;
  const choices = known.length > 0 ? `Use ${known.map((option) => `${option}=`).join(", ")}.` : "It takes none.";
  throw usageError(action, `Unknown option ${echo(name)}. ${guess ? `Did you mean "${guess}"?` : choices}`);
}

/**
 * The index of the last word of free text. Options come before or after the text. Inside it, as in
 * "git push --tags hangs forever", they are part of it.
 */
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
function isTextQuoted(bare: readonly TypedWord[], orderedCount: number): boolean {
  return bare.length === orderedCount + 1 && /\s/.test(bare[orderedCount]?.text ?? "");
}
