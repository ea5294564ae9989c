import { onTestFinished } from "vitest";
import { Sandbox } from "../../scripts/support/sandbox.ts";

/** Real Pi in a temporary home, removed when the test ends. */
export async function sandbox() {
  const box = await Sandbox.start();
  onTestFinished(() => box.close());
  return box;
}

export const json = async (box, ...words) => JSON.parse((await box.cli("--json", ...words)).stdout);
