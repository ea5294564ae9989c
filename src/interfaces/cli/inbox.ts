// The inbox in a plain terminal, drawn by the same kit as Pi's.
import type { Caller } from "../../actions/action.ts";
import type { ActionResult } from "../../actions/execute.ts";
import { Inbox } from "../../inbox/inbox.ts";
import type { ListingFilters } from "../../inbox/listing.ts";
import { InboxState } from "../../inbox/state.ts";
import type { Terminal } from "../../inbox/terminal.ts";
import type { Database } from "../../ledger/database.ts";
import type { Display } from "../../views/style.ts";

/** Resolves when the person leaves the inbox, to the draft that they asked for. */
export async function openShellInbox(
  person: Caller,
  db: Database,
  filters: ListingFilters,
  { paint }: Display,
): Promise<ActionResult | undefined> {
  const kit = await import("pi-tui");
  const state = await InboxState.open(person, db, filters);
  const tui = new kit.TuiAltScreen(new kit.ProcessTerminal(), false, undefined, { mouse: false });
  const terminal: Terminal = {
    kit,
    // No background suits every terminal's theme, so the selected row is bold.
    palette: { paint, border: (text) => paint("dim", text), selected: (text) => paint("bold", text) },
    rows: () => tui.terminal.rows,
    redraw: () => tui.renderNow(),
  };
  try {
    return await new Promise((done) => {
      // As an overlay it gets the keys that would otherwise scroll the screen.
      tui.showOverlay(new Inbox(state, terminal, done), { width: "100%", anchor: "top-left" });
      tui.start();
      process.once("SIGTERM", () => done(undefined));
    });
  } finally {
    state.close();
    await tui.terminal.drainInput();
    tui.stop({ preserveScreen: true });
  }
}
