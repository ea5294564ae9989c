import { redact } from "./redact.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const TERMINAL_SEQUENCE = /\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;
/** Controls, direction overrides, invisible fillers and tag characters. Joiners stay: scripts and emoji need them. */
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff\u{e0000}-\u{e007f}]/gu;

/** Drops whatever would steer a terminal or hide text from a reader. */
export function visible(text: string): string {
  return text.replace(TERMINAL_SEQUENCE, "").replace(INVISIBLE, "");
}

/** Cuts to `limit` UTF-16 units, the ellipsis included, never through a character. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * One safe line of at most `limit` units. Redaction sees the text whole and with its line breaks,
 * since a cut or a joined line could hide a secret's shape. Names of the rules that fired go into `found`.
 */
export function clean(text: string, limit: number, found?: Set<string>): string {
  return clip(
    redact(visible(text), found)
      .replace(/\s{2,}|[^\S ]/g, " ")
      .trim(),
    limit,
  );
}
