// Refuses summaries that report no friction, such as "done" or "all tests pass".
import { anyOf } from "../support/patterns.ts";

export interface Quality {
  recordable: boolean;
  /** Why the summary is refused. */
  issues: string[];
  warnings: string[];
}

const MIN_LENGTH = 12;
const MIN_WORDS = 4;
/** A Chinese, Japanese or Korean character says about as much as three Latin letters, or half a word. */
const DENSE_CHARACTER = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;

const GENERIC = new Set("done ok okay fixed test testing progress update note misc bad ugh".split(" "));

/** Words that name nothing in particular, so that a few of them make no report. */
const VAGUE = new Set(
  `this there here something stuff things thing it its not no so too very really still yes oh hi hello hey world help
  please foo bar baz qux blah lorem ipsum todo tbd wip xxx abc hmm meh lol wtf oops argh broke broken error errors fail
  fails failed failure problem wrong weird odd annoying sucks stuck slow short long doesn't didn't don't can't won't isn't`.split(
    /\s+/,
  ),
);
/** These say nothing in a report of success, but are the subject of "CI fails". */
const SUBJECTS = new Set("ci lint build tests merge".split(" "));
const KEYBOARD_ROWS = "qwertyuiop asdfghjkl zxcvbnm 1234567890";

/** A summary is chatter when it reports success and has no word outside these two lists. */
const SUCCESS = new Set(
  `done complete completed finished fixed resolved implemented merged shipped deployed pass passes passed passing green
  success successful successfully succeeded succeeds works working good great fine ready ok okay lgtm thanks
  完成 完了 成功 通过 완료 성공`.split(/\s+/),
);
const FILLER = new Set(
  `i i've i'm we we've it it's that that's the a an my all every everything and is are was were has have been be now just
  task tasks work job step steps test tests unit suite check checks build builds lint ci change changes feature fix bug
  issue implementation refactor refactoring migration deployment pr code status update looks look as expected requested
  for review to merge go on set again fully`.split(/\s+/),
);
/** "no issues found", "nothing to report". */
const NO_PROBLEMS =
  /\b(?:no|zero|0|without) (?:issues|problems|errors|failures|friction)(?: found)?|\bnothing to report/g;
/** Numbers that count what went well or name a step. Any other, as in "is 404" or "3/10", may be the news. */
const HARMLESS_NUMBER = anyOf(
  [
    /\b([1-9]\d*) ?(?:\/|of|out of) ?\1\b|\b100 ?%/, // 12 of 12, 100%
    /(?:#|\b(?:all|step|task|pr|issue|bug) )[1-9]\d*\b(?! ?(?:\/|of|out))/, // step 3, #42
    /(?<![\w/.]|of |\/ )[1-9]\d* (?=(?:unit )?(?:tests?|checks?|tasks?|steps?|passed|passing)\b)/, // 42 tests
  ],
  "g",
);
/** "All tasks are done" and the like in Chinese, Japanese and Korean. It captures the word for success. */
const DENSE_SUCCESS =
  /(?:所有|全部|すべて|任务|测试|已经?|タスク|テスト|作業|작업|테스트)*(完成|完了|成功|通过|완료|성공)(?:了|しました)?/g;

const HINT = 'Say what got in your way, such as "npm test hangs when the dev server is running".';

/** Judges whether a summary is worth keeping. `anchored` says that the vent has evidence, a tool, a key or the like. */
export function judge(summary: string, options: { anchored: boolean; category: string }): Quality {
  const text = summary.replace(/\s+/g, " ").trim().toLowerCase();
  const issue = refusal(text, options.anchored);
  return {
    recordable: issue === undefined,
    issues: issue === undefined ? [] : [`${issue} ${HINT}`],
    warnings: options.anchored ? [] : weaknesses(text, options.category),
  };
}

function refusal(text: string, anchored: boolean): string | undefined {
  if (text === "") return "The summary is empty.";
  if (GENERIC.has(text)) return "The summary is too generic.";
  if (isChatter(text)) return "The summary is a status update, not friction.";
  if (!anchored && text.replace(DENSE_CHARACTER, "...").length < MIN_LENGTH && !namesSomething(text)) {
    return "The summary is too short to stand without evidence or a tool.";
  }
  return undefined;
}

/** Whether a few words say what is wrong with something, as "disk full" does and "it broke" does not. */
function namesSomething(text: string): boolean {
  const words = [...new Set(text.replaceAll("’", "'").match(/[a-z\d'+#\xc0-\u1fff]{2,}/g))];
  const isNoise = (word: string): boolean => KEYBOARD_ROWS.includes(word) || /^(.)\1+$/.test(word);
  const isSpecific = (word: string): boolean =>
    SUBJECTS.has(word) || ![GENERIC, VAGUE, SUCCESS, FILLER].some((vague) => vague.has(word));
  return words.length >= 2 && words.some((word) => isSpecific(word) && !isNoise(word));
}

function weaknesses(text: string, category: string): string[] {
  const warnings: string[] = [];
  if (wordCount(text) < MIN_WORDS) warnings.push("The summary is very brief: add evidence or name the tool.");
  if (category === "other") warnings.push('The category is "other": choose a closer one, or add evidence.');
  return warnings;
}

function isChatter(text: string): boolean {
  const words = text
    .replaceAll("’", "'")
    .replace(NO_PROBLEMS, " ok ")
    .replace(HARMLESS_NUMBER, " ")
    .replace(DENSE_SUCCESS, " $1 ")
    .match(/[a-z\d'\xc0-\u1fff\u3040-\ud7af]+/g);
  if (!words?.some((word) => SUCCESS.has(word))) return false;
  return words.every((word) => SUCCESS.has(word) || FILLER.has(word));
}

function wordCount(text: string): number {
  const dense = text.match(DENSE_CHARACTER)?.length ?? 0;
  const spaced = text.replace(DENSE_CHARACTER, " ").match(/\S+/g)?.length ?? 0;
  return spaced + dense / 2;
}
