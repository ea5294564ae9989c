import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Caller } from "../../actions/action.ts";
import { call, type Outcome } from "../../actions/execute.ts";
import type { Keeper } from "../../recurrence/keeper.ts";
import { type Host, themedLook } from "../host.ts";
import { Dialogs } from "./dialogs.ts";
import { Inbox } from "./inbox.ts";
import { Listing, type ListingFilters, type Run } from "./listing.ts";
import { Screen } from "./screen.ts";

/** Resolves when the person leaves the inbox, to the draft that they asked for if it is still to be shown. */
export async function openInbox(
  ctx: ExtensionCommandContext,
  host: Host,
  person: Caller,
  keeper: Keeper,
  filters: ListingFilters,
): Promise<Outcome | undefined> {
  const run: Run = (action, params) => call(action, params, person, keeper);
  const listing = new Listing(run, filters);
  await listing.reload();
  const draft = await ctx.ui.custom<Outcome | undefined>(
    (terminal, theme, _, done) => {
      const dialogs = new Dialogs(host, themedLook(theme, 0));
      return new Inbox({
        run,
        listing,
        screen: new Screen(host, theme),
        dialogs,
        terminal,
        isKey: host.tui.matchesKey,
        done,
      });
    },
    { overlay: true, overlayOptions: { width: "100%", anchor: "top-left" } },
  );
  if (!draft || !("draftTarget" in draft.details) || draft.details.draftTarget !== "fix_prompt") return draft;
  ctx.ui.setEditorText(draft.text());
  return undefined;
}
