// Starts the machine's own Chromium. Nothing is downloaded.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** `CHROMIUM` if it is set, or else the first on `PATH`. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || candidates.find(existsSync);
}

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not on PATH; set CHROMIUM to its program.");
  return chromium.launch({ executablePath });
}
