// The kinds of parameter that an action can take, each a TypeBox schema with the rules for reading it.
import {
  Array as ArrayOf,
  Integer,
  Literal,
  Number as NumberOf,
  String as StringOf,
  type TArray,
  type TInteger,
  type TLiteral,
  type TNumber,
  type TSchema,
  type TString,
  type TUnion,
  Union,
} from "sinclair-typebox";
import { enumReader } from "../model/vocabulary.ts";

const MAX_LIMIT = 100;
export const ANY_TEXT = "some text";

/** How a parameter is named and read, kept on its TypeBox schema. */
export interface FieldRules {
  /** Its name in usage lines. It can be set by this name too. */
  title: string;
  /** Describes a valid value. An error says "Use", and then this. */
  expects: string;
  aliases?: readonly string[];
  /** Normalises a value. For one that it cannot read, it returns something that the schema rejects. */
  read?(value: unknown): unknown;
  choices?: readonly string[];
  /** What completion can offer for it from the store. */
  offers?: "keys" | "tags" | "tools" | "packages" | "projects";
  /** A blank value is an error for a filter. For any other parameter it counts as not given. */
  isFilter?: boolean;
  isForPeople?: boolean;
}

type Options = Partial<FieldRules>;

export function rulesOf(schema: TSchema): FieldRules {
  return schema.rules;
}

export function text(title: string, options?: Options): TString {
  const read = (value: unknown): unknown => (typeof value === "number" ? String(value) : value);
  return StringOf({ minLength: 1, rules: { title, expects: ANY_TEXT, read, ...options } });
}

export function oneOf<const T extends string>(
  title: string,
  choices: readonly T[],
  { spellings, ...options }: Options & { spellings?: Record<string, T> } = {},
): TUnion<TLiteral<T>[]> {
  const expects = choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : `${choices}`;
  const rules: FieldRules = { title, expects, choices, read: enumReader(choices, spellings), ...options };
  return Union(
    choices.map((choice) => Literal(choice)),
    { rules },
  ) as TUnion<TLiteral<T>[]>;
}

export function list(title: string, options?: Options): TArray<TString> {
  const read = (value: unknown): unknown[] => [value].flat();
  return ArrayOf(StringOf({ minLength: 1 }), { rules: { title, expects: "a list of words", read, ...options } });
}

export function amount(title: string, maximum: number, options?: Options): TNumber {
  const rules: FieldRules = { title, expects: `a number from 0 to ${maximum}`, read: numberIn, ...options };
  return NumberOf({ minimum: 0, maximum, rules });
}

export function rowLimit(): TInteger {
  const read = (value: unknown): unknown => {
    const number = numberIn(value);
    return typeof number === "number" ? Math.min(Math.max(number, 1), MAX_LIMIT) : number;
  };
  return Integer({ rules: { title: "n", expects: `a whole number from 1 to ${MAX_LIMIT}`, read } });
}

export function isRowLimit(word: string): boolean {
  return /^[1-9]\d*$/.test(word) && Number(word) <= MAX_LIMIT;
}

function numberIn(value: unknown): unknown {
  return typeof value === "string" && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
}
