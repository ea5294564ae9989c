import type { Fields } from "../membrane/vent-record.ts";
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { echo, slipFor, usageError } from "./complaints.ts";
import { isRowLimit, readingOf } from "./field.ts";
import { takeOptions } from "./options.ts";
import { type Request, type Syntax, schemaOf, slotsOf, usageOf, wordsOf } from "./syntax.ts";
import { accepted, validated } from "./validate.ts";
import type { Word } from "./words.ts";

/** Turns words into a request. It reads nothing but the words. */
export function parseWords<S extends Syntax>(table: readonly S[], words: readonly Word[]): Request<S> {
  const { action, rest } = findForm(table, words);
  return validated(action, fieldsFromWords(action, rest));
}

/** The form with the most matching words, and the words after those. */
export function findForm<S extends Syntax>(table: readonly S[], words: readonly Word[]): { action: S; rest: Word[] } {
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
    throw new VentError("usage", [problem, ...siblings.map((form) => `Usage: ${usageOf(form)}`)].join("\n"));
  }
  const commands = unique(table.map((form) => wordsOf(form)[0] as string));
  const guess = slipFor(typed[0] ?? "", commands);
  const mend = guess ? `Did you mean "${guess}"?` : `Use one of: ${commands.join(", ")}.`;
  throw new VentError("usage", `Unknown command ${echo(words[0]?.text ?? "")}. ${mend}`);
}

export function fieldsFromWords(action: Syntax, words: readonly Word[], given: Fields = {}): Fields {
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

function fillRest(action: Syntax, rest: string, loose: string[], bare: Word[], fields: Fields): void {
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

function looseFieldFor(action: Syntax, loose: string[], { text }: Word, fields: Fields): string {
  const open = loose.filter((field) => fields[field] === undefined);
  const field = open.find((name) => accepted(schemaOf(action, name), text) !== undefined);
  if (field) return field;
  const expected = open.map((name) => readingOf(schemaOf(action, name)).expects).join("; or ");
  throw usageError(action, `Unexpected word ${echo(text)}. ${expected ? `Use ${expected}.` : "Leave it out."}`);
}
