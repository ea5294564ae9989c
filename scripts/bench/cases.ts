// The words with which each action is timed.
import { join } from "node:path";
import { setReview } from "../../src/actions/decide/state.ts";
import { approveWorkaround } from "../../src/actions/decide/workaround.ts";
import { scan } from "../../src/actions/look/scan.ts";
import { archive, retentionPreview } from "../../src/actions/maintain/retention.ts";
import type { Person } from "../support/person.ts";
import { ROOT } from "../support/run.ts";
import type { Corpus } from "./corpus.ts";
import type { Session } from "./interfaces.ts";

export interface Stage {
  corpus: Corpus;
  /** Prepares the store from another process, outside the timing. */
  person: Person;
  session: Session;
  /** A group that no earlier turn has used. */
  key(): string;
  /** Another store of the same size. */
  otherStore: string;
}

type Arguments = (stage: Stage) => string[] | Promise<string[]>;

const LOGS = join(ROOT, "test/fixtures/pi-sessions");

/** These need a git remote, and `npm run bench:sync` times them. */
export const TIMED_ELSEWHERE = ["sync", "sync add", "sync remove"];

/** These need a vent of the session's own, so their first call is not the first of its process. */
export const NEEDS_OWN_VENT = ["amend", "retract"];

async function ownVent({ session, corpus }: Stage): Promise<string> {
  return (await session.call(["record", corpus.sentence()])).text.split(" ")[1] as string;
}

async function reviewed({ person, key }: Stage): Promise<string> {
  return (await person.call(setReview, { reviewState: "dismissed", recurrenceKey: key() })).reviewEvent.recurrenceKey;
}

async function findingInLogs({ person }: Stage): Promise<string[]> {
  return [(await person.call(scan, { paths: [LOGS] })).findings[0]?.id as string, LOGS];
}

async function archivable(stage: Stage): Promise<[key: string, token: string]> {
  const { retention } = await stage.person.call(retentionPreview, { recurrenceKey: await reviewed(stage) });
  return [retention.recurrenceKey, retention.confirmationToken];
}

/** By the action's words. One that is not here takes no arguments. */
export const ARGUMENTS: Record<string, Arguments> = {
  record: ({ corpus }) => [corpus.sentence(), `evidence=${corpus.sentence()}`, "tool=bash"],
  preview: ({ corpus }) => [corpus.sentence()],
  search: ({ corpus }) => [corpus.sentence().split(" ").slice(2, 6).join(" ")],
  amend: async (stage) => [await ownVent(stage), "minutes=5"],
  retract: async (stage) => [await ownVent(stage)],
  show: ({ key }) => [key()],
  ack: ({ key }) => [key()],
  dismiss: ({ key }) => [key()],
  resolve: ({ key }) => [key()],
  title: ({ key, corpus }) => [key(), corpus.sentence().slice(0, 60)],
  "review show": ({ key }) => [key()],
  "review similar": ({ key }) => [key()],
  "review set": ({ key }) => ["acknowledged", key()],
  "review undo": async (stage) => [await reviewed(stage)],
  "workaround approve": ({ key }) => [key(), "Try it twice"],
  "workaround withdraw": async ({ person, key }) => [
    (await person.call(approveWorkaround, { recurrenceKey: key(), text: "Try it twice" })).approval.recurrenceKey,
  ],
  "curate merge": ({ key }) => [key(), key()],
  "curate rename": ({ key }) => [key(), `renamed-${key()}`],
  "curate apart": ({ key }) => [key(), key()],
  erase: ({ key }) => [key(), "apply"],
  "curate remove": ({ key }) => [key()],
  scan: () => [LOGS],
  "scan show": findingInLogs,
  "scan promote": findingInLogs,
  draft: ({ key }) => ["github_issue", key()],
  export: () => ["html"],
  "retention preview": ({ key }) => [key()],
  "retention archive": archivable,
  async "retention restore"(stage) {
    const [recurrenceKey, confirmationToken] = await archivable(stage);
    const { retention } = await stage.person.call(archive, { recurrenceKey, confirmationToken });
    return [retention.backupPath, retention.restoreConfirmationToken];
  },
  import: ({ otherStore }) => [otherStore],
  "channels test": () => ["feedback"],
  setup: () => ["cursor"],
  completion: () => ["bash"],
};
