import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Optional, Object as Params } from "sinclair-typebox";
import { piFolder } from "../../agents/pi/index.ts";
import { outboxFaults } from "../../exchange/channels/backlog.ts";
import { loadConfig } from "../../exchange/channels/config.ts";
import { oneOf } from "../../grammar/field.ts";
import { explainStoreError } from "../../store/files.ts";
import type { Fault } from "../../store/folder-faults.ts";
import { errorText } from "../../support/errors.ts";
import { doctorView } from "../../views/store.ts";
import { type Context, defineAction } from "../action.ts";
import { unreadableCaps } from "../record/caps.ts";

const ORIGINAL_PACKAGE = "@tryinget/pi-agent-vent";

export const doctor = defineAction({
  usage: "doctor [mode]",
  about: "Check the store, config, outbox and each agent's setup; fix mends what it safely can",
  section: "Maintain",
  role: "person",
  worksPastLimit: true,
  omitsSkippedLines: true,
  params: Params({ mode: Optional(oneOf("mode", ["fix"], { aliases: ["fix"] })) }),
  async run({ mode }, context) {
    const [{ folderFaults }, { contentFaults }, { checkWiring }] = await Promise.all([
      import("../../store/folder-faults.ts"),
      import("../../store/content-faults.ts"),
      import("../../agents/setup/check.ts"),
    ]);
    const { paths } = context.db.store;
    try {
      const fixed = mode === "fix" ? folderFaults(paths).flatMap(({ fix }) => fix?.() ?? []) : [];
      const found = [
        ...folderFaults(paths),
        ...(await contentFaults(paths)),
        ...(await settingFaults(context)),
        ...(await outboxFaults(paths.storeDir, context.env)),
      ];
      const faults = found.map(({ fix, ...fault }) => ({ ...fault, isFixable: fix !== undefined }));
      return { fixed, faults, agents: await checkWiring(context.env) };
    } catch (error) {
      throw explainStoreError(error, paths.storeDir);
    }
  },
  view: doctorView,
  hasFailed: ({ faults, agents }) => faults.length > 0 || agents.some(({ state }) => state === "broken"),
});

async function settingFaults({ db, env }: Context): Promise<Fault[]> {
  const faults: Fault[] = unreadableCaps(env).map((name) => ({
    kind: "setting",
    problem: `${name} is not a whole number, so the default cap applies.`,
    mend: "Set it to a number, or to 0 for no cap.",
  }));
  await loadConfig(db.store.paths.storeDir, env).catch((error) => {
    faults.push({ kind: "config", problem: errorText(error), mend: "Until then, vents are stored but sent nowhere." });
  });
  const settingsPath = join(piFolder(env), "settings.json");
  if (existsSync(settingsPath) && readFileSync(settingsPath, "utf8").includes(ORIGINAL_PACKAGE)) {
    const problem = `Pi also loads ${ORIGINAL_PACKAGE}, and two extensions cannot share the tool's name.`;
    faults.push({ kind: "install", problem, mend: `Run: pi remove npm:${ORIGINAL_PACKAGE}` });
  }
  return faults;
}
