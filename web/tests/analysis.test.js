// Analysing a game that is pasted, uploaded or stored.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertTidy,
  choose,
  errorOf,
  follow,
  input,
  PHONE,
  press,
  region,
  serve,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

// White could have surrounded the queen with the last move.
const MISSED_WIN = String.raw`Base;InProgress;Black[7];wA1;bG1 wA1-;wQ -wA1;bQ bG1-;wA2 \wQ;bG2 bG1/;wA3 /wQ;bG3 bG1\;wG1 -wQ;bS1 bQ/;wA2 bQ-;bS2 \bS1;wG2 -wG1`;

const server = await serve({ after });

async function analyse(page) {
  await input(page, "Search").selectOption("2000");
  await press(page, "Analyse");
}

test("a pasted game shows its worst move, with a better one on the board", () =>
  visit(server, "/analysis", async (page) => {
    await input(page, "Game").fill(MISSED_WIN);
    await analyse(page);
    await press(region(page, "The worst moves"), "Ply 13");
    const verdict = region(page, "This move");
    assert.match(await verdict.innerText(), /wG2 -wG1[^]*White wins[^]*Decisive/);
    assert.equal(await page.locator(".board .moved-to.better").count(), 1);
    await page.keyboard.press("ArrowLeft");
    assert.match(await verdict.innerText(), /Black played/i);
    await assertTidy(page);
  }));

test("a game is read from a file, and a bad one is named beside its field", () =>
  visit(
    server,
    "/analysis",
    async (page) => {
      await input(page, "Game").fill(MISSED_WIN.replace("wG2 -wG1", "wG3 -wG1"));
      await analyse(page);
      assert.match(await errorOf(page, "record"), /wG3/);
      const buffer = Buffer.from(`\ufeff${MISSED_WIN}\r\n`);
      await page.setInputFiles("[type=file]", { name: "game.txt", mimeType: "text/plain", buffer });
      await page.waitForFunction(() => document.querySelector("textarea").value.includes("wG2"));
      await analyse(page);
      await region(page, "The worst moves").waitFor();
      await assertTidy(page);
    },
    { expected: /422/, ...PHONE },
  ));

test("a stored game shows its search scores, and leads to its analysis", async () => {
  await server.finishRun({ ...TINY, generations: 1, max_plies: 20 });
  const [game] = await server.call("/api/runs/1/games?limit=1");
  await visit(server, `/games/${game.id}`, async (page) => {
    const curve = () => region(page, "Score").locator(".plot .line").first().getAttribute("d");
    const ofSearch = await curve();
    await choose(region(page, "Score"), "No search");
    await waitFor("another curve", async () => (await curve()) !== ofSearch);
    await follow(page, "Analyse");
    await region(page, "This move").waitFor();
    assert.equal(await page.locator(".moves button").count(), game.plies);
  });
});
