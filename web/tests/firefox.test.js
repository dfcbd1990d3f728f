// The main pages in Firefox.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchFirefox } from "../scripts/browsers.js";
import {
  answer,
  assertTidy,
  choose,
  errorOf,
  FEEBLE,
  follow,
  input,
  press,
  region,
  serve,
  shownState,
  TINY,
  visit,
} from "./fixture.js";

const browser = await launchFirefox();
after(() => browser.close());
const server = await serve({ after });
const run = await server.finishRun({ ...TINY, generations: 2, start: [FEEBLE] });
const [game] = await server.call("/api/runs/1/games?limit=1");

/** In Firefox, Playwright's `fill` adds to a number and does not replace it. */
async function retype(control, text) {
  await control.press("Control+a");
  await control.pressSequentially(text);
}

test("the pages draw, a game is stepped through, and a run is started and steered", () => {
  const steps = async (page) => {
    await follow(page, run.name);
    await region(page, "Ladder").locator(".plot .line").waitFor({ state: "attached" });
    for (const [link, part] of [
      ["Standings", "Cross-table"],
      ["Weights", "Weights by bug"],
      ["Games", "Games"],
      ["Replay", "Terms of the score"],
    ]) {
      await follow(page, link);
      await region(page, part).waitFor();
      await assertTidy(page);
    }
    await choose(page, "Black's weights");
    await page.keyboard.press("ArrowRight");
    await page.getByText(`Ply ${game.opening_plies + 1} of`).waitFor();

    await follow(page, "Compare");
    await follow(page, "Individuals");
    await press(page, "Play a match");
    await retype(input(page, "Pairs of games"), "2");
    await retype(input(region(page, "Search"), "Search depth"), "1");
    await press(page, "Start match");
    await shownState(page, "finished");
    await assertTidy(page);

    await follow(page, "New run");
    await retype(input(page, "Generations"), "0");
    await press(page, "Start run");
    assert.ok(await errorOf(page, "generations"));
    await retype(input(page, "Generations"), "1000");
    await press(page, "Start run");
    await press(page, "Pause");
    await shownState(page, "paused");
    await answer(page, "Delete", {}, "Delete");
    await region(page, "Workers").waitFor();
    assert.equal((await server.call("/api/runs")).length, 1);
  };
  return visit(server, "/", steps, { browser });
});
