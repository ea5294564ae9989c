import type { Fields } from "../membrane/vent-record.ts";
import { echo, slipFor, usageError } from "./complaints.ts";
import { isRowLimit, readingOf } from "./field.ts";
import { fieldNamed, optionsOf, type Syntax, schemaOf, slotsOf } from "./syntax.ts";
import type { Word } from "./words.ts";

const MAX_OPTIONS = 200;
const OPTION = /^(?:--([a-zA-Z][\w-]*)(?:=(.*))?|([a-zA-Z][\w-]*)=(.*))$/s;

/** Sets apart the `name=value` and `--name value` words. */
export function takeOptions(action: Syntax, words: readonly Word[]): { fields: Fields; bare: Word[] } {
  const fields: Fields = {};
  const bare: Word[] = [];
  const slots = slotsOf(action);
  const orderedCount = slots.filter((slot) => slot.isOrdered).length;
  const hasText = slots.some((slot) => slot.takesRest);
  const proseEnd = endOfProse(action, words);
  let optionCount = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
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
    const isSwitch = readingOf(schema).choices?.includes(name) ?? false;
    const value = match?.[2] ?? match?.[4] ?? (isSwitch ? name : words[++index]?.text);
    if (!value?.trim()) throw usageError(action, `${echo(word.text)} has no value. Use ${readingOf(schema).expects}.`);
    fields[field] = schema.type === "array" ? [...((fields[field] as string[]) ?? []), value] : value;
  }
  return { fields, bare };
}

/** Free text may hold `FOO=1` or `--force`, unless it is a slip for an option or the text was already given whole. */
function assertIsText(action: Syntax, name: string, word: Word, mayBeText: boolean): void {
  const known = optionsOf(action).map((field) => readingOf(schemaOf(action, field)).title);
  const guess = slipFor(name, known);
  const isProse = /\s/.test(word.text) && !word.raw.includes('="');
  if (mayBeText && (!guess || isProse)) return;
  const choices = known.length > 0 ? `Use ${known.map((option) => `${option}=`).join(", ")}.` : "It takes none.";
  throw usageError(action, `Unknown option ${echo(name)}. ${guess ? `Did you mean "${guess}"?` : choices}`);
}

/** Options come before or after free text. Inside it, as in "git push --tags hangs forever", they are part of it. */
function endOfProse(action: Syntax, words: readonly Word[]): number {
  const slots = slotsOf(action);
  if (!slots.some(({ field, takesRest }) => takesRest && schemaOf(action, field).type !== "array")) return 0;
  const isLimit = (index: number): boolean =>
    index === words.length - 1 && slots.some(({ field }) => field === "limit") && isRowLimit(words[index]?.text ?? "");
  const isValue = (index: number): boolean => /^--[\w-]+$/.test(words[index - 1]?.text ?? "");
  return words.findLastIndex(
    ({ text, isLiteral }, index) => !isValue(index) && !isLimit(index) && !isLiteral && !OPTION.test(text),
  );
}

/** Whether the text after the ordered words came as one quoted word. */
function isWhole(bare: readonly Word[], orderedCount: number): boolean {
  return bare.length === orderedCount + 1 && /\s/.test(bare[orderedCount]?.text ?? "");
}
