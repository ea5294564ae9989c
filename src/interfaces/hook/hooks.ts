// Briefings, hints and nudges for agents that have hooks. One session's hooks run partly in the MCP server and partly in
// processes of their own, so what they remember is kept in the store's cache.
import { basename } from "node:path";
import pLimit from "p-limit";
import type { Caller } from "../../actions/action.ts";
import { instructionsOf } from "../../advice/briefing.ts";
import { RecentFailures } from "../../advice/recent-failures.ts";
import { Adviser, type SessionMemory } from "../../advice/session.ts";
import { Workarounds } from "../../advice/workarounds.ts";
import type { Agent } from "../../agents/agent.ts";
import type { HookEvent, HookPayload, HookResult } from "../../agents/hook-format.ts";
import { commandOf, subjectOf } from "../../findings/command.ts";
import { edges } from "../../findings/output.ts";
import { clean } from "../../membrane/text.ts";
import { ID_LIMIT, optionalPath, optionalText } from "../../model/vent-record.ts";
import { Journal } from "../../store/journal.ts";
import { storeDirOf } from "../../store/store.ts";
import { countOf } from "../../support/collections.ts";
import { workingFolder } from "../../support/paths.ts";

const MAX_SUBJECT = 200;

/** `to` is a sub-agent, which has a context of its own. */
type SessionEntry =
  | { kind: "failure"; signature: string; id?: string; tool: string; input: object }
  | { kind: "told"; to?: string; text: string }
  | { kind: "forgot"; to?: string };

type CallStamps = Pick<Caller, "session" | "sessionFile" | "model"> & { cwd?: string };

export class Hooks {
  readonly adviser: Adviser;
  private readonly env: NodeJS.ProcessEnv;
  private readonly storeDir: string;
  private readonly queue = pLimit(1);

  constructor(env: NodeJS.ProcessEnv) {
    this.env = env;
    this.storeDir = storeDirOf(env);
    this.adviser = new Adviser(new Workarounds(this.storeDir), env);
  }

  /** The JSON that makes the agent add our text to its model's context, if there is any. */
  answer(agent: Agent, payload: HookPayload, event: HookEvent): Promise<string | undefined> {
    // One at a time, or else calls that fail in parallel would each be given the same hint.
    return this.queue(() => this.answerInTurn(agent, payload, event));
  }

  private async answerInTurn(agent: Agent, payload: HookPayload, event: HookEvent): Promise<string | undefined> {
    if (event.kind === "vent") {
      await this.callJournal(agent, event.callKey).append([stampsOf(payload)]);
      return undefined;
    }
    const cwd = payload.cwd || workingFolder(this.env);
    const memory = new StoredMemory(this.sessionJournal(agent, payload.session_id), payload.agent_id || undefined);
    if (event.kind === "compaction" || (event.kind === "start" && event.isNewContext)) memory.forget();
    if (event.kind === "start") {
      const instructions = (): string => instructionsOf(agent, cwd);
      const inContext = (): string[] => memory.inContext();
      memory.tell(await this.adviser.briefing({ agent: agent.name, cwd, instructions, inContext }));
    }
    if (event.kind === "results") {
      for (const result of event.results.filter(({ id }) => !memory.hasSeen(id))) {
        const text = await this.adviser.afterCall({ ...result, cwd }, memory, true);
        if (event.reachesModel !== false) memory.tell(text);
      }
    }
    const additionalContext = (await memory.save()).join("\n");
    const hookSpecificOutput = { hookEventName: payload.hook_event_name, additionalContext };
    return additionalContext ? JSON.stringify({ hookSpecificOutput }) : undefined;
  }

  /** What the hook before a call of our tool said of its session. */
  stampsOfCall(agent: Agent, callKey: string): CallStamps | undefined {
    return this.callJournal(agent, callKey).read().at(-1);
  }

  /** The signatures of a session's recent failures that a vent is about. */
  signaturesFor(agent: Agent, session: string | undefined, text: string, tool?: string): string[] {
    const recent = new RecentFailures();
    for (const entry of this.sessionJournal(agent, session).read()) {
      if (entry.kind === "failure") recent.note(entry.signature, { ...entry, output: "" });
    }
    return recent.about(text, tool);
  }

  private sessionJournal({ name }: Agent, session: string | undefined): Journal<SessionEntry> {
    return new Journal(this.storeDir, `${name} session ${session}`);
  }

  private callJournal({ name }: Agent, callKey: string): Journal<CallStamps> {
    return new Journal(this.storeDir, `${name} call ${callKey}`);
  }
}

function stampsOf({ session_id, transcript_path, model, cwd }: HookPayload): CallStamps {
  return {
    session: optionalText(session_id, ID_LIMIT),
    sessionFile: optionalText(basename(transcript_path ?? ""), ID_LIMIT),
    model: optionalText(model, ID_LIMIT),
    cwd: optionalPath(cwd),
  };
}

class StoredMemory implements SessionMemory {
  private readonly journal: Journal<SessionEntry>;
  private readonly subAgent: string | undefined;
  private readonly entries: SessionEntry[];
  private readonly savedCount: number;

  constructor(journal: Journal<SessionEntry>, subAgent: string | undefined) {
    this.journal = journal;
    this.subAgent = optionalText(subAgent, ID_LIMIT);
    this.entries = journal.read();
    this.savedCount = this.entries.length;
  }

  /** Two hooks may report one call. */
  hasSeen(id: string | undefined): boolean {
    return id !== undefined && this.entries.some((entry) => entry.kind === "failure" && entry.id === id);
  }

  noteFailure(signature: string, call: HookResult): number {
    const subject = clean(edges(subjectOf(call)), MAX_SUBJECT);
    const input = commandOf(call) === undefined ? { path: subject } : { command: subject };
    const id = call.id?.slice(0, ID_LIMIT);
    this.entries.push({ kind: "failure", signature, id, tool: clean(call.tool, ID_LIMIT), input });
    return countOf(this.entries, (entry) => entry.kind === "failure" && entry.signature === signature);
  }

  inContext(): string[] {
    const own = this.entries.filter((entry) => entry.kind !== "failure" && entry.to === this.subAgent);
    return textsOf(own.slice(own.findLastIndex(({ kind }) => kind === "forgot") + 1));
  }

  everTold(): string[] {
    return textsOf(this.entries);
  }

  tell(text: string | undefined): void {
    if (text) this.entries.push({ kind: "told", to: this.subAgent, text });
  }

  forget(): void {
    if (this.inContext().length > 0) this.entries.push({ kind: "forgot", to: this.subAgent });
  }

  /** Returns the texts that were told since it was read. */
  async save(): Promise<string[]> {
    const added = this.entries.slice(this.savedCount);
    if (added.length > 0) await this.journal.append(added);
    return textsOf(added);
  }
}

function textsOf(entries: readonly SessionEntry[]): string[] {
  return entries.flatMap((entry) => (entry.kind === "told" ? entry.text : []));
}
