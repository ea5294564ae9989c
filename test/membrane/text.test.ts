import fc from "fast-check";
import { expect, test } from "vitest";
import { clean, cleanLines } from "../../src/membrane/text.ts";
import { madeUpSecrets } from "../support/secrets.ts";
import { leaks } from "./paste-maker.ts";

const MEGABYTE = 2 ** 20;
const secrets = madeUpSecrets();

test("cleanLines keeps lines and indentation, and evens out the rest of the white space", () => {
  const typed = "\n cd db  \r\n# start clean\r\n\r\n \r\n\r\n\tmake\u00a0reset\r  \x1b[31mdone\x1b[0m\n";
  expect(cleanLines(typed, 100)).toBe("cd db\n# start clean\n\n\tmake reset\n  done");
  expect(clean(typed, 100)).toBe("cd db # start clean make reset done");
});

test("cleanLines redacts a value and leaves the lines around it", () => {
  expect(cleanLines("db:\n  password: swordfish\n  token:\n  host: db\nPASSWORD=\nPORT=1", 100)).toBe(
    "db:\n  password: [REDACTED]\n  token:\n  host: db\nPASSWORD=\nPORT=1",
  );
});

test("text cleaned as lines leaks nothing, and is the same when cleaned again", () => {
  const gap = fc.constantFrom("\n", "\r\n", "\n\n\n", " \n    ", "\n\t");
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...secrets), gap), { maxLength: 4 }), (parts) => {
      const once = cleanLines(parts.map(([{ text }, after]) => text + after).join(""), 4000);
      expect(leaks({ secrets: parts.map(([{ secret }]) => secret) }, once), once).toBe(false);
      expect(cleanLines(once, 4000)).toBe(once);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a limit that falls inside a secret leaves no part of it, however long the text", () => {
  const tail = " and so on".repeat(1000);
  for (const { text, secret } of secrets) {
    const kept = clean(text + tail, text.indexOf(secret) + secret.length - 1);
    expect(leaks({ secrets: [secret] }, kept), kept).toBe(false);
  }
});

test.each([" ", "\n", "\u200b ", "\x1b[0m"])("text after a megabyte of %j is kept", (filler) => {
  expect(clean(`it ${filler.repeat(MEGABYTE / filler.length)} failed`, 100)).toBe("it failed");
});

test("text after a secret of a megabyte is kept", () => {
  expect(clean(`token=${"x7".repeat(MEGABYTE / 2)} was refused`, 100)).toBe("token=[REDACTED] was refused");
});

test("text that is nearly all secrets ends in an ellipsis, and no part of one is left where reading stopped", () => {
  for (let length = 900; length < 1000; length += 7) {
    const kept = clean(`password="${"ab cd ".repeat(length / 6)}" `.repeat(100), 1600);
    expect(kept).toMatch(/^password=\[REDACTED\] .*…$/);
    expect(kept).not.toMatch(/ab|cd/);
  }
});
