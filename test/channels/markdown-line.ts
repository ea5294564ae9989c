import fc from "fast-check";

const PIECES = [
  ..."\\`*_~[]()<>!#&|-+=:.;/1aé日😀   ",
  ...["## ", "- ", "26-01-02 10:00", "```", "---", "&lt;", "<b>", "](", "http://", "www.", "x.test"],
];

/** One trimmed line, dense with Markdown's special characters. */
export const markdownLine = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 14, size: "max" })
  .map((pieces) => pieces.join("").trim())
  .filter(Boolean);
