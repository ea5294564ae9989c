import QuickLRU from "quick-lru";
import { getOrCreate } from "./collections.ts";

const LONGEST_KEY = 4000;

/** `work`, which must depend on its text alone, with a cache of its latest answers. */
export function memoize<Answer extends object | string>(
  work: (text: string) => Answer,
  maxSize = 512,
): (text: string) => Answer {
  const answers = new QuickLRU<string, Answer>({ maxSize });
  return (text) => (text.length > LONGEST_KEY ? work(text) : getOrCreate(answers, text, work));
}
