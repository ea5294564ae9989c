import type { Imported } from "../exchange/import/add-vents.ts";
import { visible } from "../membrane/text.ts";
import { counted, number } from "./format.ts";
import { lines, more, nextSteps } from "./parts.ts";
import type { Style } from "./style.ts";

export function importView(result: Imported & { path: string }, style: Style): string {
  const { imported, skipped, decisions, joined, unreadable, unreadableCount } = result;
  const facts = [
    decisions > 0 && counted(decisions, "decision"),
    joined > 0 && `${number(joined)} joined to a similar group`,
    skipped > 0 && `${number(skipped)} skipped as already known`,
    unreadableCount > 0 && `${number(unreadableCount)} unreadable`,
  ].filter(Boolean);
  return lines(
    `Imported ${counted(imported, "vent")} from ${visible(result.path)} (${result.format})${facts.map((fact) => `; ${fact}`).join("")}.`,
    unreadable.map(({ line, reason }) => style.paint("warning", `line ${line}: ${reason}`)),
    more(unreadableCount, unreadable.length, style),
    nextSteps(
      [
        imported > 0 && ["What costs most", style.command("top")],
        imported > 0 && ["Find repeats", style.command("regroup")],
      ],
      style,
    ),
  );
}
