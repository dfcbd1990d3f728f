// Lists lose no rows, and downloads say which rows they hold.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertShows,
  assertTidy,
  download,
  errorOf,
  follow,
  group,
  input,
  press,
  region,
  serve,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const server = await serve({ after });
await server.finishRun({
  ...TINY,
  name: "Ночной поиск",
  game_type: "Base",
  generations: 1,
  max_plies: 40,
  proof: { ...TINY.proof, yardsticks: ["random"] },
  openings: { build: 24 },
});

async function finishMatch(config) {
  const { id } = await server.call("/api/matches", { pairs: 2, search: TINY.search, ...config });
  const isOver = async () => (await server.call(`/api/matches/${id}`)).state === "finished";
  await waitFor("the match", isOver);
  return server.call(`/api/matches/${id}`);
}

const links = (scope) =>
  scope.locator("tbody td:first-child a").evaluateAll((all) => all.map(({ href }) => href));

test("an individual has the games of all its matches, and its own result in a round robin", async () => {
  const [member] = await server.call("/api/runs/1/standings");
  const it = `individual:${member.id}`;
  const robin = await finishMatch({ players: ["random", "hand", it], game_type: "Base+MLP" });
  const duel = await finishMatch({ players: ["hand @depth=2", it], game_type: "Base" });
  const games = [];
  for (const { id } of [duel, robin])
    games.push(...(await server.call(`/api/matches/${id}/games`)));
  const own = games.filter(({ white, black }) => [white.id, black.id].includes(member.id));
  const lost = own.filter(
    (game) => game.outcome === (game.white.id === member.id ? "black_wins" : "white_wins"),
  );
  assert.ok(own.length === 12 && lost.length > 0);
  const ids = (rows) => rows.map(({ id }) => id);
  const path = `/api/runs/1/games?individual=${member.id}&kind=match`;
  assert.deepEqual(ids(await server.call(path)), ids(own));
  assert.deepEqual(ids(await server.call(`${path}&result=lost`)), ids(lost));
  const strings = await (await fetch(`${server.url}${path}&format=strings`)).text();
  assert.equal(strings.match(/^Base\+MLP;/gm).length, 8);

  await visit(server, `/individuals/${member.id}?result=lost`, async (page) => {
    const row = region(page, "Contests").getByRole("row", { name: `Match ${robin.id}` });
    await row.waitFor();
    const cells = await row.getByRole("cell").allInnerTexts();
    const { name, wins, draws, losses } = robin.report.players.find(
      ({ name }) => name === robin.entrants[2].name,
    );
    assert.deepEqual(
      [cells[1], cells[2], cells[5], cells[6]],
      [name, "2 others", "8", `${wins} / ${draws} / ${losses}`],
    );
    assert.equal((await links(region(page, "Games")))[0], `${server.url}/games/${lost[0].id}`);
  });
});

test("a timed match shows how long each player took, and another does not", async () => {
  const players = ["hand", "hand @name=twin"];
  const timed = await finishMatch({ players, pairs: 1, max_plies: 20, search: { time: 0.005 } });
  const untimed = await finishMatch({ players, pairs: 1, max_plies: 20 });
  await visit(server, `/matches/${timed.id}`, async (page) => {
    const mean = region(page, "Time a move").locator("[data-label=Mean]").first();
    await assertShows(mean, 1000 * timed.report.players[0].time.mean_seconds);
    await page.goto(`/matches/${untimed.id}`);
    await region(page, "Players").waitFor();
    assert.equal(await region(page, "Time a move").count(), 0);
  });
});

test("the openings say how much of the book they cover, and Compare why a run has no line", async () => {
  const played = await server.call("/api/runs/1/openings");
  const { lines, tournament_lines } = await server.call("/api/runs/1/book");
  assert.ok(lines === 24 && played.length <= tournament_lines && tournament_lines < lines);
  await visit(server, "/runs/1/openings", async (page) => {
    await page.getByText(`have played ${played.length} of the book's 24 openings`).waitFor();
    await page.getByText(`proofs keep ${24 - tournament_lines} for themselves`).waitFor();
    await page.goto("/compare?runs=1&whose=champion");
    await page.getByText(/Run #1.*hand is not one of its yardsticks/).waitFor();
  });
});

test("a download is named for its run in any script, and for its filters", () =>
  visit(server, "/runs/1/games?outcome=white_wins", async (page) => {
    const nameOf = async (role, name) =>
      (await download(server, page.getByRole(role, { name }))).name;
    assert.equal(await nameOf("link", "Download PGN"), "Ночной-поиск-games-outcome-white-wins.pgn");
    await input(page, "Kind").selectOption("tournament");
    assert.equal(
      await nameOf("link", "Download PGN"),
      "Ночной-поиск-games-kind-tournament-outcome-white-wins.pgn",
    );
    await page.goto("/runs/1/log?kind=state");
    assert.equal(await nameOf("button", "Download CSV"), "Ночной-поиск-1-log-state.csv");
  }));

test("terms that cannot be read are taken away, and a click on a move ends Play", async () => {
  const [game] = await server.call("/api/runs/1/games?kind=tournament");
  const steps = async (page) => {
    const terms = region(page, "Terms of the score");
    await terms.getByText("At ply 8 they add up").waitFor();
    await page.route("**/terms*", (route) =>
      route.fulfill({ status: 503, json: { error: "busy" } }),
    );
    await press(page, "Next move (→)");
    await terms.getByText("The terms cannot be read. Busy").waitFor();
    assert.equal(await terms.getByRole("table").count(), 0);
    await page.unroute("**/terms*");
    await press(terms, "Try again");
    await terms.getByText("At ply 9 they add up").waitFor();

    await press(page, "First position (Home)");
    await press(page, "Play");
    await region(page, "Moves").getByRole("button").nth(2).click();
    assert.equal(await page.locator(".stepper .play").innerText(), "Play");
    await page.getByText("Ply 3 of").waitFor();
  };
  await visit(server, `/games/${game.id}?ply=8`, steps, { expected: /503/ });
});

test("lists are typed plainly, and a bad one hides no other fault of the form", () => {
  const steps = async (page) => {
    for (const fold of ["Challenge", "Weights", "Openings", "Evolution"])
      await page.locator("summary").getByText(fold, { exact: true }).click();
    await input(page, "Challenge sprt").fill("0, thirty");
    await press(page.locator("[data-key=start]"), "Remove hand");
    await input(page, "Weights freeze").fill("NoSuchFeature");
    await press(page, "Start run");
    assert.match(await errorOf(page, "challenge.sprt"), /“thirty” is not a number/);
    assert.match(await errorOf(page, "start"), /at least one/);
    assert.match(await errorOf(page, "weights.freeze"), /NoSuchFeature/);

    await input(page, "Starting weights").selectOption("hand");
    await input(page, "Challenge sprt").fill("−5 30");
    await input(page, "Weights freeze").fill("QueenBee.*, Spider.*");
    await input(page, "Weights bounds").fill("Beetle.* low=-1e9 high = 1e9\n\n");
    await input(page, "Openings book").selectOption("Upload a book…");
    const buffer = Buffer.from("wS1;bG1 wS1-;wQ -wS1;bQ bG1-\n");
    await input(page, "Book file").setInputFiles({
      name: "one.txt",
      mimeType: "text/plain",
      buffer,
    });
    await input(page, "Openings require").fill("plies = >= 4\nwhite_first = Spider, Grasshopper");
    await press(page, "Start run");
    await page.waitForURL(/runs\/\d+$/);
    const path = `/api${new URL(page.url()).pathname}`;
    const { challenge, weights, openings } = (await server.call(`${path}/stop`, {})).config;
    assert.deepEqual(
      [challenge.sprt, weights.freeze, weights.bounds, openings.require],
      [
        [-5, 30],
        ["QueenBee.*", "Spider.*"],
        { "Beetle.*": { low: -1e9, high: 1e9 } },
        { plies: ">= 4", white_first: ["Spider", "Grasshopper"] },
      ],
    );
  };
  return visit(server, "/new", steps, { expected: /422/ });
});

test("Show more keeps the rows on screen while a run goes on", async () => {
  const { id } = await server.call("/api/runs", {
    ...TINY,
    generations: undefined,
    max_plies: 20,
    evolution: { population: 4 },
    challenge: { every: 1, pairs: 1 },
  });
  const contests = async () => (await server.call(`/api/runs/${id}/contests?limit=1000`)).length;
  await waitFor("three pages of contests", async () => (await contests()) > 40);
  await visit(server, `/runs/${id}/games`, async (page) => {
    const games = region(page, "Games");
    await games.getByRole("table").waitFor();
    const [before, then] = [await links(games), await contests()];
    await waitFor("newer games", async () => (await contests()) > then + 2);
    await press(games, "Show more");
    await waitFor("a second page", async () => (await links(games)).length === 50);
    assert.deepEqual((await links(games)).slice(0, 25), before);

    // This list follows the run, so its next page is held back until newer rows have come.
    await follow(page, "Standings");
    const list = region(page, "Challenges, proofs and the ladder");
    const shown = () =>
      list
        .locator("a[href*=contest]")
        .evaluateAll((all) => all.map(({ href }) => Number(href.split("=")[1])));
    let onScreen;
    await page.route("**/contests?*offset=20", async (route) => {
      onScreen = await shown();
      const count = await contests();
      await waitFor("newer contests", async () => (await contests()) > count + 22);
      await server.call(`/api/runs/${id}/stop`, {});
      await route.continue();
    });
    await press(list, "Show more");
    await list.getByRole("button", { name: "Show the newest" }).waitFor();
    const all = (await server.call(`/api/runs/${id}/contests?limit=1000`)).map(({ id }) => id);
    const rows = await shown();
    assert.ok(rows.length > 20);
    assert.deepEqual(rows, all.slice(all.indexOf(onScreen[0])).slice(0, rows.length));
    await press(list, "Show the newest");
    await waitFor("the newest", async () => (await shown())[0] === all[0]);
  });
});

test("a measurement against two yardsticks has one bar, and outlasts Extend and a restart", async () => {
  const proof = { ...TINY.proof, pairs: 0, yardsticks: ["random", "random @name=dice"] };
  async function stopped(final_pairs) {
    const config = {
      ...TINY,
      generations: undefined,
      stop: { minutes: 60 },
      proof: { ...proof, final_pairs },
    };
    const { id } = await server.call("/api/runs", config);
    await server.call(`/api/runs/${id}/stop`, {});
    return id;
  }
  const [empty, id] = [await stopped(0), await stopped(50_000)];
  const steps = async (page) => {
    await press(page, "Measure the champion");
    await page.locator(".toast.failed", { hasText: "final_pairs" }).waitFor();

    await page.goto(`/runs/${id}/log`);
    await press(page, "Measure the champion");
    const bar = group(page, "Measuring").getByText(/of 20\d,\d{3} games/);
    const played = async () =>
      parseInt((await bar.innerText()).match(/: ([\d,]+) of/)[1].replaceAll(",", ""));
    async function goesOn() {
      const before = await played();
      await waitFor("more games", async () => (await played()) > before);
    }
    await goesOn();
    await server.call(`/api/runs/${id}/extend`, { minutes: 15 });
    await region(page, "Event log")
      .getByText(/stop.minutes from 60 to 75/)
      .waitFor();
    await goesOn();
    await server.kill();
    await page.getByText("Offline", { exact: true }).waitFor();
    await server.start();
    await page.getByText("Live", { exact: true }).waitFor();
    await goesOn();
    await assertTidy(page);
  };
  await visit(server, `/runs/${empty}`, steps, { expected: /409|ERR_/ });
});
