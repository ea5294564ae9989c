/** In order: each rule sees what the earlier ones left. */
const PARTICULARS: [RegExp, string][] = [
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d)?[\d.]*Z?)?/g, "<time>"],
  [/\bhttps?:\/\/(?:[^\s/]*@)?([\w.-]+)[^\s'"`)]*/g, "$1"],
  [/(?<=^|[\s(=:])(['"`])(?:[A-Z]:\\|[~.]{0,2}\/)[^'"`]*\1/g, "<path>"],
  [
    /(?<=^|[\s'"`‘(=[])(?!@|[/\\](?:\s|$)|and\/or\b|[iI]\/[oO]\b|HTTP\/)[^\s'"`‘(=[/\\]*[/\\][^\s'"`’),;\]]*(?<![.:])/g,
    "<path>",
  ],
  [
    /(?<![\w.-])(?!Node\.js)[\w.-]+\.(?:[cm]?[jt]sx?|jsonl?|py|go|rs|rb|java|kt|cs|php|swift|[ch](?:pp)?|sh|md|txt|ya?ml|toml|xml|html|s?css|sql|csv|log|png|pdf)\b(?::\d+)*/g,
    "<path>",
  ],
  [/['"`‘]<path>['"`’]/g, "<path>"],
  [/(?<=^|[\s(=:])(['"`])[^'"`]{41,}\1/g, "<text>"],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?:0x[\da-f]+|(?=[a-f]*\d)[\da-f]{7,})\b/gi, "<id>"],
  [/(?<![\w+-])(?=[a-z_+-]*\d)(?:[\w+]{16,}|[a-z]+_(?=[a-z]*\d)[a-z\d]{8,})\b/gi, "<id>"],
  // An HTTP status is a cause, not a particular.
  [
    /(?<![\w.])(?!(?<=(?:HTTP(?:\/[\d.]+)?|[Ss]tatus|code|[Ee]rror):? \(?)[45]\d\d\b|[45]\d\d [A-Z][a-z])v?\d+(?:[.,:]\d+)*/g,
    "<n>",
  ],
  [/[\s.:]+$/, ""],
];

/** Takes out of one line what differs between two hits of the same wall: paths, times, ids and numbers. */
export function generalise(line: string): string {
  return PARTICULARS.reduce((text, [pattern, placeholder]) => text.replace(pattern, placeholder), line);
}
