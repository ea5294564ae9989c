import { Optional, Object as Params } from "sinclair-typebox";
import type { ScanReport } from "../../findings/scan.ts";
import type { Finding } from "../../findings/tally.ts";
import { list, text } from "../../grammar/field.ts";
import { echo } from "../../grammar/validate.ts";
import { sinceTime } from "../../ledger/filters.ts";
import { projectOf } from "../../ledger/projects.ts";
import { deriveKey } from "../../model/keys.ts";
import { isSpecific } from "../../model/signatures.ts";
import { type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { lastScanPaths, rememberScanPaths } from "../../store/last-scan.ts";
import { unique } from "../../support/collections.ts";
import { VentError } from "../../support/errors.ts";
import { sha256 } from "../../support/hash.ts";
import { userPath } from "../../support/paths.ts";
import { promoteView, scanProgress, scanView } from "../../views/scan.ts";
import { type Context, defineAction } from "../action.ts";
import { limit, since } from "../params.ts";

const paths = Optional(list("paths", { aliases: ["path"] }));

export const scan = defineAction({
  usage: "scan [paths…] [limit]",
  about: "Find recurring failures in Pi, Claude Code and Codex logs",
  section: "Look",
  role: "agent",
  worksPastLimit: true,
  params: Params({ paths, limit, since }),
  async run({ paths: given = [], limit = 10, since }, context) {
    const paths = given.map((path) => userPath(path, context));
    const { findings, ...report } = await readLogs(paths, since, context);
    if (context.role === "person") await rememberScanPaths(context.db.store.paths.storeDir, paths);
    return { ...report, paths, findingCount: findings.length, findings: findings.slice(0, limit) };
  },
  view: scanView,
});

export const promote = defineAction({
  usage: "scan promote <finding> [paths…]",
  about: "Turn a finding of the last scan into a group",
  section: "Decide",
  role: "person",
  params: Params({ finding: text("finding", { expects: 'an id that "scan" printed' }), paths }),
  async run({ finding: id, paths: given }, context) {
    const { store } = context.db;
    const paths = given?.map((path) => userPath(path, context)) ?? (await lastScanPaths(store.paths.storeDir));
    const matches = (await readLogs(paths, undefined, context)).findings.filter((each) => each.id.startsWith(id));
    const [finding] = matches;
    if (!finding || matches.length > 1) {
      const problem = finding ? "starts several findings' ids" : "is no finding's id";
      throw new VentError("not_found", `${echo(id)} ${problem}. Run "scan" and copy an id from its first column.`);
    }
    return context.db.write(async (ledger, writer) => {
      const { signature } = finding;
      const known =
        isSpecific(signature) && ledger.vents.find((vent) => vent.group && vent.signatures?.includes(signature));
      const key = known ? known.key : deriveKey("tool_failure", signature);
      const archived = store.archivedIds();
      const records = ventsFor(finding, key, context).filter(({ id }) => !ledger.ventById(id) && !archived.has(id));
      await writer.append(store.logs.vents, records);
      return { finding, recurrenceKey: ledger.curation.resolve(key), records };
    });
  },
  view: promoteView,
});

async function readLogs(paths: string[], since: string | undefined, context: Context): Promise<ScanReport> {
  const { scanLogs } = await import("../../findings/scan.ts");
  const { env, signal, progress } = context;
  try {
    const onProgress = progress && ((done: Parameters<typeof scanProgress>[0]) => progress(scanProgress(done)));
    return await scanLogs({ paths, env, signal, since: since ? sinceTime(since) : undefined, onProgress });
  } catch (error) {
    throw signal?.aborted ? new VentError("refused", "The scan was cancelled.") : error;
  }
}

/** One vent for each project that hit it, since an approval reaches only the projects of its group. */
function ventsFor(finding: Finding, recurrenceKey: string, { cwd, source }: Context): VentRecord[] {
  const { signature, example, count, sessions } = finding;
  const projects = unique((finding.cwds.length > 0 ? finding.cwds : [cwd]).map(projectOf));
  return projects.map((project, index) =>
    ventRecord({
      id: sha256(`scan\n${signature}\n${project}`).slice(0, 32),
      createdAt: finding.lastSeen || new Date().toISOString(),
      category: "tool_failure",
      recurrenceKey,
      summary: signature,
      tool: finding.tool,
      reproduction: example.call,
      actual: example.output,
      workaround: finding.workedNext && `What worked next: ${finding.workedNext}`,
      minutesLost: index === 0 ? Math.round(finding.seconds / 60) : undefined,
      sightings: index === 0 ? { times: count - projects.length + 1, sessions } : { times: 1, sessions: 1 },
      tags: ["scan"],
      signatures: [signature],
      context: { cwd: project, project, source },
    }),
  );
}
