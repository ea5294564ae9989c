import { promises as fs } from "node:fs";
import { join } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { loadConfig } from "../delivery/config.ts";
import { oneOf } from "../grammar/field.ts";
import type { Fault } from "../store/checkup/fault.ts";
import { explained } from "../store/files.ts";
import { homeOf } from "../store/paths.ts";
import { errorText } from "../support/errors.ts";
import { doctorView } from "../views/upkeep.ts";
import { type Context, defineAction } from "./action.ts";
import { unreadableCaps } from "./shared/caps.ts";

const ORIGINAL_PACKAGE = "@tryinget/pi-agent-vent";

export const doctor = defineAction({
  usage: "doctor [mode]",
  about: "Check the store, config and install; fix mends what it safely can",
  section: "Maintain",
  role: "person",
  worksPastLimit: true,
  isVerbatim: true,
  params: Params({ mode: Optional(oneOf("mode", ["fix"], { aliases: ["fix"] })) }),
  async run({ mode }, context) {
    const { folderFaults } = await import("../store/checkup/folder.ts");
    const { contentFaults } = await import("../store/checkup/contents.ts");
    const { paths } = context.keeper.store;
    try {
      const fixed = mode === "fix" ? folderFaults(paths).flatMap(({ fix }) => fix?.() ?? []) : [];
      const found = [...folderFaults(paths), ...(await contentFaults(paths)), ...(await settingFaults(context))];
      return { fixed, faults: found.map(({ fix, ...fault }) => ({ ...fault, isFixable: fix !== undefined })) };
    } catch (error) {
      throw explained(error, paths.storeDir);
    }
  },
  view: doctorView,
  hasFailed: ({ faults }) => faults.length > 0,
});

async function settingFaults({ keeper, env }: Context): Promise<Fault[]> {
  const faults: Fault[] = unreadableCaps(env).map((name) => ({
    kind: "setting",
    problem: `${name} is not a whole number, so the default cap applies.`,
    mend: "Set it to a number, or to 0 for no cap.",
  }));
  await loadConfig(keeper.store.paths.storeDir, env).catch((error) => {
    faults.push({ kind: "config", problem: errorText(error), mend: "Until then, vents are stored but sent nowhere." });
  });
  const settingsPath = join(env.PI_CODING_AGENT_DIR || join(homeOf(env), ".pi", "agent"), "settings.json");
  if ((await fs.readFile(settingsPath, "utf8").catch(() => "")).includes(ORIGINAL_PACKAGE)) {
    const problem = `Pi also loads ${ORIGINAL_PACKAGE}, and two extensions cannot share the tool's name.`;
    faults.push({ kind: "install", problem, mend: `Run: pi remove npm:${ORIGINAL_PACKAGE}` });
  }
  return faults;
}
