import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
/** Playwright already turns off the background networking and updates that Chromium starts with. */
const FLAGS = ["--disable-gpu", "--disable-quic"];

/** `CHROMIUM_PATH`, or else the first Chromium on `PATH`. */
export function findChromium(): string | undefined {
  const { CHROMIUM_PATH, PATH = "" } = process.env;
  const candidates = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return CHROMIUM_PATH || candidates.find((path) => existsSync(path));
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM_PATH to its program.");
  return chromium.launch({ executablePath, args: FLAGS });
}
