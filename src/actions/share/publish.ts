import { existsSync, lstatSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { publishedFile, withBlock } from "../../advice/published.ts";
import { Workarounds } from "../../advice/workarounds.ts";
import { oneOf } from "../../grammar/field.ts";
import type { Database } from "../../ledger/database.ts";
import { covers, projectOf } from "../../ledger/projects.ts";
import { redact } from "../../membrane/redact.ts";
import { visible } from "../../membrane/text.ts";
import { noteTold } from "../../store/evidence.ts";
import { messageHash } from "../../store/tombstones.ts";
import { unique } from "../../support/collections.ts";
import { systemCode, VentError } from "../../support/errors.ts";
import { explainWriteError, writeAtomically } from "../../support/files.ts";
import { homeOf } from "../../support/paths.ts";
import { publishView } from "../../views/workarounds.ts";
import { defineAction } from "../action.ts";

export const publishWorkarounds = defineAction({
  usage: "workaround publish [mode]",
  about: "Show this project's workarounds as a block for its AGENTS.md; apply writes it",
  section: "Share",
  role: "person",
  worksPastLimit: true,
  params: Params({ mode: Optional(oneOf("mode", ["apply"], { aliases: ["apply"] })) }),
  async run({ mode }, { db, cwd, env }) {
    const project = projectOf(cwd);
    const { storeDir } = db.store.paths;
    // A workaround that applies here only through scope=all came from another project, and is not this one's to publish.
    const own = (await new Workarounds(storeDir).inProject(cwd)).filter(({ projects }) =>
      covers({ projects }, project),
    );
    const current = own.map(({ text }) => text);
    const wasApproved = await approvalTest(db, project);

    const path = publishedFile(cwd);
    const before = readExactly(path);
    const { text, kept } = withBlock(before, current, wasApproved);
    const isApplied = mode === "apply" && text !== before;
    if (isApplied) await save(path, text);
    if (mode === "apply") await noteTold(storeDir, own);
    return {
      path,
      home: homeOf(env),
      count: unique(current).length,
      kept,
      diff: await diffOf(basename(path), before, text),
      isApplied,
    };
  },
  view: publishView,
});

/** A test of whether a text was ever approved for the project, even if it has been withdrawn or erased since. */
async function approvalTest({ store }: Database, project: string): Promise<(text: string) => boolean> {
  const { reviewEvents } = store.logs;
  await Promise.all([reviewEvents.refresh(), store.tombstones.refresh()]);
  const approved = reviewEvents.contents.entries
    .filter((event) => event.eventType === "workaround_approval")
    .filter((event) => event.action === "approve" && covers(event, project))
    .map(({ text }) => text);
  const erased = new Set(store.tombstones.contents.entries.map(({ erased }) => erased));
  return (text) => approved.includes(text) || erased.has(messageHash({ summary: text }));
}

/** Refuses a link out of the project, since a cloned repository could link the file to anything on this machine. */
function readExactly(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })) return "";
  if (!existsSync(path) || !realpathSync(path).startsWith(realpathSync(dirname(path)) + sep)) {
    throw new VentError("refused", `${path} is a link that leads out of the project or to nothing. Make it a file.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    throw new VentError("refused", `Cannot read ${path} as UTF-8 text (${systemCode(error)}). Save it as UTF-8.`);
  }
}

async function save(path: string, text: string): Promise<void> {
  try {
    if (text === "" && lstatSync(path).isFile()) rmSync(path);
    else await writeAtomically(path, text);
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

async function diffOf(name: string, before: string, after: string): Promise<string> {
  if (before === after) return "";
  const { createTwoFilesPatch } = await import("diff");
  const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, { context: 1 });
  return redact(visible(patch.slice(patch.indexOf("--- ")).replaceAll("\r", ""))).trimEnd();
}
