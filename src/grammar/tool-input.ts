import type { Fields } from "../model/vent-record.ts";
import { unique } from "../support/collections.ts";
import { VentError } from "../support/errors.ts";
import { fieldsFromWords } from "./arguments.ts";
import { rulesOf } from "./field.ts";
import { findForm } from "./parse.ts";
import { splitWords, type TypedWord } from "./split.ts";
import { fieldNamed, nameOf, type Request, type Syntax, schemaOf, wordsOf } from "./syntax.ts";
import { assertSize, echo } from "./validate.ts";

/** A tool call as its form and that form's fields, not yet validated. Fields that the form lacks are dropped. */
export function readToolInput<S extends Syntax>(table: readonly S[], name: string, input: Fields): Request<S> {
  for (const [field, value] of Object.entries(input)) assertSize(echo(field), value);
  const line = Array.isArray(input.args) ? input.args.join(" ") : String(input.args ?? "");
  const { action, rest } = chooseForm(table, splitWords(name), splitWords(line), input);
  const given: Fields = {};
  for (const [key, value] of Object.entries(input)) {
    const field = key === "args" ? undefined : fieldNamed(action, key);
    if (!field || value === null || value === undefined) continue;
    // A field's own name wins over an alias.
    if (field !== key && input[field] != null) continue;
    const isBlank = typeof value === "string" && value.trim() === "";
    if (!isBlank || rulesOf(schemaOf(action, field)).isFilter) given[field] = value;
  }
  return { action, params: fieldsFromWords(action, rest, given) };
}

/** The tool call that gives exactly this request. */
export function toolInputOf({ action, params }: Request<Syntax>): Fields {
  return { action: nameOf(action), ...action.when, ...params };
}

/** A call chooses a form by its words, as in `args: "show k3f9xq"`, or by a field that the form's `when` names. */
function chooseForm<S extends Syntax>(
  table: readonly S[],
  name: TypedWord[],
  args: TypedWord[],
  input: Fields,
): { action: S; rest: TypedWord[] } {
  const words = [...name, ...args];
  const forms = table.filter((form) => nameOf(form) === words[0]?.text);
  const isChosenByWords = table.some((form) => wordsOf(form).join(" ") === `${words[0]?.text} ${words[1]?.text}`);
  if (isChosenByWords || forms.length === 0) return findForm(table, words);

  const selector = forms.flatMap(({ when = {} }) => Object.keys(when)).find((field) => input[field]);
  const isChosen = ({ when, isDefaultForm }: S): boolean =>
    selector ? when?.[selector] === true || when?.[selector] === input[selector] : !when || isDefaultForm === true;
  const action = forms.find(isChosen);
  if (action) return { action, rest: words.slice(1) };
  if (!selector) return findForm(table, words);
  const choices = unique(forms.flatMap(({ when }) => when?.[selector] ?? []));
  throw new VentError("usage", `${echo(input[selector])} is not valid for ${selector}. Use ${choices.join(", ")}.`);
}
