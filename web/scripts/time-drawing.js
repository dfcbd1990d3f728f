// Plays a run of many tiny generations, then times how long its pages take to draw.

import { launchChromium } from "./browsers.js";
import { Server } from "./server.js";

const LOADS = 5;
const RUN_PATIENCE_MS = 900_000;

/** Each page, and what it shows once it is drawn. */
const PAGES = [
  ["/runs/1", ".plot .line"],
  ["/runs/1/weights", ".plot .line"],
  ["/runs/1/standings", ".matrix"],
  ["/runs/1/games", "tbody tr"],
  ["/compare", ".plot .line"],
  ["/", ".sparkline"],
];

/**
 * Milliseconds from the start of navigation, with an empty cache, to the frame after the drawing.
 * @param {import("playwright-core").Browser} browser @param {string} address @param {string} selector
 */
async function timeLoad(browser, address, selector) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(address, { waitUntil: "commit" });
  const milliseconds = await page.evaluate(async (selector) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!document.querySelector(selector)) {
      if (performance.now() > 30_000) throw new Error(`${location.pathname} was not drawn`);
      await frame();
    }
    await frame();
    return performance.now();
  }, selector);
  await page.close();
  return Math.round(milliseconds);
}

const [binary, length = "2000"] = process.argv.slice(2);
if (!binary) {
  console.error("Usage: node web/scripts/time-drawing.js HIVETUNE [GENERATIONS]");
  process.exit(2);
}

const server = new Server(binary, { workers: 2 });
const browser = await launchChromium();
try {
  await server.start();
  const run = await server.finishRun(
    {
      generations: Number(length),
      max_plies: 60,
      search: { depth: 1, quiescence: 0 },
      evolution: { population: 4 },
      tournament: { pairs: 1, hall_of_fame: 0, ladder_pairs: 1 },
      challenge: { every: 10, pairs: 10 },
      proof: { pairs: 5, final_pairs: 5, search: { depth: 1, quiescence: 0 } },
    },
    RUN_PATIENCE_MS,
  );
  const { champions } = await server.call(`/api/runs/${run.id}/curves`);
  console.log(`${run.generation} generations, ${champions.length} champions, ${run.games} games`);
  for (const [path, selector] of PAGES) {
    const times = [];
    for (let load = 0; load < LOADS; load++)
      times.push(await timeLoad(browser, server.url + path, selector));
    times.sort((a, b) => a - b);
    console.log(`${path.padEnd(20)} median ${times[LOADS >> 1]} ms, slowest ${times.at(-1)} ms`);
  }
} finally {
  await browser.close();
  await server.remove();
}
