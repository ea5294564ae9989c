export interface TypedWord {
  text: string;
  /** As it was typed, quotes and all. */
  raw: string;
  /** It opened with a quote or followed `--`, so it is never an option. */
  isLiteral: boolean;
}

const SPACE = /\s/;
const ESCAPABLE = /["'\\\s]/;

/**
 * Splits a slash command's text. A quote groups only at the start of a word or of a value, and a backslash escapes
 * only a quote, a space or itself, so that `it's` and `C:\logs` mean what they say.
 */
export function splitWords(line: string): TypedWord[] {
  const words: TypedWord[] = [];
  for (let at = 0; at < line.length; at++) {
    const start = at;
    let text = "";
    let quote = "";
    for (; at < line.length && (quote || !SPACE.test(line.charAt(at))); at++) {
      const char = line.charAt(at);
      if (char === "\\" && ESCAPABLE.test(line.charAt(at + 1))) text += line.charAt(++at);
      else if (char === quote) quote = "";
      else if (!quote && isQuote(char) && (at === start || line.charAt(at - 1) === "=")) quote = char;
      else text += char;
    }
    if (text !== "") words.push({ text, raw: line.slice(start, at), isLiteral: isQuote(line.charAt(start)) });
  }
  return words;
}

/** Words that a shell has already split. */
export function shellWords(argv: readonly string[]): TypedWord[] {
  const divider = argv.includes("--") ? argv.indexOf("--") : argv.length;
  return argv.flatMap((text, index) =>
    text === "" || index === divider ? [] : { text, raw: text, isLiteral: index > divider },
  );
}

function isQuote(char: string): boolean {
  return char === '"' || char === "'";
}
