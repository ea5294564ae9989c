import { type FieldRules, rulesOf } from "./field.ts";
import { fieldNamed, optionsOf, type Syntax, schemaOf, slotsOf, wordsOf } from "./syntax.ts";

export interface Suggestion {
  word: string;
  description?: string;
}

/** What could come next in a half-typed command. */
export interface Completion {
  /** The text that stays, up to the word or value being typed. */
  head: string;
  partial: string;
  suggestions: Suggestion[];
  /** What the store could add to them. */
  offers?: FieldRules["offers"];
}

export function completionOf(table: readonly (Syntax & { about: string })[], line: string): Completion {
  const partial = /\S*$/.exec(line)?.[0] ?? "";
  const head = line.slice(0, line.length - partial.length);
  const words = head.split(/\s+/).filter(Boolean);
  // After "help" come a command's own words, and nothing else.
  const isHelp = words[0] === "help";
  const typed = isHelp ? words.slice(1) : words;
  const begun = table.filter((form) =>
    wordsOf(form).every((word, index) => index >= typed.length || word === typed[index]),
  );
  const nextWords = new Map<string, Suggestion>();
  for (const form of begun) {
    const word = wordsOf(form)[typed.length];
    if (word && !nextWords.has(word)) nextWords.set(word, { word, description: form.about });
  }
  const [form] = begun
    .filter((each) => wordsOf(each).length <= typed.length)
    .sort((a, b) => wordsOf(b).length - wordsOf(a).length);
  if (!form || isHelp) return { head, partial, suggestions: [...nextWords.values()] };

  const name = /^([\w-]+)=/.exec(partial);
  if (name) {
    const field = fieldNamed(form, name[1] as string);
    return { head: head + name[0], partial: partial.slice(name[0].length), ...valuesOf(form, field ? [field] : []) };
  }
  const slots = slotsOf(form);
  const given = typed.slice(wordsOf(form).length).filter((word) => !word.includes("="));
  const ordered = slots.filter((slot) => slot.isOrdered)[given.length];
  if (ordered) return { head, partial, ...valuesOf(form, [ordered.field]) };
  const rest = slots.find((slot) => slot.takesRest);
  // Several ids, as after "ack".
  const restValues = rest && valuesOf(form, [rest.field]);
  if (restValues?.offers) return { head, partial, ...restValues };
  // A list popping up in the middle of a note would swallow the Enter that ends it.
  if (rest) return { head, partial, suggestions: [...nextWords.values()] };

  const isGiven = (field: string): boolean => {
    const { choices = [] } = rulesOf(schemaOf(form, field));
    return choices.some((word) => given.includes(word));
  };
  const loose = slots.filter(({ field, isOrdered }) => !isOrdered && !isGiven(field)).map(({ field }) => field);
  const options = optionsOf(form).map((field) => ({ word: `${rulesOf(schemaOf(form, field)).title}=` }));
  return { head, partial, suggestions: [...nextWords.values(), ...valuesOf(form, loose).suggestions, ...options] };
}

function valuesOf(form: Syntax, fields: string[]): Pick<Completion, "suggestions" | "offers"> {
  const rules = fields.map((field) => rulesOf(schemaOf(form, field)));
  return {
    suggestions: rules.flatMap(({ choices = [] }) => choices.map((word) => ({ word }))),
    offers: rules[0]?.offers,
  };
}
