// The line of an instruction file that tells agents to do the failing thing.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { AGENTS } from "../agents/table.ts";
import { clean } from "../membrane/text.ts";
import { getOrCreate } from "../support/collections.ts";
import { expandHome } from "../support/paths.ts";
import { commandName, likeliestSteps, parseSteps, type Step } from "./command.ts";
import { KINDS } from "./kinds.ts";
import { foldersAbove } from "./places.ts";
import type { Facts } from "./problem.ts";
import { isNamedIn } from "./word-changes.ts";

export interface Cause {
  /** Relative to `root`. */
  file: string;
  line: number;
  text: string;
  /** The checkout that was read. */
  root: string;
}

interface InstructionLine extends Cause {
  /** What the line shows as code: its code spans, or all of it inside a fence. */
  code: string[];
}

/** Files, and folders of them. */
const INSTRUCTION_PATHS = ["AGENTS.md", ...AGENTS.flatMap((agent) => agent.instructionPaths ?? []), ".agents/skills"];
const MAX_FILES = 300;
const MAX_FILE_BYTES = 1 << 20;
const MAX_TEXT = 200;
const IMPORT = /(?<=^|\s)@([\w~./-]*\w)/g;
/** A line that warns of the thing does not send agents to it. */
const WARNING =
  /\b(?:never|avoid|don['’]t|do not|does not|doesn['’]t|is not|isn['’]t|no longer|there is no|has no|instead of|rather than|deprecated|renamed|wrong)\b|, not\b|❌/i;
const ORDER = /\b(?:always|must|every|all)\b/i;

/** One checkout's instruction files, their imports and its skills, read on first need. */
export class Instructions {
  private readonly root: string;
  private readonly env: NodeJS.ProcessEnv;
  private readonly linesByFolder = new Map<string, InstructionLine[]>();

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.root = root;
    this.env = env;
  }

  causeOf(facts: Facts): Cause | undefined {
    // A folder's own instructions hold for what is done in it.
    const near = KINDS[facts.kind].isPath ? facts.subject : `${facts.folder ?? "."}/`;
    const folders = [".", ...foldersAbove(near)];
    for (const names of mentionTests(facts)) {
      const found = folders
        .flatMap((folder) => getOrCreate(this.linesByFolder, folder, () => this.read(join(this.root, folder))))
        .find((line) => names(line) && !WARNING.test(line.text));
      if (!found) continue;
      return {
        file: clean(found.file, MAX_TEXT),
        line: found.line,
        text: clean(found.text, MAX_TEXT),
        root: this.root,
      };
    }
    return undefined;
  }

  private read(folder: string): InstructionLine[] {
    const { root } = this;
    // Systems that ignore letter case let agents read `Agents.md` too.
    const spelled = (name: string): string => names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
    const names = namesIn(folder);
    const listed = INSTRUCTION_PATHS.map((name) => join(folder, spelled(name)));
    const paths = new Set([...listed, ...listed.flatMap(markdownIn)]);
    const lines: InstructionLine[] = [];
    const read = new Set<string>();
    // Imports join the set while it is walked.
    for (const path of paths) {
      const real = this.readable(path);
      if (!real || read.has(real) || read.add(real).size > MAX_FILES) continue;
      let isFenced = false;
      for (const [index, text] of new TextDecoder()
        .decode(readFileSync(real))
        .split(/\r\n?|\n/)
        .entries()) {
        if (/^\s*(?:```|~~~)/.test(text)) isFenced = !isFenced;
        const code = isFenced ? [text] : [...text.matchAll(/`([^`]+)`/g)].map(([, span = ""]) => span);
        lines.push({ file: relative(root, real), line: index + 1, text, root, code });
        for (const [, target = ""] of isFenced ? [] : text.matchAll(IMPORT))
          paths.add(resolve(dirname(path), expandHome(target, this.env)));
      }
    }
    return lines;
  }

  /** A cloned repository could link to or import any file on this machine, so only its own are read. */
  private readable(path: string): string | undefined {
    try {
      const real = realpathSync(path);
      const stats = statSync(real);
      return real.startsWith(this.root + sep) && stats.isFile() && stats.size <= MAX_FILE_BYTES ? real : undefined;
    } catch {
      return undefined;
    }
  }
}

type Test = (line: InstructionLine) => boolean;

/** The ways in which a line can name the failing thing, the surest first. */
function mentionTests(facts: Facts): Test[] {
  const { kind, subject, source, detail, folder } = facts;
  const runs = (...words: string[]): Test => {
    const pattern = new RegExp(
      `(?:^|[&|;$>]) *(?:[\\w.]+[\\\\/])?${words.map(escaped).join(String.raw`\s(?:.*\s)?`)}(?![\\w:./-])`,
    );
    return ({ code }) => code.some((text) => pattern.test(text));
  };
  const orders =
    (program: string): Test =>
    (line) =>
      ORDER.test(line.text) && runs(program)(line);
  const [program = ""] = source.split(" ");
  switch (kind) {
    case "missing-path":
      return [true, false].map(
        (isWhole) => (line) => pathsOn(line).some((path) => namesPath(path, line, subject, isWhole)),
      );
    case "missing-command":
      return [
        orders(subject),
        runs(subject),
        ({ text }) => new RegExp(`\\b(?:[Uu]se|[Rr]un) ${escaped(subject)}\\b`).test(text),
      ];
    case "missing-script":
      return [(line) => dirname(line.file) === (folder ?? dirname(line.file)) && runs(program, subject)(line)];
    case "missing-module":
      return [runs(program, "-m", subject)];
    case "unknown-command":
      return [runs(source, subject), orders(source)];
    case "unknown-option":
      return [runs(source, subject)];
    case "unknown-name":
      return [
        ({ text, code }) =>
          code.includes(`/${subject}`) ||
          (text.toLowerCase().includes(source.split(" ")[0] ?? "") && code.includes(subject)),
      ];
    case "pitfall":
      return detail && /\w{3}.*\*|\?/.test(detail)
        ? [({ code }) => code.some((text) => /\s/.test(text) && text.includes(detail))]
        : [];
    case "blocked":
      return subject.includes(" ") ? [runs(subject)] : [];
    case "message":
    case "own-program":
      return commandTests(facts);
    default:
      return [];
  }
}

/** A line runs the failing command with a name that the complaint is about, or just as it was before its correction. */
function commandTests({ source, example, quote = "", change }: Facts): Test[] {
  const [failed] = likeliestSteps(parseSteps(example?.call ?? ""), source);
  if (!failed) return [];
  const runs =
    (isSame: (step: Step) => boolean): Test =>
    ({ code }) =>
      code.some((text) =>
        parseSteps(text.replace(/^\s*\$ /, "")).some((step) => step.program === failed.program && isSame(step)),
      );
  const names = failed.args.filter((word) => word === change?.from || isNamedIn(quote, word));
  const isCorrected = change !== undefined && change.kind === undefined;
  return [
    runs(({ args }) => args.some((word) => names.some((name) => name === word || name.endsWith(`:${word}`)))),
    ...(isCorrected
      ? [
          runs(
            ({ words }) =>
              words.every((word, index) => word === failed.words[index]) &&
              words.length >= commandName(failed).split(" ").length,
          ),
        ]
      : []),
  ];
}

/** A bare word counts as a path only in code, or with a slash or an extension. */
function pathsOn({ text, code }: InstructionLine): string[] {
  const words = text.match(/[\w.~@/-]*(?:\w\/|\.\w)[\w./@-]*/g) ?? [];
  return [...words, ...code.filter((span) => /^[\w.-]+$/.test(span) && span.length < text.trim().length)].map((path) =>
    path.replace(/^@|^\.?\/|[./]+$/g, ""),
  );
}

/** Instruction files often leave out a path's first folders. A path that does exist as written is another one. */
function namesPath(written: string, { root, file }: Cause, missing: string, isWhole: boolean): boolean {
  const meanings = [written, posix.join(dirname(file), written)];
  const isSame = isWhole
    ? meanings.some((path) => `${path}/`.startsWith(`${missing}/`))
    : written.includes("/") && missing.endsWith(`/${written}`);
  return isSame && !meanings.some((path) => existsSync(join(root, path)));
}

function markdownIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) =>
    /\.mdc?$/.test(name) ? join(folder, name) : join(folder, name, "SKILL.md"),
  );
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
