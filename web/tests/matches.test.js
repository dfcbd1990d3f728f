// Starting, steering and reading matches.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  answer,
  assertShows,
  assertTidy,
  BINARY,
  choose,
  column,
  download,
  errorOf,
  figure,
  follow,
  group,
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

const WEIGHTS = JSON.stringify({
  format: 1,
  features: "mzinga",
  game_type: "Base",
  weights: { "SoldierAnt.InPlayWeight": 12.5 },
});
const QUICK = { game_type: "Base", pairs: 2, max_plies: 60, search: TINY.search };

const folder = mkdtempSync(join(tmpdir(), "hivetune-"));
after(() => rmSync(folder, { recursive: true }));
const [weightsFile, bookFile] = [join(folder, "allowed.json"), join(folder, "book.txt")];
writeFileSync(weightsFile, WEIGHTS);
execFileSync(BINARY, ["book", "build", "--game-type", "Base", "--size", "5", "--out", bookFile], {
  stdio: "ignore",
});

const script = fileURLToPath(new URL("crashing-engine.js", import.meta.url));
const ENGINE = `uhp:'${process.execPath}' '${script}' '${BINARY}' ${"wide".repeat(60)}`;
const flags = ["--allow-engine", ENGINE, "--allow-file", weightsFile, "--allow-file", bookFile];
const server = await serve({ after }, { flags });

async function finishMatch(config) {
  const { id } = await server.call("/api/matches", { ...QUICK, ...config });
  return waitFor("the match to finish", async () => {
    const match = await server.call(`/api/matches/${id}`);
    assert.notEqual(match.state, "failed", match.verdict);
    return match.state === "finished" && match;
  });
}

const player = (page, number) => group(page, `Player ${number}`);
const pick = (page, number, choice) =>
  player(page, number)
    .getByRole("combobox", { name: `Player ${number}` })
    .selectOption(choice);
const upload = (target, name, text) =>
  target.setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function fill(scope, fields) {
  for (const [label, value] of Object.entries(fields)) await input(scope, label).fill(value);
}

/** Starts the match in the form, and gives the request. */
async function start(page) {
  const posted = page.waitForRequest((request) => request.method() === "POST");
  await press(page, "Start match");
  return (await posted).postDataJSON();
}

test("the form sends every choice that shows, and the match's page says who played", () =>
  visit(server, "/", async (page) => {
    await follow(page, "Matches");
    await follow(page, "New match");
    await pick(page, 1, "Upload a weights file…");
    await upload(input(player(page, 1), "Weights file"), "mine.json", WEIGHTS);
    await input(player(page, 1), "Own limit").selectOption("Nodes");
    await fill(player(page, 1), {
      "Own name": "Ann's <b>new</b>",
      "Nodes a move": "50",
      "Own quiescence": "1",
    });
    // A limit that no longer shows is neither checked nor sent.
    await input(player(page, 2), "Own limit").selectOption("Game clock");
    await pick(page, 2, "random");
    for (const number of [3, 4]) {
      await press(page, "Add a player");
      await pick(page, number, number === 3 ? "champion" : weightsFile);
    }
    await press(page, "Remove player 3");
    await input(page, "Format").selectOption("Gauntlet");
    await input(page, "Game type").selectOption("Base");
    await input(page, "Book").selectOption("Upload a book…");
    const book = readFileSync(bookFile, "utf8");
    await upload(input(page, "Book file"), "lines.txt", book);
    await input(page, "Adjudication").selectOption("At a score");
    await fill(region(page, "Search"), { "Search depth": "1", Quiescence: "0" });
    await fill(page, {
      "Pairs of games": "2",
      Seed: "7",
      "Ply limit": "40",
      "Deciding score": "900",
      Name: "<img src=x>",
      Share: "2",
    });
    assert.deepEqual(await start(page), {
      players: [
        {
          name: String.raw`mine.json @nodes=50 @quiescence=1 @name='Ann'\''s <b>new</b>'`,
          content: WEIGHTS,
        },
        "random",
        weightsFile,
      ],
      gauntlet: true,
      pairs: 2,
      search: { depth: 1, quiescence: 0 },
      game_type: "Base",
      book: { name: "lines.txt", content: book },
      seed: 7,
      max_plies: 40,
      adjudicate: "900,3",
      name: "<img src=x>",
      share: 2,
    });

    await shownState(page, "finished");
    assert.equal(await page.locator("h1 span").first().innerText(), "<img src=x>");
    const players = region(page, "Players");
    assert.deepEqual((await column(players, 1)).slice(0, 2), ["Ann's <b>new</b>", "random"]);
    assert.match((await column(players, 4)).join("; "), /^50 nodes.*; –; depth 1/);
    assert.match(
      await region(page, "Conditions").innerText(),
      /lines\.txt[^]*A score of 900 for 3 moves each/,
    );
    assert.equal((await column(region(page, "Meetings"), 1)).length, 2);
    await waitFor(
      "all the games",
      async () => (await column(region(page, "Games"), 1)).length === 8,
    );
  }));

test("what is wrong in the form is explained beside its field", () =>
  visit(
    server,
    "/matches/new",
    async (page) => {
      async function refused(key, words) {
        await press(page, "Start match");
        assert.match(await errorOf(page, key), words);
      }
      await press(page, "Add a player");
      await refused("players[2]", /Choose a player/);
      await pick(page, 3, "Upload a weights file…");
      await refused("players[2]", /Choose a file/);
      await upload(input(player(page, 3), "Weights file"), "broken.json", "{");
      await refused("players[2]", /broken\.json/);
      await input(page, "Sequential test").selectOption("SPRT in Elo");
      await refused("sprt", /two players/);
      await press(page, "Remove player 1");
      await refused("players[1]", /broken\.json/);
      await pick(page, 2, "random");

      const search = region(page, "Search");
      await input(search, "Search depth").fill("99");
      await refused("search.depth", /99|32/);
      await input(search, "Limit").selectOption("Game clock");
      await input(search, "Game clock").fill("soon");
      await refused("tc", /BASE\+INCREMENT/);
      await input(search, "Game clock").fill("1+0.1");
      await input(page, "Book").selectOption(weightsFile);
      await refused("book", /allowed\.json/);
      await input(page, "Adjudication").selectOption("At a score");
      await input(page, "Deciding score").fill("-1");
      await refused("adjudicate", /above 0/);
    },
    { expected: /422/ },
  ));

test("a sequential test is drawn between its bounds, and the list gives its verdict", () =>
  visit(server, "/matches/new", async (page) => {
    await pick(page, 1, "hand");
    await pick(page, 2, "random");
    await input(page, "Sequential test").selectOption("SPRT in Elo");
    await fill(region(page, "Search"), { "Search depth": "1", Quiescence: "0" });
    await fill(page, { "Upper bound (H1)": "150", Name: "tested" });
    const { sprt } = await start(page);
    assert.deepEqual(sprt, { lo: 0, hi: 150, alpha: 0.05, beta: 0.05, normalized: false });

    await shownState(page, "finished");
    const match = await server.call(`/api${new URL(page.url()).pathname}`);
    const card = region(page, "Sequential test");
    assert.match(await card.innerText(), /H1 accepted, at LLR .* \(−2\.94 to \+2\.94\)/);
    await card.locator(".plot .line").waitFor({ state: "attached" });
    assert.equal(await card.locator(".plot .rule").count(), 2);
    await card.locator(".plot").press("End");
    await assertShows(card.locator(".tip b"), match.sprt.llr);
    await assertShows(region(page, "Result").locator(".elo b"), match.elo);
    assert.ok(await page.getByRole("button", { name: "Extend" }).isHidden());

    await follow(page, "Matches");
    const row = region(page, "All matches").getByRole("row", { name: /^tested/ });
    assert.match(await row.innerText(), /Base\+MLP[^]*Finished[^]*H1 accepted[^]*depth 1/);
    await assertShows(row.locator(".elo b"), match.elo);
  }));

test("a round robin has standings and meetings, and warns of identical players", async () => {
  const { id, report } = await finishMatch({ players: ["hand", "hand", "random"] });
  await visit(server, `/matches/${id}`, async (page) => {
    assert.match(await group(page, "Warnings").innerText(), /hand and hand #2 .* identical/);
    const standings = region(page, "Standings");
    assert.deepEqual(
      await column(standings, 2),
      report.players.map(({ name }) => name),
    );
    await assertShows(standings.locator("tbody td:nth-child(3)").last(), report.players[2].elo);
    assert.deepEqual(await column(region(page, "Meetings"), 2), ["hand #2", "random", "random"]);
    const endings = (await column(region(page, "Endings"), 2)).map(numberIn);
    assert.equal(
      endings.reduce((sum, games) => sum + games),
      12,
    );
  });
});

test("the games of a match with no run are filtered, downloaded and replayed", async () => {
  const { id } = await finishMatch({ players: ["hand", "random"], pairs: 1 });
  const adjudicated = await finishMatch({ players: ["hand", "hand @depth=2"], adjudicate: "1,1" });
  await visit(server, `/matches/${adjudicated.id}`, async (page) => {
    const games = region(page, "Games");
    await input(games, "Ending").selectOption("Forfeit");
    await games.getByText("No game matches.").waitFor();
    await input(games, "Ending").selectOption("Adjudicated");
    await games.getByRole("table").waitFor();
    const { text } = await download(server, games.getByRole("link", { name: "Game strings" }));
    assert.equal(text.trim().split("\n").length, adjudicated.report.matches[0].endings.adjudicated);
    await follow(games, "Replay");
    await page.getByText("by adjudication").waitFor();

    // The newer game of a pair has the second player as White, and `random` has no weights.
    await page.goto(`/matches/${id}`);
    await follow(games, "Replay");
    await region(page, "Terms of the score").getByText("Black's weights").waitFor();
    assert.equal(await page.locator("h1").innerText(), "random against hand");
    assert.equal(await page.locator("h1 a").count(), 0);
    await assertTidy(page);
    await follow(page, `Match #${id}`);
    await region(page, "Result").waitFor();
  });
});

test("a replay names the player whose network it explains", async () => {
  const players = ["champion @name=one", "champion @name=two"];
  const { id } = await finishMatch({ players, pairs: 1, max_plies: 20 });
  await visit(server, `/matches/${id}`, async (page) => {
    await follow(page, "Replay");
    await page.getByText("the network of two loses").waitFor();
    await choose(page, "Black's weights");
    await page.getByText("the network of one loses").waitFor();
  });
});

test("an engine's forfeits are counted, and its long command fits a phone", async () => {
  const duel = await finishMatch({ players: [ENGINE, "hand"], pairs: 1 });
  const gauntlet = await finishMatch({
    players: ["hand", ENGINE, "random"],
    gauntlet: true,
    pairs: 1,
  });
  const [game] = await server.call(`/api/matches/${duel.id}/games`);
  const pages = {
    "/matches": "All matches",
    "/matches/new": "Players",
    [`/games/${game.id}`]: "Board",
    [`/matches/${gauntlet.id}`]: "Standings",
    [`/matches/${duel.id}`]: "Result",
  };
  const steps = async (page) => {
    for (const [path, part] of Object.entries(pages)) {
      await page.goto(path);
      await region(page, part).waitFor();
      await assertTidy(page);
    }
    assert.match(
      await region(page, "Forfeits").locator("tbody").innerText(),
      /^uhp:.*….*wide\s+Crash\s+2/,
    );
    assert.deepEqual(await column(region(page, "Players"), 2), [ENGINE, "hand"]);
  };
  await visit(server, "/matches", steps, PHONE);
});

test("long names that differ only in their middle are told apart", async () => {
  const named = (build) => `hand @name=${"a".repeat(40)}-${build}-${"z".repeat(40)}`;
  const { id } = await finishMatch({ players: [named("old"), named("new")], pairs: 1 });
  await visit(server, `/matches/${id}`, async (page) => {
    assert.match(await region(page, "Result").locator("h2").innerText(), /-old-.*-new-/);
    assert.match((await column(region(page, "Games"), 2)).join(), /-new-.*-old-/);
    await follow(page, "Replay");
    await region(page, "Board").waitFor();
    assert.match(await page.locator("h1").innerText(), /-new-.* against .*-old-/);
  });
});

test("an individual's page leads to a match, which outlives the individual's run", async () => {
  const run = await server.finishRun({ ...TINY, generations: 1, game_type: "Base" });
  await visit(server, `/individuals/${run.champion.id}`, async (page) => {
    await follow(page, "Play a match");
    await pick(page, 2, "An individual of a run…");
    await input(player(page, 2), "Generation").fill("999");
    await press(page, "Start match");
    assert.match(await errorOf(page, "players[1]"), /Choose an individual/);
    await pick(page, 2, `run:${run.id}`);
    await fill(region(page, "Search"), { "Search depth": "1", Quiescence: "0" });
    await fill(page, { "Pairs of games": "1", "Ply limit": "30" });
    const { players } = await start(page);
    assert.deepEqual(players, [`individual:${run.champion.id}`, `run:${run.id}`]);
    await shownState(page, "finished");
    const address = page.url();

    await follow(region(page, "Players"), `Run #${run.id}`);
    await region(page, "Champion").waitFor();
    await answer(page, "Delete", {}, "Delete");
    await page.getByText("No runs yet").waitFor();
    await page.goto(address);
    await region(page, "Players").waitFor();
    assert.equal(await region(page, "Players").getByRole("link").count(), 0);
    await follow(page, "Replay");
    await region(page, "Terms of the score").waitFor();
    await assertTidy(page);
  });
});

test("a finished match is extended, and goes on without a reload", async () => {
  const { id } = await finishMatch({ players: ["hand", "random"], pairs: 1 });
  await visit(server, `/matches/${id}`, async (page) => {
    await answer(page, "Extend", { "More pairs": "2" }, "Extend");
    await waitFor("six games", async () => (await figure(page, "Games")) === 6);
    await waitFor("their rows", async () => (await column(region(page, "Games"), 1)).length === 6);
  });
});

test("a match appears in the list, and is paused, renamed, stopped, resumed and deleted", async (t) => {
  const idle = await serve(t, { workers: 0 });
  const steps = async (page) => {
    await page.getByText("There is no match to show.").waitFor();
    const { id } = await idle.call("/api/matches", { players: ["hand", "champion"] });
    await follow(page, "hand against champion");
    await press(page, "Pause");
    await shownState(page, "paused");
    await assertTidy(page);
    await answer(page, "Name and share", { Name: "renamed", Share: "3" }, "Save");
    await page.getByRole("heading", { name: "renamed" }).waitFor();
    assert.equal((await idle.call(`/api/matches/${id}`)).share, 3);
    await press(page, "Resume");
    await shownState(page, "running");
    await answer(page, "Stop", {}, "Stop");
    await shownState(page, "stopped");
    await answer(page, "Delete", {}, "Delete");
    await page.getByText("There is no match to show.").waitFor();
  };
  // The page may read the match once more as it is deleted.
  await visit(idle, "/matches", steps, { expected: /404/ });
});
