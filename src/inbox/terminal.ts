// What the inbox needs of its surroundings. Pi hands over its own copy of the kit, and a shell loads ours.
import type * as Tui from "@earendil-works/pi-tui";
import type { Display } from "../views/style.ts";

export type TerminalKit = Pick<typeof Tui, "Input" | "SelectList" | "matchesKey" | "truncateToWidth" | "visibleWidth">;

export interface Palette {
  paint: Display["paint"];
  border(text: string): string;
  selected(text: string): string;
}

export interface Terminal {
  kit: TerminalKit;
  palette: Palette;
  rows(): number;
  redraw(): void;
}
