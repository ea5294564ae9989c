import { expect, test } from "vitest";
import { clean, cleanLines } from "../../src/membrane/text.ts";
import { leaks, makePastes } from "./pastes.ts";

const pastes = [1, 2, 3, 4].flatMap(makePastes);

test.each([clean, cleanLines])("%o lets no paste leak, and changes nothing the second time", (cleaner) => {
  const stored = pastes.map((paste) => cleaner(paste.text, 1600));
  expect(stored.filter((text, at) => leaks(pastes[at], text))).toEqual([]);
  expect(stored.map((text) => cleaner(text, 1600))).toEqual(stored);
});
