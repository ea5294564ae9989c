import { Optional, Object as Params } from "sinclair-typebox";
import type { Finding } from "../../findings/finding.ts";
import { list, text } from "../../grammar/field.ts";
import { echo } from "../../grammar/validate.ts";
import { VentError } from "../../support/errors.ts";
import { userPath } from "../../support/paths.ts";
import { findingView } from "../../views/finding.ts";
import { promoteView, scanView } from "../../views/scan.ts";
import { type Context, defineAction } from "../action.ts";
import { promoteFinding } from "../decide/promote.ts";
import { findingsWithId, lastScan, rememberScan, scanLogs } from "../findings.ts";
import { filters, limit, since } from "../params.ts";

const paths = Optional(list("paths", { aliases: ["path"] }));
const oneFinding = Params({ finding: text("finding", { expects: 'an id that "scan" printed' }), paths });

export const scan = defineAction({
  usage: "scan [paths…] [limit]",
  about: "Find what keeps failing in your agents' logs, and what to do about it",
  section: "Look",
  role: "agent",
  worksPastLimit: true,
  params: Params({ paths, limit, since, project: filters.project }),
  async run({ paths: given = [], limit = 10, since, project }, context) {
    const request = { paths: given.map((path) => userPath(path, context)), since, project };
    const result = await scanLogs(request, limit, context);
    const [skipped] = result.skipped;
    const isOneUnreadableFile = result.files === 0 && skipped?.example === result.roots.join();
    if (isOneUnreadableFile) {
      const problem = `${result.roots[0]} is not a session log that can be read: it is ${skipped.why}.`;
      throw new VentError(
        "usage",
        `${problem} Give a session log as the agent wrote it: UTF-8, one JSON object a line.`,
      );
    }
    if (context.role === "person" && result.files > 0) await rememberScan(request, context);
    return { ...result, paths: request.paths, filters: { since, project } };
  },
  view: scanView,
});

export const scanShow = defineAction({
  usage: "scan show <finding> [paths…]",
  when: { finding: true },
  about: "One finding of the last scan in full",
  section: "Look",
  role: "agent",
  worksPastLimit: true,
  params: oneFinding,
  run: async ({ finding: id, paths }, context) => ({ finding: await findFinding(id, paths, context) }),
  view: findingView,
});

export const promote = defineAction({
  usage: "scan promote <finding> [paths…]",
  when: { scanAction: "promote" },
  about: "Turn a finding of the last scan into a group",
  section: "Decide",
  role: "person",
  params: oneFinding,
  async run({ finding: id, paths }, context) {
    const finding = await findFinding(id, paths, context);
    return { finding, ...(await promoteFinding(finding, context)) };
  },
  view: promoteView,
});

async function findFinding(id: string, paths: string[] | undefined, context: Context): Promise<Finding> {
  const request = paths ? { paths: paths.map((path) => userPath(path, context)) } : lastScan(context);
  const [finding, another] = await findingsWithId(id, context, request);
  if (finding && !another) return finding;
  const problem = finding ? "starts several findings' ids" : "is no finding's id";
  throw new VentError("not_found", `${echo(id)} ${problem}. Run "scan" and copy an id from its first column.`);
}
