const UNSEEN = 0;
export const GAP = 1;
export const LOWER = 2;
export const UPPER = 3;
/** Scripts that do not space their words are read as overlapping pairs, or triples where letters are few. */
export const IDEOGRAPH = 4;
const PAIRED = 5;
export const TRIPLED = 6;

/** By UTF-16 unit, filled as characters are met: its kind, and the unit that stands for it without case or accent. */
export const kinds = new Uint8Array(0x10000);
export const folded = new Uint16Array(0x10000);

/** Normalises `text`, and makes sure that the tables know its characters. */
export function prepare(text: string): string {
  if (kinds[0] === UNSEEN) for (let code = 0; code < 0x80; code++) classify(code);
  return /[\x80-\uffff]/.test(text) ? classifyAll(text.normalize("NFKC")) : text;
}

function classifyAll(text: string): string {
  for (let at = 0; at < text.length; at++) {
    if (kinds[text.charCodeAt(at)] === UNSEEN) classify(text.charCodeAt(at));
  }
  return text;
}

function classify(code: number): void {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  const kind = code < 0x80 ? (/[a-z\d]/.test(lower) ? LOWER : GAP) : kindBeyondAscii(character);
  kinds[code] = kind === LOWER && lower !== character ? UPPER : kind;
  folded[code] = (kind === LOWER && code >= 0x80 ? lower.normalize("NFD") : lower).charCodeAt(0);
}

function kindBeyondAscii(character: string): number {
  // Dashes, quotes, arrows and accents are common in English, and should not cost it the Unicode tables below.
  if (/[\x80-\xbf×÷\u2000-\u2bff\ufffd]/.test(character)) return GAP;
  if (character.toLowerCase() !== character.toUpperCase()) return LOWER;
  if (/[\ud800-\udfff]/.test(character)) return PAIRED;
  if (!/[\p{L}\p{M}\p{N}]/u.test(character) || /\p{Variation_Selector}/u.test(character)) return GAP;
  if (/\p{sc=Han}/u.test(character)) return IDEOGRAPH;
  if (/[\p{sc=Hiragana}\p{sc=Hangul}]/u.test(character)) return PAIRED;
  return /[\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(character) ? TRIPLED : LOWER;
}
