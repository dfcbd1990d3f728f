// Moving pieces on the board: to explore a position, and to play against a model.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { scoreText } from "../app/js/pages/games/scores.js";
import {
  assertTidy,
  BINARY,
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

// White throws the spider at ply 9, climbs on the queen at ply 13, and wins after Black's passes.
const GAME =
  String.raw`wP;bS1 /wP;wQ \wP;bQ bS1\;wB1 wP/;bQ bS1-;wA1 \wB1;bQ wP-;bS1 wP\;bQ wB1-;wA1 /bS1;bQ bS1/;wB1 bQ;pass;wM wB1/;pass;wB2 wB1-;pass;wG1 -wM;pass;wB1 bS1-`.split(
    ";",
  );
const gameString = (plies) =>
  `Base+MLP;InProgress;${plies % 2 ? "Black" : "White"}[${Math.floor(plies / 2) + 1}];${GAME.slice(0, plies).join(";")}`;

// No page of these tests is given the token.
const server = await serve({ after }, { token: "not needed" });

const click = (target) => target.click();
const tap = (target) => target.tap();
const enter = (target) => target.press("Enter");
const atPly = (page, ply, last = ply) =>
  page.getByText(`Ply ${ply} of ${last}`, { exact: true }).waitFor();
const shownMoves = async (page) =>
  (await page.locator(".moves button").allTextContents()).map((text) => text.replace(/^\d+/, ""));

async function move(page, text, act = click) {
  if (text === "pass") return act(page.locator("button.pass"));
  const piece = text.split(" ")[0];
  await act(page.locator(`.playing [aria-label$=" ${piece}"]:not(:disabled)`));
  await act(page.getByLabel(`Play ${text}`, { exact: true }));
}

for (const [name, options, acts] of [
  ["by pointer and by keyboard", {}, [click, enter]],
  ["by touch on a phone", { ...PHONE, hasTouch: true }, [tap, tap]],
]) {
  test(`a whole game with a throw, a climb and passes is played ${name}`, () => {
    const steps = async (page) => {
      for (const [ply, text] of GAME.entries()) {
        await move(page, text, acts[ply % 2]);
        await atPly(page, ply + 1);
      }
      assert.deepEqual(await shownMoves(page), GAME);
      await region(page, "Board").getByText("White wins.").waitFor();
      assert.equal(await page.locator(".movable, .playing button:enabled").count(), 0);
      await assertTidy(page);
    };
    return visit(server, "/analysis?think=0", steps, options);
  });
}

test("the lines are those of analyze, and a variation is stepped through, shared and left", () => {
  const words = ["analyze", "--position", gameString(8), "--nodes", "20000", "--json"];
  const expected = String(execFileSync(BINARY, words)).trim().split("\n").map(JSON.parse);
  const steps = async (page) => {
    await input(page, "Game").fill(gameString(10));
    await input(page, "Search").selectOption("2000");
    await press(page, "Analyse");
    await region(page, "The worst moves").waitFor();
    await region(page, "Moves").getByRole("button").nth(7).click();
    const lines = region(page, "Best lines");
    await lines.getByText("after up to 20,000 nodes").waitFor();
    const rows = await lines
      .getByRole("listitem")
      .evaluateAll((items) =>
        items.map((item) =>
          [...item.querySelectorAll("b, button")].map((each) => each.textContent),
        ),
      );
    assert.equal(expected.length, 3);
    assert.deepEqual(
      rows,
      expected.map(({ score, line }) => [scoreText(score), ...line]),
    );

    const other = expected.findIndex(({ best }) => best !== GAME[8]);
    const { line } = expected[other];
    await lines.getByRole("listitem").nth(other).getByRole("button").first().click();
    await atPly(page, 9, 8 + line.length);
    await page.keyboard.press("End");
    await page.waitForURL((address) => address.searchParams.get("ply") === `${8 + line.length}`);
    await page.reload();
    await atPly(page, 8 + line.length);
    assert.deepEqual((await shownMoves(page)).slice(8), line);
    assert.equal(await input(page, "Search").inputValue(), "2000");
    await press(page, "Back to the game");
    await atPly(page, 8, 10);

    await page.waitForURL(/ply=8/);
    await input(page, "Game").fill("Base");
    await press(page, "Analyse");
    await atPly(page, 0);
    await page.goBack();
    await atPly(page, 8, 10);
  };
  return visit(server, "/analysis?think=20000", steps);
});

test("a long analysis shows its progress, holds nobody up, and is cancelled or replaced", () =>
  visit(server, "/analysis?think=0", async (page) => {
    await input(page, "Game").fill(gameString(20));
    await input(page, "Search").selectOption("200000");
    await press(page, "Analyse");
    const busy = region(page, "Analysis of the game");
    await busy.getByText(/^[1-9]\d? of 20 moves/).waitFor();
    const other = await server.call("/api/analysis", { record: gameString(2), nodes: 100 });
    assert.equal(other.moves.length, 2);
    await press(busy, "Cancel");
    await press(busy, "Analyse the game");

    await input(page, "Game").fill(GAME.join("\n"));
    await input(page, "Search").selectOption("2000");
    await press(page, "Analyse");
    await page.getByText("White wins after 21 plies").waitFor();
    await region(page, "The worst moves").waitFor();
  }));

test("the server makes only so many searches at once, and ends those whose clients leave", async () => {
  const game = { game_type: "Base", moves: [] };
  const leave = new AbortController();
  const post = (route, body, signal) =>
    fetch(`${server.url}/api/analysis/${route}`, {
      method: "POST",
      body: JSON.stringify({ game, ...body }),
      signal,
    });
  const replies = await Promise.all(
    Array.from({ length: 9 }, () => post("lines", { nodes: 20_000_000 }, leave.signal)),
  );
  assert.equal(replies.filter(({ status }) => status === 429).length, 1);
  assert.equal((await post("reply", { level: 1 })).status, 200);
  leave.abort();
  await waitFor("a place", async () => (await post("lines", { nodes: 1 })).ok, 20_000);

  for (const [route, body, field] of [
    ["lines", { nodes: 20_000_001 }, "nodes"],
    ["reply", { level: 11 }, "level"],
    ["position", { game: { ...game, moves: ["wS1", "wS2 wS1-"] } }, "game.moves[1]"],
    ["position", { game: { ...game, moves: Array(2001).fill("pass") } }, "game.moves"],
  ])
    assert.equal((await (await post(route, body)).json()).field, field);
});

test("a run's champion is played from its page, with a hint, a take-back, a reload and an analysis", async () => {
  const run = await server.finishRun({ ...TINY, game_type: "Base", generations: 1, max_plies: 20 });
  await visit(server, `/runs/${run.id}`, async (page) => {
    await follow(page, "Play the champion");
    await move(page, "wG1");
    await atPly(page, 2);
    assert.equal(await input(page, "Game type").inputValue(), "Base");
    await press(page, "Hint");
    const hint = (await page.getByText(/^Hint: /).innerText()).slice("Hint: ".length);
    assert.equal(await page.locator(".board .ghost").count(), 1);
    await move(page, hint);
    await atPly(page, 4);
    const moves = await shownMoves(page);
    await page.reload();
    await atPly(page, 4);
    assert.deepEqual(await shownMoves(page), moves);
    await press(page, "Take back");
    await atPly(page, 2);
    await follow(page, "Analyse");
    await page.getByText(`Judged by ${run.champion.name} of run ${run.id}`).waitFor();

    await page.goto(`/play?by=${run.champion.id}&side=black&type=Base%2BMLP`);
    await atPly(page, 1);
    await page.getByText("was made for Base, not Base+MLP").waitFor();
  });
});

test("a game that is won says so", () =>
  visit(
    server,
    `/play#${new URLSearchParams({ moves: GAME.slice(0, 18).join(";") })}`,
    async (page) => {
      await move(page, GAME[18]);
      await move(page, GAME[20]);
      await page.getByText("You have won.").waitFor();
    },
  ));
