const MAX_ANSWERS = 512;
const MAX_QUESTION = 4000;

/** `work`, which must depend on its text alone, with a bounded memory of its answers. Failures repeat word for word. */
export function remembered<Answer extends object | string>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (text.length > MAX_QUESTION) return work(text);
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size >= MAX_ANSWERS) answers.clear();
      answer = work(text);
      answers.set(text, answer);
    }
    return answer;
  };
}
