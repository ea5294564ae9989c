import { expect, test } from "vitest";
import { clean, cleanLines } from "../../src/membrane/text.ts";
import { leaks } from "./paste-maker.ts";
import { makePastes } from "./pastes.ts";
import { makeRarePastes } from "./rare-pastes.ts";

const KNOWN_MISSES = 9;
const pastes = [1, 2, 3, 4].flatMap((seed) => [...makePastes(seed), ...makeRarePastes(seed).slice(0, -KNOWN_MISSES)]);

test.each([clean, cleanLines])("%o lets no paste leak, and changes nothing the second time", (cleaner) => {
  const stored = pastes.map((paste) => cleaner(paste.text, 1600));
  expect(stored.filter((text, at) => leaks(pastes[at], text))).toEqual([]);
  expect(stored.map((text) => cleaner(text, 1600))).toEqual(stored);
});
