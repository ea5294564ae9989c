import type { TObject, TSchema } from "sinclair-typebox";
import { getOrCreate } from "../support/collections.ts";
import { type FieldRules, rulesOf } from "./field.ts";

/** A usage line spells out this many choices or options. More are summed up in a word. */
const MAX_SPELLED_OUT = 3;

/** What the grammar needs to know of an action. */
export interface Syntax {
  /**
   * Its words, then its parameters: `<name>` comes in this order, `[name]` in any order,
   * and `name…` takes all the remaining words. Every parameter can also be given as `name=value`.
   */
  usage: string;
  params: TObject;
  /** The tool's `action`, when that is not the first word. */
  name?: string;
  /** The tool fields that choose this form among those of one name. `true` stands for any value. */
  when?: Record<string, string | true>;
  /** This form is chosen when a tool call gives none of those fields. */
  isDefaultForm?: boolean;
}

export interface Request<S extends Syntax> {
  action: S;
  params: Record<string, unknown>;
}

/** A parameter that has a place in the usage line, so that it can be given without its name. */
export interface Slot {
  field: string;
  isOrdered: boolean;
  takesRest: boolean;
}

const wordsByUsage = new Map<string, readonly string[]>();

/** The words that name a command, such as "review" and "show". */
export function wordsOf({ usage }: Syntax): readonly string[] {
  return getOrCreate(wordsByUsage, usage, () => usage.split(" ").filter((part) => /^\w/.test(part)));
}

export function nameOf(syntax: Syntax): string {
  return syntax.name ?? (wordsOf(syntax)[0] as string);
}

export function slotsOf({ usage }: Syntax): Slot[] {
  return [...usage.matchAll(/([<[])(\w+)(…?)/g)].map(([, bracket, field, dots]) => ({
    field: field as string,
    isOrdered: bracket === "<" && !dots,
    takesRest: dots !== "",
  }));
}

/** Whether its remaining words are free text, such as a note, and not a list. */
export function takesText(syntax: Syntax): boolean {
  return slotsOf(syntax).some(({ field, takesRest }) => takesRest && schemaOf(syntax, field).type !== "array");
}

export function schemaOf({ params }: Syntax, field: string): TSchema {
  return params.properties[field] as TSchema;
}

/** The parameter that `name` means, in any case and with or without dashes. */
export function fieldNamed(syntax: Syntax, name: string): string | undefined {
  if (Object.hasOwn(syntax.params.properties, name)) return name;
  const wanted = squashed(name);
  return Object.keys(syntax.params.properties).find((field) => {
    const { title, aliases = [] } = rulesOf(schemaOf(syntax, field));
    return [field, title, ...aliases].some((known) => squashed(known) === wanted);
  });
}

/** The parameters that are set only by name. */
export function optionsOf(syntax: Syntax): string[] {
  const slots = slotsOf(syntax);
  return Object.keys(syntax.params.properties).filter((name) => !slots.some(({ field }) => field === name));
}

/** The usage line as people read it. */
export function usageOf(syntax: Syntax): string {
  const slots = syntax.usage.replace(/(?<=[<[])\w+/g, (field) => {
    const { title, choices } = rulesOf(schemaOf(syntax, field));
    return choices && choices.length <= MAX_SPELLED_OUT ? choices.join("|") : title;
  });
  const options = optionsOf(syntax).map((field) => rulesOf(schemaOf(syntax, field)));
  const spelled = (rules: FieldRules[], together: string): string[] =>
    rules.length > MAX_SPELLED_OUT ? [together] : rules.map(({ title }) => `[${title}=]`);
  const filters = options.filter(({ isFilter }) => isFilter);
  const others = options.filter(({ isFilter }) => !isFilter);
  return [slots, ...spelled(others, "[field=value…]"), ...spelled(filters, "[filters]")].join(" ");
}

function squashed(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}
