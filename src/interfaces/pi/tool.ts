// The `agent_vent` tool in Pi: how a call is read, run and drawn.
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import { execute, reportError } from "../../actions/execute.ts";
import { requestFromTool } from "../../actions/requests.ts";
import { toolInputOf } from "../../grammar/tool-input.ts";
import type { Database } from "../../ledger/database.ts";
import { visible } from "../../membrane/text.ts";
import { fieldsOf, optionalText } from "../../model/vent-record.ts";
import { TOOL_NAME } from "../../model/vocabulary.ts";
import { type AfterCall, agentIn, type Host } from "./host.ts";

export const AGENT = { via: "tool", role: "agent", env: process.env } as const;

export type ToolHandlers = Required<
  Pick<ToolDefinition, "prepareArguments" | "execute" | "renderCall" | "renderResult">
>;

interface ToolSession {
  signaturesFor: Caller["signaturesFor"];
  afterCall: AfterCall;
}

export function toolHandlers(host: Host, db: Database, session: ToolSession): ToolHandlers {
  return {
    // Pi's own validation comes next. It knows no aliases and gives poor errors, so the call is read here first.
    prepareArguments(input) {
      try {
        return toolInputOf(requestFromTool(input, AGENT));
      } catch (error) {
        throw new Error(reportError(error).message);
      }
    },
    async execute(_id, input, signal, onUpdate, ctx) {
      const progress = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: {} });
      try {
        const caller = {
          ...agentIn(ctx),
          cliPath: host.cliPath,
          signal,
          progress,
          signaturesFor: session.signaturesFor,
        };
        const outcome = await execute(requestFromTool(input, AGENT), caller, db);
        session.afterCall(ctx);
        return { content: [{ type: "text", text: outcome.text() }], details: outcome.details };
      } catch (error) {
        throw new Error(reportError(error).message);
      }
    },
    ...toolRenderers(host),
  };
}

const GIST_LIMIT = 160;
/** A call is drawn again for each streamed token, so a huge argument is not even looked at. */
const LONGEST_DRAWN = 10_000;
const COLLAPSED_LINES = 2;

function toolRenderers({ tui }: Host): Required<Pick<ToolDefinition, "renderCall" | "renderResult">> {
  return {
    renderCall(input, theme) {
      const { action, args, summary, thought, message, failed, recurrenceKey } = fieldsOf(input);
      const gist = [action, args ?? summary ?? thought ?? message ?? failed ?? recurrenceKey]
        .map((part) => (String(part).length > LONGEST_DRAWN ? "…" : optionalText(part, GIST_LIMIT)))
        .filter(Boolean);
      return new tui.Text(`${theme.fg("toolTitle", theme.bold(TOOL_NAME))} ${theme.fg("muted", gist.join(" "))}`, 0, 0);
    },
    renderResult({ content }, { expanded }, theme) {
      const lines = visible(content.map((block) => (block.type === "text" ? block.text : "")).join("\n")).split("\n");
      const hidden = expanded ? 0 : lines.splice(COLLAPSED_LINES).length;
      const shown = lines.map((line) => theme.fg("toolOutput", line));
      return new tui.Text([...shown, ...(hidden > 0 ? [theme.fg("dim", `… ${hidden} more`)] : [])].join("\n"), 0, 0);
    },
  };
}
