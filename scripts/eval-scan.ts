// Measures `scan` on teams' logs against the findings that each team should get. See docs/scan.md.
// Usage: npm run eval:scan -- <folder of teams> <expected findings, as JSON lines>
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Finding } from "../src/findings/finding.ts";
import { CLI, mustRun } from "./support/run.ts";

const TOP = 10;

interface Expected {
  team: string;
  /** A regular expression for the title. */
  title: string;
  /** Text that the correction holds. */
  correction?: string;
  /** As `file:line`. */
  cause?: string;
  /** A title that should not be among the top findings. */
  isNoFinding?: boolean;
}

/** Empty files stand in for all but the instruction files, which are kept as `<name>.txt` beside `files.txt`. */
function layOut(description: string, checkout: string): void {
  mkdirSync(checkout);
  if (!existsSync(description)) return;
  for (const name of readFileSync(join(description, "files.txt"), "utf8").split(/\r?\n/).filter(Boolean)) {
    mkdirSync(dirname(join(checkout, name)), { recursive: true });
    writeFileSync(join(checkout, name), "");
  }
  for (const name of readdirSync(description).filter((each) => each !== "files.txt")) {
    cpSync(join(description, name), join(checkout, name.replace(/\.txt$/, "")));
  }
}

async function topFindings(team: string): Promise<Finding[]> {
  const home = mkdtempSync(join(tmpdir(), "eval-scan-"));
  try {
    const cwd = join(home, "checkout");
    layOut(join(team, "checkout"), cwd);
    const json = await mustRun(process.execPath, [CLI, "--json", "scan", resolve(team, "logs"), `${TOP}`], {
      cwd,
      env: { HOME: home },
    });
    return JSON.parse(json).findings;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function shortfall({ correction, cause }: Expected, finding: Finding | undefined): string | undefined {
  if (!finding) return "not in the top ten";
  if (correction && !finding.correction?.includes(correction))
    return `its correction is ${finding.correction ?? "missing"}`;
  const blamed = finding.cause && `${finding.cause.file}:${finding.cause.line}`;
  return cause && blamed !== cause ? `its cause is ${blamed ?? "missing"}` : undefined;
}

const [teams, list] = process.argv.slice(2);
if (!teams || !list) {
  console.error("Usage: npm run eval:scan -- <folder of teams> <expected findings, as JSON lines>");
  process.exit(2);
}
const expected: Expected[] = readFileSync(list, "utf8")
  .split("\n")
  .flatMap((line) => (line.trim() ? JSON.parse(line) : []));
let found = 0;
for (const team of new Set(expected.map((each) => each.team).filter((name) => name !== "*"))) {
  const findings = await topFindings(join(teams, team));
  const own = expected.filter((each) => [team, "*"].includes(each.team));
  const matches = ({ title }: Expected, finding: Finding): boolean => new RegExp(title, "i").test(finding.title);
  console.log(`\n${team}`);
  for (const finding of findings) {
    const label = own.find((each) => matches(each, finding));
    console.log(
      `  ${label ? (label.isNoFinding ? "WRONG" : "found") : "     "} ${String(finding.sessions).padStart(3)}  ${finding.title}`,
    );
  }
  for (const wanted of own.filter(({ isNoFinding }) => !isNoFinding)) {
    const why = shortfall(
      wanted,
      findings.find((finding) => matches(wanted, finding)),
    );
    if (why) console.log(`  MISSED     /${wanted.title}/: ${why}`);
    else found++;
  }
}
console.log(
  `\n${found} of ${expected.filter(({ isNoFinding }) => !isNoFinding).length} expected findings are in their team's top ten, whole.`,
);
