// A decision names its groups by key, by short id, or by the id of a finding. A finding is first made into a group.
import type { Finding } from "../../findings/finding.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { completeKey, findKey } from "../../ledger/lookup.ts";
import { archivedFixKeys } from "../../ledger/past-fixes.ts";
import { deriveKey } from "../../model/keys.ts";
import { fieldsOf, type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { SOURCES } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { checkoutOf } from "../../support/git.ts";
import { sha256 } from "../../support/hash.ts";
import { isAbsoluteAnywhere } from "../../support/paths.ts";
import type { Context } from "../action.ts";
import { findingWithId } from "../findings.ts";

type ProjectTally = Finding["projects"][number];

/** The ids, with each finding's replaced by its group's key. No group is made unless every id names something. */
export async function withFindingsPromoted(ids: readonly string[], context: Context): Promise<string[]> {
  const { db } = context;
  const unknown = await db.read((ledger) =>
    ids.filter((id) => !(completeKey(ledger, id) ?? completeKey(ledger, id, archivedFixKeys(ledger)))),
  );
  for (const id of unknown) {
    // `findKey` throws the error that explains an unknown id.
    if (!(await findingWithId(id, context))) await db.read((ledger) => findKey(ledger, id));
  }
  const keys: string[] = [];
  for (const id of ids) keys.push(unknown.includes(id) ? await groupIdFor(id, context) : id);
  return keys;
}

/** For a finding's id, the key of its group, which only a person may make. Any other id stays as it is. */
export async function groupIdFor(id: string, context: Context): Promise<string> {
  const finding = await findingWithId(id, context);
  if (!finding) return id;
  if (context.role === "person") return (await promoteFinding(finding, context)).recurrenceKey;
  if (finding.recurrenceKey !== undefined) return finding.recurrenceKey;
  const mend = "Ask the user to decide on it.";
  throw new VentError("refused", `${id} is a finding, and only a person can make it a group. ${mend}`);
}

/** Records one vent for each project that hit it, since a decision reaches only the projects of its group. */
export function promoteFinding(
  finding: Finding,
  context: Context,
): Promise<{ recurrenceKey: string; records: VentRecord[] }> {
  const { db } = context;
  return db.write(async (ledger, writer) => {
    const recurrenceKey = finding.recurrenceKey ?? deriveKey("tool_failure", finding.signature);
    const counted = projectsCounted(ledger, recurrenceKey, finding.signature);
    const archived = db.store.archivedIds();
    // The same logs give the same id on every machine. If that vent was archived or retracted, the next hash is taken.
    const idFor = (seed: string): string => {
      const id = sha256(seed).slice(0, 32);
      return archived.has(id) || ledger.ventById(id)?.isRetracted ? idFor(id) : id;
    };
    const records = finding.projects
      .filter(({ project }) => !counted.has(project))
      .map((tally) => ventOf({ ...finding, recurrenceKey }, tally, idFor, context))
      .filter(({ id }) => !ledger.ventById(id));
    await writer.append(db.store.logs.vents, records);
    return { recurrenceKey: ledger.curation.resolve(recurrenceKey), records };
  });
}

/** The projects for which the group already holds our counts of this signature. Teammates' synced counts are separate. */
function projectsCounted(ledger: Ledger, key: string, signature: string): Set<string> {
  const own = ledger
    .groupOf(key)
    ?.vents.filter(({ fields }) => fields.sightings && fieldsOf(fields.context).source !== SOURCES.sync)
    .filter(({ signatures }) => signatures?.includes(signature));
  return new Set(own?.map(({ project }) => project));
}

function ventOf(
  { signature, title, rule, recurrenceKey }: Finding,
  tally: ProjectTally,
  idFor: (seed: string) => string,
  { cwd, source }: Context,
): VentRecord {
  const { example, workedNext, firstSeen } = tally;
  const { repo, project } = placeOf(tally, cwd);
  return ventRecord({
    id: idFor(`scan\n${signature}\n${repo ?? project}\n${firstSeen}`),
    createdAt: tally.lastSeen || new Date().toISOString(),
    category: "tool_failure",
    recurrenceKey,
    summary: title,
    tool: tally.tool,
    reproduction: example.call,
    actual: example.output,
    workaround: rule ?? (workedNext && `What worked next: ${workedNext}`),
    minutesLost: Math.round(tally.seconds / 60),
    sightings: { times: tally.count, sessions: tally.sessions, firstSeen },
    tags: ["scan"],
    signatures: [signature],
    context: { cwd: project, project, repo, source },
  });
}

/** A finding knows a project by its remote or by its folder. Logs that name neither are taken to be of this one. */
function placeOf({ project, root }: ProjectTally, cwd: string): { repo?: string; project: string } {
  if (project === "") return checkoutOf(cwd);
  return isAbsoluteAnywhere(project) ? { project } : { repo: project, project: root };
}
