// Turns what an interface received (a typed line, a process's arguments or a tool call) into a request.

import { parseWords } from "../grammar/parse.ts";
import { shellWords, splitWords, type TypedWord } from "../grammar/split.ts";
import { type Request, wordsOf } from "../grammar/syntax.ts";
import { readToolInput } from "../grammar/tool-input.ts";
import { assertSize, validated } from "../grammar/validate.ts";
import { fieldsOf } from "../model/vent-record.ts";
import { readCategory } from "../model/vocabulary.ts";
import { type Action, assertAllowed, type Caller } from "./action.ts";
import { ACTIONS } from "./table.ts";

export function requestFromLine(line: string, fallback = "summary"): Request<Action> {
  assertSize("The command", line);
  return fromWords(splitWords(line), fallback);
}

export function requestFromArgv(argv: readonly string[]): Request<Action> {
  for (const argument of argv) assertSize("An argument", argument);
  return fromWords(shellWords(argv), "summary");
}

export function requestFromTool(raw: unknown, caller: Pick<Caller, "role" | "via">): Request<Action> {
  const { action: name, ...input } = fieldsOf(raw);
  const isReport = [input.summary, input.thought, input.message, input.failed].some(Boolean);
  const fallback = isReport || caller.role === "reporter" ? "record" : "summary";
  const request = readToolInput(ACTIONS, String(name || fallback).toLowerCase(), input);
  assertAllowed(request, caller);
  const { action, params } = request;
  // Pi's `self` tool suggests calls with whatever category its caller gave. The word is kept as a tag.
  if (action.section === "Record" && typeof params.category === "string" && !readCategory(params.category)) {
    return validated(action, { ...params, category: "other", tags: [params.tags ?? [], params.category].flat() });
  }
  return validated(action, params);
}

function fromWords(words: readonly TypedWord[], fallback: string): Request<Action> {
  const helpAt = words.findIndex(({ text, isLiteral }) => !isLiteral && /^(--help|-h)$/.test(text));
  const before = words.slice(0, helpAt);
  // -h asks for help only straight after a command's name. Later it is text, as in "record pytest -h prints nothing".
  const isCommand = (action: Action): boolean => before.every(({ text }, index) => wordsOf(action)[index] === text);
  if (helpAt >= 0 && ACTIONS.some(isCommand)) return parseWords(ACTIONS, [...splitWords("help"), ...before]);
  return parseWords(ACTIONS, words.length > 0 ? words : splitWords(fallback));
}
