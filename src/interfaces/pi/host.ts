// What the extension learns from Pi: its mode, its theme, the caller, and whether the project is trusted.
import { basename } from "node:path";
import type * as Agent from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";
import type { Caller } from "../../actions/action.ts";
import type { Display } from "../../views/style.ts";

/** Pi's own modules, handed over by the entry so that the bundle never loads a second copy of Pi. */
export interface Host {
  agent: typeof Agent;
  tui: typeof Tui;
  cliPath: string;
}

/** A command's output is a session entry of this type, drawn with this margin. */
export const ENTRY_TYPE = "agent-vent-command";
export const MARGIN = 1;

export type AfterCall = (ctx: Agent.ExtensionContext) => void;

export type Mode = "tui" | "rpc" | "json" | "print";

/** Pi 0.74 has no `ctx.mode`, so the mode is then read from its command line. */
export function modeOf(ctx: Agent.ExtensionContext): Mode {
  const flag = /--mode[= ](rpc|json)/.exec(process.argv.join(" "))?.[1] as Mode | undefined;
  return ctx.mode ?? flag ?? (ctx.hasUI ? "tui" : "print");
}

export function personIn(ctx: Agent.ExtensionContext, { cliPath }: Host): Caller {
  return { via: "slash", role: "person", cliPath, ...sessionOf(ctx) };
}

export function agentIn(ctx: Agent.ExtensionContext): Caller {
  const model = ctx.model && `${ctx.model.provider}/${ctx.model.id}`;
  const confirm = ctx.hasUI ? (question: string) => ctx.ui.confirm("The agent wants to archive", question) : undefined;
  return { via: "tool", role: "agent", agent: "pi", model, confirm, ...sessionOf(ctx) };
}

export function themedDisplay(theme: Agent.Theme, width: number): Display {
  return {
    width,
    isScreen: true,
    paint: (tone, text) => (tone === "bold" ? theme.bold(text) : theme.fg(tone === "dim" ? "muted" : tone, text)),
  };
}

/** Pi reports a project as trusted, without asking, if it has no files that Pi guards. Then only saved trust counts. */
export function isReallyTrusted(ctx: Agent.ExtensionContext, { agent }: Host): boolean {
  if (!ctx.isProjectTrusted?.()) return false;
  return (
    agent.hasTrustRequiringProjectResources(ctx.cwd) ||
    new agent.ProjectTrustStore(agent.getAgentDir()).get(ctx.cwd) === true
  );
}

function sessionOf({
  cwd,
  sessionManager,
}: Agent.ExtensionContext): Pick<Caller, "cwd" | "env" | "session" | "sessionFile"> {
  const file = sessionManager.getSessionFile();
  return { cwd, env: process.env, session: sessionManager.getSessionId(), sessionFile: file && basename(file) };
}
