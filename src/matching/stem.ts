// Every distinct word of a store is stemmed at the first call, and a full Porter stemmer takes twice as long over it.

/** A short word keeps its silent e, so that "note" is not "not". */
const ENGLISH_SILENT_E = /^([^aeiou]*[aeiou][^aeiouwxy])(?:e[ds]?|ings?)$/;
const ENGLISH_INFLECTION = /(?:(?<=..)i(?:es|ed)|(?<=[aeiouy].*)(?:ings?|(?<!e)ed)|(?<=ss)es|(?<=..[^su])s)$/;
const ENGLISH_DERIVATION =
  /(?<=.{4})(?:(?:[eu]r|(?<=t)r|ic)?at(?:ion|or|e)?|(?<=[st])ion|[ae]nce|ment(?:ation)?|ure?|ly|er)$/;
const ENGLISH_TAIL = /(?<=..)[ey]$|(?<=.(.))\1$/;
const RUSSIAN_ENDING = /(?<=...)(?:[аяиы]ми|[ое]го|[ое]му|[аеиоуыюя][ехмйвт]|[аеиоуыьюяй]+)(?:ся|сь)?$/;
const ARABIC_AFFIX = /[\u064b-\u0652\u0640]|^(?:[وفبك]?ال|لل)(?=...)|(?<=...)(?:ات|ون|ين|ها|[ةهي])$/g;
const HINDI_ENDING = /(?<=..)(?:ियों|ियाँ|ाओं|[ाेीोि]ं?)$/;
/** Other languages mostly inflect at the end, so the start of a word stands for it. */
const FOREIGN_STEM_LENGTH = 6;

/** What the forms of a lower-case word have in common. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) {
    if (ENGLISH_SILENT_E.test(word)) return word.replace(ENGLISH_SILENT_E, "$1e");
    return word.replace(ENGLISH_INFLECTION, "").replace(ENGLISH_DERIVATION, "").replace(ENGLISH_TAIL, "");
  }
  if (/\d/.test(word)) return word;
  const unaccented = word.normalize("NFD").replace(/(?<=[a-z])[\u0300-\u036f]+/g, "");
  if (/^[a-z]+$/.test(unaccented)) return stem(unaccented);
  return word
    .replace(RUSSIAN_ENDING, "")
    .replace(ARABIC_AFFIX, "")
    .replace(HINDI_ENDING, "")
    .slice(0, FOREIGN_STEM_LENGTH);
}
