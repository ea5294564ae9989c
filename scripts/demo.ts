// The whole loop in real Pi, with a scripted model and a temporary store.
import { displayOf } from "../src/views/style.ts";
import { Sandbox } from "./support/sandbox.ts";
import { bash, type ToolCall, vent } from "./support/scripted-model.ts";

const { paint } = displayOf(process.stdout.isTTY ? process.stdout.columns : undefined, process.env);
const sandbox = await Sandbox.start();
// Only the shell's own commands are found, whatever this machine has installed.
sandbox.env.PATH = sandbox.home;

function step(title: string): void {
  console.log(`\n${paint("bold", title)}`);
}

async function agent(...turns: ToolCall[]): Promise<void> {
  const results = await sandbox.session(turns);
  turns.forEach(({ name, input }, index) => {
    const { command, summary } = input as Record<string, string>;
    console.log(`  ${paint("accent", name)} ${command ?? summary}`);
    for (const line of results[index]?.text.split("\n").filter(Boolean) ?? []) {
      console.log(`    ${paint(line.includes("agent_vent]") ? "warning" : "dim", line)}`);
    }
  });
}

async function person(words: string): Promise<void> {
  const { code, stdout, stderr } = await sandbox.slash(words);
  if (code !== 0) throw new Error(stderr);
  console.log(`  ${paint("accent", "/agent_vent")} ${words}\n${stdout.trimEnd().replace(/^(?=.)/gm, "    ")}`);
}

try {
  step("1. An agent hits the same wall three times, is nudged, and vents.");
  await agent(
    bash("pnpm install"),
    bash("pnpm test"),
    bash("pnpm run build"),
    vent({
      summary: "pnpm is not installed in the sandbox",
      category: "tool_failure",
      minutesLost: 12,
      workaround: "Use npx pnpm",
    }),
  );

  step("2. Another session says it in other words, and it is recognised.");
  await agent(
    vent({
      summary: "Cannot run the scripts: the sandbox has no pnpm installed",
      category: "friction",
      minutesLost: 8,
    }),
    vent({ summary: "The setup guide names a make target that is gone", category: "documentation", severity: "low" }),
  );

  step("3. You review, and approve a way round.");
  await person("review");
  await person("workaround approve pnpm Run it as `corepack pnpm`, which ships with Node.");

  step("4. In a new session the first such failure carries your words. Another missing command does not.");
  await agent(bash("pnpm install"), bash("jq . package.json"));
} finally {
  sandbox.close();
}
