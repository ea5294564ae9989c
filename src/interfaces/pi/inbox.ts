import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import { type ActionResult, call } from "../../actions/execute.ts";
import { Dialogs } from "../../inbox/dialogs.ts";
import { Inbox } from "../../inbox/inbox.ts";
import { Listing, type ListingFilters, type Run } from "../../inbox/listing.ts";
import { Screen } from "../../inbox/screen.ts";
import type { Palette, Terminal } from "../../inbox/terminal.ts";
import type { Database } from "../../ledger/database.ts";
import { type Host, themedDisplay } from "./host.ts";

/** Resolves when the person leaves the inbox, to the draft that they asked for if it is still to be shown. */
export async function openInbox(
  ctx: ExtensionCommandContext,
  host: Host,
  person: Caller,
  db: Database,
  filters: ListingFilters,
): Promise<ActionResult | undefined> {
  const run: Run = (action, params) => call(action, params, person, db);
  const listing = new Listing(run, filters);
  await listing.reload();
  const draft = await ctx.ui.custom<ActionResult | undefined>(
    (tui, theme, _, done) => {
      const palette: Palette = {
        paint: themedDisplay(theme, 0).paint,
        border: (text) => theme.fg("borderMuted", text),
        selected: (text) => theme.bg("selectedBg", text),
      };
      let isClosed = false;
      const terminal: Terminal = {
        rows: () => tui.terminal.rows,
        // Having just drawn a frame, Pi would hold back a requested one for 16 ms. Pi 0.74 has no `renderNow`.
        redraw: () => (isClosed || !tui.renderNow ? tui.requestRender() : tui.renderNow()),
      };
      return new Inbox({
        run,
        listing,
        screen: new Screen(host.tui, palette),
        dialogs: new Dialogs(host.tui, palette),
        terminal,
        isKey: host.tui.matchesKey,
        done(draft) {
          isClosed = true;
          done(draft);
        },
      });
    },
    { overlay: true, overlayOptions: { width: "100%", anchor: "top-left" } },
  );
  if (!draft || !("draftTarget" in draft.details) || draft.details.draftTarget !== "fix_prompt") return draft;
  ctx.ui.setEditorText(draft.text());
  return undefined;
}
