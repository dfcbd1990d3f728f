// The pages do what was asked, and say what happened.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  answer,
  choose,
  column,
  download,
  errorOf,
  FEEBLE,
  follow,
  group,
  input,
  PHONE,
  press,
  region,
  serve,
  shownState,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const played = await serve({ after });
const classic = await played.finishRun({
  ...TINY,
  name: "old style",
  features: "classic",
  start: [{ ...FEEBLE, content: FEEBLE.content.replace("mzinga", "classic") }],
  stop: { minutes: 90 },
  proof: { ...TINY.proof, yardsticks: ["random"] },
});
const isWrite = (request) => request.method() !== "GET";

/** Holds back the requests that match until the function that it gives is called. */
async function holdBack(page, url, wanted = () => true) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(url, async (route) => {
    if (wanted(route.request())) await released;
    await route.fallback();
  });
  return release;
}

test("the form shows all its faults, keeps its entries, and sends what its menus show", async (t) => {
  const server = await serve(t, { workers: 0 });
  const steps = async (page) => {
    await page.getByText("Proof", { exact: true }).click();
    await input(page, "Proof final pairs").fill("7");
    await page.getByText("Proof", { exact: true }).click();
    await page.getByText("Standard", { exact: true }).click();
    await page.getByText("Your own entries stay as they are: Proof final pairs.").waitFor();

    await input(page, "Starting weights").selectOption("champion");
    await input(page, "Yardsticks").selectOption("random");
    await input(page, "Generations").fill("2.5");
    await page.getByText("Evolution", { exact: true }).click();
    await input(page, "Evolution population").fill("1");
    await page.getByText("Openings", { exact: true }).click();
    await input(page, "Openings build").fill("0");
    await input(page, "Openings adaptive").selectOption("true");
    await press(page, "Start run");
    await page.getByText("3 fields need a change.").waitFor();
    assert.ok(await errorOf(page, "generations"));
    assert.match(await errorOf(page, "evolution.population"), /greater than or equal to 2/);
    assert.match(await errorOf(page, "openings.build"), /0 means no book/);

    await follow(page, "Matches");
    await region(page, "All matches").waitFor();
    await page.goBack();
    await input(page, "Generations").fill("3");
    await input(page, "Evolution population").fill("8");
    await input(page, "Openings adaptive").selectOption("false");
    const posted = page.waitForRequest(isWrite);
    await press(page, "Start run");
    assert.deepEqual((await posted).postDataJSON(), {
      generations: 3,
      start: ["champion"],
      evolution: { population: 8 },
      proof: { yardsticks: ["hand", "random"], final_pairs: 7 },
      openings: { build: 0 },
    });

    await group(page, "Warnings").getByText("there are no workers").waitFor();
    await region(page, "Champion").getByText("No challenge has been decided yet").waitFor();
    await follow(page, "Runs");
    await region(page, "All runs").getByText("There are no workers").waitFor();
  };
  await visit(server, "/new", steps, { expected: /422/ });
});

test("the controls stay in place, send only what was edited, and cannot seem to cancel", async (t) => {
  const server = await serve(t, { workers: 0 });
  await server.call("/api/runs", { ...TINY, generations: undefined, stop: { minutes: 60 } });
  await visit(server, "/runs/1/log", async (page) => {
    const stop = page.getByRole("button", { name: "Stop" });
    const place = await stop.boundingBox();
    await press(page, "Pause");
    await shownState(page, "paused");
    assert.deepEqual(await stop.boundingBox(), place);
    await page.setViewportSize(PHONE.viewport);
    const placeOnPhone = await stop.boundingBox();
    await press(page, "Resume");
    await shownState(page, "running");
    assert.deepEqual(await stop.boundingBox(), placeOnPhone);
    await press(page, "Pause");
    // The second click of a double click would undo the first.
    await page.getByRole("button", { name: "Resume" }).dispatchEvent("click", { detail: 2 });

    await answer(page, "Extend", { "More minutes": "15" }, "Extend");
    await press(page, "Name and share");
    await server.call("/api/runs/1", { share: 5 }, "PATCH");
    await input(page, "Name").fill("renamed");
    const release = await holdBack(page, "**/api/runs/1", isWrite);
    await press(page, "Save");
    assert.ok(await page.getByRole("button", { name: "Cancel" }).isDisabled());
    await page.keyboard.press("Escape");
    assert.ok(await page.getByRole("dialog").isVisible());
    release();
    await page.getByRole("heading", { name: "renamed" }).waitFor();
    const { state, share, config } = await server.call("/api/runs/1");
    assert.deepEqual([state, share, config.stop.minutes], ["paused", 5, 75]);
  });
});

test("a failure's message goes when a retry works or the server is back", async (t) => {
  const server = await serve(t, { workers: 0 });
  await server.call("/api/runs", TINY);
  const steps = async (page) => {
    const failure = page.locator(".toast.failed");
    const refuse = (route) => route.fulfill({ status: 507, json: { error: "the disk is full" } });
    await page.route("**/pause", refuse, { times: 1 });
    await press(page, "Pause");
    await failure.getByText("the disk is full").waitFor();
    await press(page, "Pause");
    assert.equal(await failure.count(), 0);
    await shownState(page, "paused");

    await press(page, "Clone");
    await server.kill();
    const dialog = page.getByRole("dialog");
    await press(dialog, "Clone");
    await dialog.getByText("The server is not answering.").waitFor();
    await server.start();
    await dialog.getByText("The server is not answering.").waitFor({ state: "detached" });
  };
  await visit(server, "/runs/1/log", steps, { expected: /507|net::ERR_/ });
});

test("a run that has gained nothing says that its figure is its start's", async (t) => {
  const server = await serve(t);
  const proof = { ...TINY.proof, yardsticks: ["random"], pairs: 10 };
  await server.call("/api/runs", {
    ...TINY,
    generations: 1e6,
    proof,
    fit: { every: 0 },
    challenge: { every: 1e6 },
  });
  await waitFor(
    "the proof",
    async () => (await server.call("/api/runs/1")).champion.yardsticks[0]?.games === 20,
  );
  await server.call("/api/runs/1/stop", {});
  await visit(server, "/", async (page) => {
    await page.getByText("20 games against random").waitFor();
    await page.getByText("This is the run's start").waitFor();
    await page.locator(".run-name").click();
    await page
      .getByRole("heading", { name: /^The start is \d+ Elo stronger than random/ })
      .waitFor();
  });
});

test("games are filtered by an individual's result, and Back keeps the rows", async () => {
  const [start] = await played.call("/api/runs/1/individuals?role=start");
  await visit(played, `/runs/1/games?individual=${start.id}`, async (page) => {
    await input(page, "The individual").selectOption("Lost");
    const winners = () =>
      page
        .locator("tbody tr")
        .evaluateAll((rows) =>
          rows.map(
            ({ cells }) =>
              cells[{ "White wins": 1, "Black wins": 2 }[cells[3].innerText]]?.innerText,
          ),
        );
    await waitFor("only losses", async () =>
      (await winners()).every((name) => name && name !== start.name),
    );

    await press(page, "Any individual");
    await page.waitForURL("**/games");
    await waitFor("all games", async () => (await column(page, 1)).length === 25);
    await press(page, "Show more");
    await waitFor("a second page", async () => (await column(page, 1)).length === 50);
    await follow(page, "Replay");
    await region(page, "Board").waitFor();
    await page.goBack();
    await region(page, "Games").waitFor();
    assert.equal((await column(page, 1)).length, 50);
  });
});

test("a download is named for what it holds, and an empty or refused one is explained", () => {
  const steps = async (page) => {
    const csv = region(page, "Standings").getByRole("button", { name: "Download CSV" });
    assert.equal((await download(played, csv)).name, "old-style-1-standings-2.csv");

    await page.goto("/runs/1/games?ending=forfeit");
    await follow(page, "Download PGN");
    await page.getByText("Nothing to download: no game matches").waitFor();
    await page.route("**format=strings", (route) =>
      route.fulfill({ status: 409, json: { error: "not now" } }),
    );
    await follow(page, "Game strings");
    await page.getByText("not now").waitFor();
  };
  return visit(played, "/runs/1/standings?generation=2", steps, { expected: /409/ });
});

test("the terms say whose count they are, and the keys step after a click on a choice", async () => {
  const games = await played.call("/api/runs/1/games?kind=tournament&limit=50");
  const game = games.find(
    ({ white, black, plies }) => /^g/.test(white.name) && /^g/.test(black.name) && plies > 14,
  );
  await visit(played, `/games/${game.id}?ply=12`, async (page) => {
    const terms = region(page, "Terms of the score");
    await choose(terms, "Black's weights");
    await page.keyboard.press("ArrowRight");
    await terms.getByText("That is Black, so their sign is turned round").waitFor();
    assert.match(page.url(), /by=black/);
    const [names, counts] = [await column(terms, 1), await column(terms, 2)];
    assert.ok(names.length > 0);
    const expected = (name) =>
      name.startsWith("Player.")
        ? "Black, to move"
        : name.startsWith("Opponent.")
          ? "White"
          : "White less Black";
    assert.deepEqual(
      counts.map((text) => text.split("\n")[1]),
      names.map(expected),
    );
  });
});

test("a comparison is within one set, offers every champion, and plays only who is chosen", async () => {
  const { champions } = await played.call("/api/runs/1/curves");
  await visit(played, "/compare", async (page) => {
    await region(page, "Runs").getByText(`tuned at ${classic.search}`).waitFor();
    await follow(page, "Individuals");
    const [a, b] = [group(page, "A"), group(page, "B")];
    assert.equal(await input(b, "Individual").inputValue(), String(champions[0].id));
    const offered = await input(a, "Individual").locator("option").allInnerTexts();
    assert.equal(offered.filter((text) => text.endsWith("champion)")).length, champions.length - 1);

    await input(b, "Generation").fill("999");
    await page.keyboard.press("Enter");
    await page.getByText("Choose an individual on each side.").waitFor();
    assert.ok(await page.getByRole("button", { name: "Play a match" }).isDisabled());
  });
});

test("games of any kind include those of matches", async () => {
  const players = ["run:1", "individual:1"];
  const { id } = await played.call("/api/matches", { players, pairs: 1, search: TINY.search });
  await waitFor("the match", async () => (await played.call(`/api/matches/${id}`)).games === 2);
  await visit(played, "/runs/1/games", async (page) => {
    await region(page, "Games").waitFor();
    assert.deepEqual((await column(page, 6)).slice(0, 2), ["Match", "Match"]);
  });
});

test("a page says that it is loading", () =>
  visit(played, "about:blank", async (page) => {
    const release = await holdBack(page, "**/api/runs?*");
    await page.goto("/");
    await page.getByText("Loading…").waitFor();
    release();
    await region(page, "All runs").waitFor();
    assert.equal(await page.getByText("Loading…").count(), 0);
  }));
