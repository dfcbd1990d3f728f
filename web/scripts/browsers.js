// Starts the machine's own Chromium or Firefox. Nothing is downloaded.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/** The programs of each browser, by the variable that can name another. */
const PROGRAMS = {
  CHROMIUM: ["chromium", "chromium-browser", "google-chrome"],
  FIREFOX: ["firefox-esr", "firefox"],
};

/** The variable's value if it is set, or else the first program on `PATH`. @param {keyof typeof PROGRAMS} variable */
export function findBrowser(variable) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = PROGRAMS[variable].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] || paths.find(existsSync);
}

/** @param {keyof typeof PROGRAMS} variable */
function program(variable) {
  const path = findBrowser(variable);
  if (!path)
    throw new Error(`${PROGRAMS[variable][0]} is not on PATH, and ${variable} is not set.`);
  return path;
}

export const launchChromium = () => chromium.launch({ executablePath: program("CHROMIUM") });

/**
 * This channel drives an unpatched Firefox, by WebDriver BiDi.
 * Playwright is held at 1.64, because 1.66 sends a command that Firefox 153 ESR does not know.
 */
export const launchFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: program("FIREFOX") });
