// The inbox as an overlay in Pi.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import type { ActionResult } from "../../actions/execute.ts";
import { Inbox } from "../../inbox/inbox.ts";
import type { ListingFilters } from "../../inbox/listing.ts";
import { InboxState } from "../../inbox/state.ts";
import type { Terminal } from "../../inbox/terminal.ts";
import type { Database } from "../../ledger/database.ts";
import { type Host, themedDisplay } from "./host.ts";

/** Resolves when the person leaves, to the draft that they asked for. A fix prompt goes into Pi's editor instead. */
export async function openInbox(
  ctx: ExtensionCommandContext,
  host: Host,
  person: Caller,
  db: Database,
  filters: ListingFilters,
): Promise<ActionResult | undefined> {
  const state = await InboxState.open(person, db, filters);
  const draft = await ctx.ui
    .custom<ActionResult | undefined>(
      (tui, theme, _, done) => {
        const terminal: Terminal = {
          kit: host.tui,
          palette: {
            paint: themedDisplay(theme, 0).paint,
            border: (text) => theme.fg("borderMuted", text),
            selected: (text) => theme.bg("selectedBg", text),
          },
          rows: () => tui.terminal.rows,
          // Having just drawn a frame, Pi would hold back a requested one for 16 ms. Pi 0.74 has no `renderNow`.
          redraw: () => (tui.renderNow ? tui.renderNow() : tui.requestRender()),
        };
        return new Inbox(state, terminal, done);
      },
      { overlay: true, overlayOptions: { width: "100%", anchor: "top-left" } },
    )
    .finally(() => state.close());
  const isFixPrompt = draft && "draftTarget" in draft.details && draft.details.draftTarget === "fix_prompt";
  if (!isFixPrompt) return draft;
  ctx.ui.setEditorText(draft.text());
  return undefined;
}
