import { existsSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withBlock } from "../../src/advice/published.ts";
import { testStore } from "../support/store.ts";
import { git, ventAbout } from "./support.ts";

const block = (...lines) =>
  ["<!-- agent-vent:start -->", "## Known problems and their workarounds", "", "```text"]
    .concat(lines, "```", "<!-- agent-vent:end -->")
    .join("\n");

/** A project with a vent for each time that a program is named, and "Use npx <program>." approved for each. */
async function shop(programs, files = {}) {
  const store = testStore();
  store.write(
    "vents.jsonl",
    programs.map((program) => ventAbout(program, store.cwd)),
  );
  for (const program of new Set(programs))
    await store.say(`workaround approve tool_failure:${program} Use npx ${program}.`);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(store.cwd, name), text);
  return { ...store, file: (name = "AGENTS.md") => readFileSync(join(store.cwd, name), "utf8") };
}

describe("workaround list", () => {
  test("shows the briefing, most hit first, and what it costs", async () => {
    const { briefing, shown } = await (await shop(["zorbc", "zorbc", "quuxd"])).say("workaround list");
    expect(briefing.split("\n").slice(1)).toEqual(["- Use npx zorbc.", "- Use npx quuxd."]);
    expect(shown).toContain(`The briefing takes ${briefing.length} of 1,200 characters`);
    expect(shown).toContain("hint after: zorbc: command not found");
  });

  test("promises no hint for the signature that 0.1.0 gave to every missing file", async () => {
    const store = await shop(["zorbc"]);
    const approval = JSON.parse(store.text("review-events.jsonl"));
    store.write("review-events.jsonl", [{ ...approval, signatures: ["<path>: No such file or directory"] }]);
    const { shown } = await store.say("workaround list");
    expect(shown).toContain("Use npx zorbc.");
    expect(shown).not.toContain("hint after");
  });

  test("says which workarounds do not fit in 1,200 characters, and cuts none", async () => {
    const programs = ["alef", "bet", "gimel", "dalet", "vav"];
    const store = await shop(["short", ...programs, ...programs]);
    const long = (program) => `${program} ${"needs care, ".repeat(23)}end.`;
    for (const program of programs) await store.say(`workaround approve tool_failure:${program} ${long(program)}`);
    const { briefing, workarounds, shown } = await store.say("workaround list");
    expect(briefing.length).toBeLessThanOrEqual(1200);
    expect(briefing.split("\n").slice(1)).toEqual(
      [...["vav", "dalet", "gimel"].map(long), "Use npx short."].map((text) => `- ${text}`),
    );
    expect(workarounds.filter(({ status }) => status === "over the limit")).toHaveLength(2);
    expect(shown).toContain("no room");
  });
});

describe("workaround publish", () => {
  test("shows its diff, writes only with apply, and commits nothing", async () => {
    const store = await shop(["zorbc"], { "AGENTS.md": "# Shop\n" });
    git(store.cwd, "init");
    expect((await store.say("workaround publish")).shown).toContain("+- Use npx zorbc.");
    expect(store.file()).toBe("# Shop\n");
    await store.say("workaround publish apply");
    expect(store.file()).toBe(`# Shop\n\n${block("- Use npx zorbc.")}\n`);
    expect(`${git(store.cwd, "status", "--short")}`).toBe("?? AGENTS.md\n");
    expect((await store.say("workaround publish apply")).shown).toContain("is up to date");
    expect(await store.say("workaround list")).toMatchObject({ briefing: "", workarounds: [{ status: "published" }] });
  });

  test("keeps a teammate's lines, without telling them to anyone, and takes out a withdrawn one", async () => {
    const around = (...lines) => `# Shop\n\n${block(...lines)}\n\n## Tests\n`;
    const store = await shop(["zorbc", "quuxd"], { "AGENTS.md": around("- Use npx zorbc.", "- Ask for the VPN.") });
    expect((await store.say("workaround withdraw tool_failure:zorbc")).shown).toContain("still read it in AGENTS.md");
    expect((await store.say("workaround publish apply")).kept).toBe(1);
    expect(store.file()).toBe(around("- Ask for the VPN.", "- Use npx quuxd."));
    expect((await store.say("workaround list")).workarounds).toHaveLength(1);
  });

  test.each([
    ["Windows line ends", (text) => text.replaceAll("\n", "\r\n"), "\r\n"],
    ["trailing spaces", (text) => text.replaceAll("\n", "  \n"), "\n"],
    ["a byte-order mark", (text) => `\ufeff${text}`, "\n"],
    ["a heading and a note of the team's own", (text) => text.replace(/## .*/, "### Traps\nAsk in chat."), "\n"],
  ])("adds one line and changes no other in a block with %s", async (_, saved, newline) => {
    const text = saved(`${block("- Use npx zorbc.")}\n`);
    const store = await shop(["zorbc", "quuxd"], { "AGENTS.md": text });
    await store.say("workaround publish apply");
    expect(store.file().split(`- Use npx quuxd.${newline}`)).toEqual(text.split(/(?=```\s)/));
  });

  test("uses CLAUDE.md where that is the project's file, and writes through a link to it", async () => {
    const store = await shop(["zorbc"], { "CLAUDE.md": "# Shop\n" });
    expect((await store.say("workaround publish")).path).toBe(join(store.cwd, "CLAUDE.md"));
    symlinkSync("CLAUDE.md", join(store.cwd, "AGENTS.md"));
    await store.say("workaround publish apply");
    expect(store.file("CLAUDE.md")).toContain("- Use npx zorbc.");
    expect(lstatSync(join(store.cwd, "AGENTS.md")).isSymbolicLink()).toBe(true);
  });

  test("leaves out another project's workaround, even with scope=all", async () => {
    const store = await shop(["zorbc"]);
    await store.say("workaround approve tool_failure:zorbc Ask the payroll team. scope=all");
    await store.say("workaround publish apply", { cwd: store.dir });
    expect(existsSync(join(store.dir, "AGENTS.md"))).toBe(false);
  });

  test.each([
    ["half a block", "<!-- agent-vent:start -->\n# Mine\n", /needs one line/],
    ["two blocks", `${block("- a")}\n${block("- b")}\n`, /needs one line/],
    ["UTF-16", Buffer.from("\ufeff# Shop\n", "utf16le"), /Save it as UTF-8/],
  ])("refuses a file with %s, and leaves it alone", async (_, text, message) => {
    const store = await shop(["zorbc"], { "AGENTS.md": text });
    await expect(store.say("workaround publish apply")).rejects.toThrow(message);
    expect(readFileSync(join(store.cwd, "AGENTS.md"))).toEqual(Buffer.from(text));
  });

  test("takes out a workaround that was erased, and keeps a teammate's", async () => {
    const store = await shop(["zorbc"], { "AGENTS.md": `${block("- Use npx quuxd.")}\n` });
    await store.say("workaround publish apply");
    await store.say("erase tool_failure:zorbc apply");
    await store.say("workaround publish apply");
    expect(store.file()).toBe(`${block("- Use npx quuxd.")}\n`);
  });

  test("refuses a link that leads out of the project", async () => {
    const store = await shop(["zorbc"]);
    writeFileSync(join(store.home, "notes.md"), "Mine\n");
    symlinkSync("../notes.md", join(store.cwd, "AGENTS.md"));
    await expect(store.say("workaround publish apply")).rejects.toThrow(/leads out of the project/);
  });

  test("adding a block and taking it out gives back the very bytes of any file", () => {
    const pieces = fc.constantFrom("# Shop", "- Use npx zorbc.", "\n", "\r\n", " ", "\ufeff", "```", "é");
    const roundTrip = fc.property(fc.array(pieces), (parts) => {
      const text = parts.join("");
      const { text: published } = withBlock(text, ["Use npx zorbc."], () => false);
      expect(published.startsWith(text)).toBe(true);
      expect(withBlock(published, [], (line) => line === "Use npx zorbc.").text).toBe(text);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 500 });
  });
});
