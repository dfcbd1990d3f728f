// Reading the results of two finished runs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import {
  assertShows,
  assertTidy,
  BINARY,
  choose,
  column,
  download,
  FEEBLE,
  figure,
  follow,
  input,
  numberIn,
  PHONE,
  press,
  region,
  serve,
  shownState,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const server = await serve({ after });
const run = await server.finishRun({
  ...TINY,
  name: "first",
  generations: 12,
  openings: { build: 40 },
});
const classic = await server.finishRun({
  ...TINY,
  name: "second",
  features: "classic",
  game_type: "Base",
  start: [FEEBLE],
});
const [{ id: gameId }] = await server.call("/api/runs/1/games?ending=surrounded&limit=1");
const game = await server.call(`/api/games/${gameId}`);

const hivetune = (args, input) => execFileSync(BINARY, args, { input, encoding: "utf8" });

test("the answer gives the champion's Elo, and each download scores as the champion does", () =>
  visit(server, "/runs/1", async (page) => {
    const answer = region(page, "Champion");
    await assertShows(answer.locator(".elo b"), run.champion.elo);
    assert.match(
      await answer.innerText(),
      new RegExp(`${run.champion.games} fresh games, at depth 1`),
    );

    const position = game.game
      .split(";")
      .slice(0, 3 + 12)
      .join(";");
    const { score } = await server.call(`/api/games/${gameId}/terms?ply=12&by=${run.champion.id}`);
    const links = await answer.locator("a[download]").all();
    assert.equal(links.length, run.formats.length);
    for (const link of links) {
      const { path } = await download(server, link);
      const loaded = JSON.parse(hivetune(["eval", "--json", "--weights", path], position));
      assert.ok(Math.abs(loaded.score - score) < 1e-6, `${path}: ${loaded.score} for ${score}`);
    }
  }));

test("a game replays by keyboard, with its terms, game string and PGN", () =>
  visit(
    server,
    `/games/${gameId}?ply=0`,
    async (page) => {
      const tiles = () =>
        page.locator(".board .tile").evaluateAll((all) => all.map((tile) => tile.dataset.piece));
      async function step(key, ply) {
        await page.keyboard.press(key);
        await page.getByText(`Ply ${ply} of ${game.plies}`).waitFor();
        assert.deepEqual(
          await tiles(),
          game.positions[ply].pieces.map(({ piece }) => piece),
        );
      }
      await region(page, "Board").waitFor();
      await step("ArrowRight", 1);
      await step("End", game.plies);
      await step("ArrowLeft", game.plies - 1);
      assert.equal(
        await page.locator(".moves [aria-current]").textContent(),
        `${game.plies - 1}${game.positions.at(-2).move}`,
      );

      const terms = region(page, "Terms of the score");
      await terms.getByText(`At ply ${game.plies - 1} they`).waitFor();
      const { text } = await download(server, terms.getByRole("button", { name: "Download CSV" }));
      const sum = text
        .trim()
        .split("\r\n")
        .slice(1)
        .reduce((sum, line) => sum + Number(line.split(",").at(-2)), 0);
      assert.ok(Math.abs(sum - game.positions.at(-2).white_score) < 1e-6);

      await page.waitForURL(`**?ply=${game.plies - 1}`);
      await page.reload();
      await page.getByText(`Ply ${game.plies - 1} of`).waitFor();

      await press(page, "Copy game string");
      await page.getByText("Copied the game string").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), game.game);
      const { path } = await download(server, page.getByRole("link", { name: "Download PGN" }));
      assert.equal(hivetune(["records", path]).trim(), game.game);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("a table's order and a list's filters survive a reload", () =>
  visit(server, "/runs/1/standings?generation=2", async (page) => {
    const standings = region(page, "Standings");
    await press(standings, "Elo");
    await press(standings, "Elo");
    await page.reload();
    await standings.waitFor();
    const elos = (await column(standings, 4)).map(numberIn);
    assert.equal(elos.length, (await server.call("/api/runs/1/standings?generation=2")).length);
    assert.deepEqual(
      elos,
      elos.toSorted((a, b) => a - b),
    );

    await follow(page, "Games");
    await input(page, "Result").selectOption("Black wins");
    await page.reload();
    await press(page, "Show more");
    await waitFor("a second page", async () => (await column(page, 4)).length === 50);
    assert.deepEqual(new Set(await column(page, 4)), new Set(["Black wins"]));
  }));

test("every weight has a cell or a row, and the picker adds its trajectory", async () => {
  const { weights } = await server.call(`/api/individuals/${classic.champion.id}`);
  const ofBugs = weights.filter(({ bug }) => bug).length;
  await visit(server, "/runs/2/weights?features=none", async (page) => {
    const trajectories = region(page, "Trajectories");
    await input(page, "Add a feature").fill("opponent ant pinned");
    await page.keyboard.press("Enter");
    await trajectories.locator(".plot .line").first().waitFor({ state: "attached" });
    assert.match(
      await trajectories.locator("figcaption").innerText(),
      /^Opponent\.SoldierAnt\.\w*Pinned/,
    );
    assert.equal(await page.locator(".heat").count(), 2 * ofBugs);
    assert.equal((await column(region(page, "Other weights"), 1)).length, weights.length - ofBugs);
  });
});

test("a run started from an individual takes its game type and features", () =>
  visit(server, `/individuals/${classic.champion.id}`, async (page) => {
    await follow(page, "Start a run from it");
    await page.getByRole("button", { name: `Remove individual:${classic.champion.id}` }).waitFor();
    assert.equal(await input(page, "Game type").inputValue(), "Base");
    assert.equal(await input(page, "Features").inputValue(), "classic");
  }));

test("runs share a chart, which reads out by keyboard", () =>
  visit(server, "/compare", async (page) => {
    const lines = page.locator(".plot .line");
    await waitFor("two lines", async () => (await lines.count()) === 2);
    await page.getByRole("checkbox", { name: "Show second" }).click();
    await waitFor("one line", async () => (await lines.count()) === 1);
    await page.locator(".plot svg").getByText("Sum of steps, in Elo").waitFor();
    await page.locator(".plot").press("End");
    assert.match(await page.locator(".tip").innerText(), /^CPU time: .* s\s+#1 first/);
    const ladder = await server.call(`/api/runs/${run.id}/ladder`);
    await assertShows(page.locator(".tip b"), ladder.at(-1).steps.elo);

    await choose(page, "Generation");
    await choose(page, "Champions");
    await page.locator(".plot svg").getByText("Elo against hand").waitFor();
    await page.locator(".plot").press("End");
    assert.match(await page.locator(".tip").innerText(), /^Generation: 12\s+#1 first/);
    await assertShows(page.locator(".tip b"), run.champion.elo);
  }));

test("a match between two individuals runs to its end, and its games are listed", () =>
  visit(server, "/compare/individuals?a=" + run.champion.id, async (page) => {
    await press(page, "Play a match");
    await input(page, "Pairs of games").fill("10");
    await input(region(page, "Search"), "Search depth").fill("1");
    await press(page, "Start match");
    await shownState(page, "finished");
    assert.equal(await figure(page, "Games"), 20);
    await page.locator(".plot .band").waitFor({ state: "attached" });
    const players = region(page, "Players");
    assert.deepEqual(await column(players, 1), [run.champion.name, "hand"]);
    assert.deepEqual(await column(players, 3), ["Run #1", "Run #1"]);

    await page.goto("/runs/1/games?kind=match");
    await region(page, "Games").waitFor();
    assert.deepEqual(await column(page, 6), Array(20).fill("Match"));
  }));

test("every page opens from its address and fits a phone", async () => {
  const [member] = await server.call("/api/runs/1/standings");
  const pages = {
    "/": "Workers",
    "/new": "Basics",
    "/runs/1": "Draw rate",
    "/runs/1/standings": "Cross-table",
    "/runs/1/weights": "Weights by bug",
    "/runs/1/games": "Games",
    "/runs/1/openings": "Results by opening",
    "/runs/1/log": "Event log",
    "/runs/1/config": "Run file",
    [`/individuals/${member.id}`]: "Ancestry",
    [`/games/${gameId}`]: "Board",
    "/compare": "Strength",
    [`/compare/individuals?a=${member.id}&b=${classic.champion.id}`]: "Side by side",
  };
  const steps = async (page) => {
    await page.getByRole("heading", { name: "Not found" }).waitFor();
    for (const [path, part] of Object.entries(pages)) {
      await page.goto(path);
      await region(page, part).waitFor();
      await assertTidy(page);
    }
  };
  await visit(server, "/no/such/page", steps, PHONE);
});

test("the theme follows the system until the user picks one", () =>
  visit(
    server,
    "/",
    async (page) => {
      const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
      assert.equal(await scheme(), "dark");
      await press(page, "Switch between light and dark");
      await page.reload();
      assert.equal(await scheme(), "light");
    },
    { colorScheme: "dark" },
  ));
