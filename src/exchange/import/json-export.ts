// Reads what `export json` wrote, as the lines of a store.
import type { Ledger } from "../../ledger/ledger.ts";
import { titleFrom } from "../../ledger/titles.ts";
import { readEvent } from "../../model/events.ts";
import { type Fields, fieldsOf, type StoredVent, type VentRecord, ventRecord } from "../../model/vent-record.ts";
import { CLASSIFICATION } from "../../model/vocabulary.ts";
import { VentError } from "../../support/errors.ts";
import { mapYielding } from "../../support/event-loop.ts";
import { sha256 } from "../../support/hash.ts";
import { expandHome } from "../../support/paths.ts";
import type { StoreLines } from "./from-store.ts";
import type { ProjectFinder } from "./project-finder.ts";

/** An export says what it is within this many characters. */
const HEAD_LENGTH = 200;

/** Undefined if the text is no export. */
export async function readExport(
  text: string,
  projects: ProjectFinder,
  ledger: Ledger,
  env: NodeJS.ProcessEnv,
): Promise<StoreLines | undefined> {
  const document = parsed(text);
  const { reviewQueue, counts, generatedAt } = fieldsOf(document.lifecycle ?? document);
  const { items } = fieldsOf(reviewQueue);
  if (!Array.isArray(items)) return undefined;
  const groups = items.map(fieldsOf);
  const listed = Array.isArray(document.vents)
    ? document.vents.map((vent) => withHome(fieldsOf(vent), env))
    : groups.map((group) => ventFor(group, projects));
  const sound = listed.filter((vent) => typeof vent.id === "string" && typeof vent.summary === "string");
  const vents: VentRecord[] = await mapYielding(sound as StoredVent[], (vent) => ventRecord(vent));
  const derivedTitles = new Set(vents.map(({ recurrenceKey, summary }) => `${recurrenceKey} ${titleFrom(summary)}`));
  for (const group of groups) if (derivedTitles.has(`${group.recurrenceKey} ${group.title}`)) group.title = undefined;
  return {
    format: "export",
    vents,
    decisions: groups.flatMap((group) => decisionsOn(group, generatedAt, ledger)),
    curation: [],
    amendments: [],
    leftOut: { onlyCounted: Math.max(0, Number(fieldsOf(counts).vents) - vents.length) || 0 },
    unreadableCount: listed.length - sound.length,
    unreadable: [],
  };
}

function parsed(text: string): Fields {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    if (!text.slice(0, HEAD_LENGTH).includes(`"classification": "${CLASSIFICATION}"`)) return {};
    throw new VentError("usage", "The file is an export, but is cut short or no longer valid JSON. Export it again.");
  }
}

/** An export writes the home folder as `~`. */
function withHome(vent: Fields, env: NodeJS.ProcessEnv): Fields {
  const context = fieldsOf(vent.context);
  const [cwd, project] = [context.cwd, context.project].map(
    (path) => typeof path === "string" && expandHome(path, env),
  );
  return { ...vent, context: { ...context, cwd, project } };
}

/** An export that lists only groups gives one vent for each, which stands for the group's counts. */
function ventFor(group: Fields, projects: ProjectFinder): Fields {
  const first = (list: unknown): unknown => [list].flat()[0];
  const project = first(group.projects);
  const times = Number(group.timesHit ?? group.count);
  return {
    id: first(group.sampleIds),
    createdAt: group.lastSeen,
    recurrenceKey: group.recurrenceKey,
    summary: group.latestSummary,
    category: first(group.categories),
    severity: group.maxSeverity,
    tool: first(group.tools),
    packageName: first(group.packages),
    tags: group.tags,
    minutesLost: group.minutesLost || undefined,
    sightings: times > 1 && { times, sessions: group.sessions, firstSeen: group.firstSeen },
    context: typeof project === "string" && projects.named(project),
  };
}

/** A group that is here already keeps its title. */
function decisionsOn(group: Fields, exportedAt: unknown, ledger: Ledger): StoreLines["decisions"] {
  const { recurrenceKey, reviewEventId, reviewedAt, reviewState: state, approvedWorkaround: text, title } = group;
  const here = ledger.groupOf(String(recurrenceKey));
  const isApprovedHere = here && ledger.decisions.approvalsIn(here.key).some((approval) => approval.text === text);
  const about = (what: unknown, createdAt = exportedAt): Fields => ({
    id: sha256(`${recurrenceKey}\n${what}`).slice(0, 32),
    createdAt,
    recurrenceKey,
  });
  const review = { ...about(reviewedAt, reviewedAt), state, note: group.reviewNote, ref: group.reviewRef };
  const events = [
    reviewedAt ? readEvent("review_state", reviewEventId ? { ...review, id: reviewEventId } : review) : undefined,
    isApprovedHere ? undefined : readEvent("workaround_approval", { ...about(text), action: "approve", text }),
    here ? undefined : readEvent("group_title", { ...about(title), title }),
  ];
  return events.filter((event) => event !== undefined);
}
