import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { TOOL_NAME } from "../actions/tool-definition.ts";
import { visible } from "../membrane/text.ts";
import { fieldsOf, optionalText } from "../membrane/vent-record.ts";
import type { Host } from "./host.ts";

const GIST_LIMIT = 160;
/** A call is drawn again for each streamed token, so a huge argument is not even looked at. */
const LONGEST_DRAWN = 10_000;
const COLLAPSED_LINES = 2;

export function toolRenderers({ tui }: Host): Required<Pick<ToolDefinition, "renderCall" | "renderResult">> {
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
