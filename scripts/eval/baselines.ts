import type { Method, Placement } from "./score.ts";

/** Groups summaries that have the same words in the same order. */
export const exactWording: Method = (notes) => notes.map(({ summary }) => ({ group: wordsOf(summary).join(" ") }));

/** Each note joins its nearest earlier one, if the cosine of their TF-IDF word vectors reaches `threshold`. */
export function wordTfIdf(threshold: number): Method {
  return (notes) => {
    const holders = new Map<string, { at: number; weight: number }[]>();
    const placements: Placement[] = [];
    for (const [at, vector] of unitVectors(
      notes.map((note) => wordsOf(`${note.summary} ${note.evidence}`)),
    ).entries()) {
      const cosines = new Float64Array(at);
      for (const [word, weight] of vector) {
        const earlier = holders.get(word) ?? [];
        for (const other of earlier) cosines[other.at] = (cosines[other.at] ?? 0) + weight * other.weight;
        earlier.push({ at, weight });
        holders.set(word, earlier);
      }
      const best = cosines.reduce((a, b) => Math.max(a, b), threshold);
      placements.push(placements[cosines.indexOf(best)] ?? { group: at });
    }
    return placements;
  };
}

function unitVectors(texts: string[][]): [string, number][][] {
  const frequencies = tally(texts.flatMap((words) => [...new Set(words)]));
  return texts.map((words) => {
    const vector = Array.from(tally(words), ([word, count]): [string, number] => [
      word,
      (1 + Math.log(count)) * (1 + Math.log((1 + texts.length) / (1 + (frequencies.get(word) ?? 0)))),
    ]);
    const norm = Math.hypot(...vector.map(([, weight]) => weight));
    return vector.map(([word, weight]) => [word, weight / norm]);
  });
}

function tally(words: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
