// Starting and steering runs, on a server whose state each test owns.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer,
  download,
  errorOf,
  figure,
  follow,
  group,
  input,
  press,
  region,
  serve,
  shownState,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const ENDLESS = { ...TINY, generations: undefined };

async function advance(page) {
  const before = await figure(page, "Generation");
  await waitFor("a new generation", async () => (await figure(page, "Generation")) > before);
}

test("a run made in the form advances without a reload, pauses and resumes", async (t) => {
  const server = await serve(t);
  await visit(server, "/", async (page) => {
    await page.evaluate(() => (window.neverReloaded = true));
    await follow(page, "Start your first run");
    await input(page, "Name").fill("from the form");
    await input(page, "Game type").selectOption("Base");
    await input(page, "Generations").fill("100000");
    await page.getByText("Tournament", { exact: true }).click();
    await input(page, "Tournament pairs").fill("1");
    await page.getByText("Challenge", { exact: true }).click();
    await input(page, "Challenge every").fill("1000");
    await press(page, "Start run");

    await shownState(page, "running");
    const { name, game_type, config } = await server.call("/api/runs/1");
    assert.deepEqual([name, game_type, config.tournament.pairs], ["from the form", "Base", 1]);
    await advance(page);
    const curve = region(page, "Population and champions").locator(".plot .line").first();
    const drawn = await curve.getAttribute("d");
    await waitFor("the curve to grow", async () => (await curve.getAttribute("d")) !== drawn);

    // By keyboard, which works only if live updates leave the focus alone.
    await page.getByRole("button", { name: "Pause" }).focus();
    await advance(page);
    await page.keyboard.press("Enter");
    await shownState(page, "paused");
    assert.equal((await server.call("/api/runs/1")).state, "paused");
    await page.keyboard.press("Enter");
    await shownState(page, "running");
    await advance(page);
    assert.ok(await page.evaluate(() => window.neverReloaded));
  });
});

test("the form sends only what the user set, and the rest is shown as automatic", async (t) => {
  const server = await serve(t, { workers: 0 });
  await visit(
    server,
    "/new?preset=Standard",
    async (page) => {
      const hint = (label) => input(page, label).getAttribute("placeholder");
      for (const label of ["Search depth", "Search quiescence", "Network units", "Fit every"])
        assert.equal(await hint(label), "Automatic", label);
      assert.equal(await hint("Seed"), "1");
      assert.equal(await page.locator("[data-key=auto]").count(), 0);

      // This is the default depth, and it holds all the same. So does the rest of its table.
      await input(page, "Search depth").fill("2");
      assert.equal(await hint("Search quiescence"), "2");
      await input(page, "Generations").fill("3");
      await input(page, "Features").selectOption("network");
      const posted = page.waitForRequest((request) => request.method() === "POST");
      await press(page, "Start run");
      assert.deepEqual((await posted).postDataJSON(), {
        features: "network",
        generations: 3,
        search: { depth: 2 },
      });

      await follow(page, "Config");
      const file = await region(page, "Run file").locator("pre").innerText();
      assert.match(file, /\[search\]\ndepth = 2\n/);
      assert.match(file, /\[network\]\n# units is automatic\n/);
      assert.match(file, /\n# pairs is automatic\nfinal_pairs = \d/);
      await press(page, "Copy");
      await page.getByText("Copied the run file").waitFor();
      assert.match(await page.evaluate(() => navigator.clipboard.readText()), /\nunits = \d/);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );
});

/** A run that has played a generation and is then paused or stopped. */
async function haltedRun(server, action, final_pairs) {
  const { id } = await server.call("/api/runs", {
    ...ENDLESS,
    proof: { ...TINY.proof, final_pairs, yardsticks: ["random"] },
  });
  await waitFor("a generation", async () => (await server.call(`/api/runs/${id}`)).generation > 0);
  await server.call(`/api/runs/${id}/${action}`, {});
}

test("the champion of a stopped run is measured, once", async (t) => {
  const server = await serve(t);
  await haltedRun(server, "stop", 12);
  await visit(server, "/runs/1", async (page) => {
    await press(page, "Measure the champion");
    await region(page, "Champion").getByRole("link", { name: "24 fresh games" }).waitFor();
    await group(page, "Measuring").waitFor({ state: "detached" });
    await page.getByRole("button", { name: "Measure the champion", disabled: true }).waitFor();
    assert.equal((await server.call("/api/runs/1")).state, "stopped");
  });
});

test("measuring a paused run shows its games, until the run is resumed", async (t) => {
  const server = await serve(t);
  await haltedRun(server, "pause", 5000);
  await visit(server, "/runs/1/log", async (page) => {
    await press(page, "Measure the champion");
    const notice = group(page, "Measuring");
    await notice
      .getByText(/against random: [1-9][\d,]* of 10,000 games. The run stays paused/)
      .waitFor();
    await press(page, "Resume");
    await shownState(page, "running");
    assert.equal(await notice.count(), 0);
    assert.ok(await page.getByRole("button", { name: "Measure the champion" }).isDisabled());
  });
});

test("the page says when the server is away, and catches up when it returns", async (t) => {
  const server = await serve(t);
  await server.call("/api/runs", ENDLESS);
  const steps = async (page) => {
    const banner = page.getByRole("alert").getByText("The server is not answering");
    await advance(page);
    assert.ok(await banner.isHidden());
    await server.kill();
    await banner.waitFor();
    await server.start();
    await banner.waitFor({ state: "hidden" });
    await advance(page);
    await advance(page);

    await server.kill();
    await follow(page, "Log");
    await page.getByText("This page cannot be shown").waitFor();
    await server.start();
    await region(page, "Event log").waitFor();
  };
  await visit(server, "/runs/1", steps, { expected: /net::ERR_/ });
});

test("a bad setting or upload is explained beside its field, and a good upload is used", async (t) => {
  const server = await serve(t, { workers: 0 });
  const steps = async (page) => {
    async function upload(name, buffer) {
      await page
        .locator("[data-key=start] input[type=file]")
        .setInputFiles({ name, mimeType: "application/json", buffer });
      await page.getByRole("button", { name: `Remove ${name}` }).waitFor();
    }

    await page.getByText("Challenge", { exact: true }).click();
    await input(page, "Challenge sprt").fill("[30, 0]");
    await page.getByText("Challenge", { exact: true }).click();
    await press(page, "Start run");
    assert.ok(await errorOf(page, "challenge.sprt"));
    await input(page, "Challenge sprt").fill("");

    await upload("broken.json", Buffer.from("{"));
    await press(page, "Start run");
    assert.match(await errorOf(page, "start"), /broken\.json/);
    await press(page, "Remove broken.json");

    await upload("dash.csv", Buffer.from("feature,weight\nBeetle.InPlayWeight,\x968", "latin1"));
    await press(page, "Start run");
    await page
      .getByText(/line 2 has a character that is not UTF-8/)
      .first()
      .waitFor();
    await press(page, "Remove dash.csv");

    const weights = { "SoldierAnt.InPlayWeight": 12.5 };
    const file = JSON.stringify({ format: 1, features: "mzinga", game_type: "Base+MLP", weights });
    await upload("mine.json", Buffer.from(`\ufeff${file}`, "utf16le"));
    await press(page, "Start run");
    await follow(page, "Weights");
    await region(page, "What matters most")
      .getByRole("row", { name: /SoldierAnt.InPlayWeight.*\+12\.5/ })
      .waitFor();
  };
  await visit(server, "/new", steps, { expected: /422/ });
});

test("a run can be extended, renamed, given a share, cloned, stopped and deleted", async (t) => {
  const server = await serve(t);
  await server.finishRun({ ...TINY, generations: 1 });
  await visit(server, "/runs/1", async (page) => {
    await answer(page, "Name and share", { Name: "renamed", Share: "3" }, "Save");
    await page.getByRole("heading", { name: "renamed" }).waitFor();
    await answer(page, "Extend", { "More generations": "50000" }, "Extend");
    await shownState(page, "running");
    await answer(page, "Stop", {}, "Stop");
    await shownState(page, "stopped");
    const { share, generations } = await server.call("/api/runs/1");
    assert.deepEqual([share, generations], [3, 50001]);

    await answer(page, "Clone", { Seed: "7" }, "Clone");
    await page.getByRole("heading", { name: "renamed (copy)" }).waitFor();
    assert.equal((await server.call("/api/runs/2")).seed, 7);

    await page.goBack();
    await shownState(page, "stopped");
    await answer(page, "Delete", {}, "Delete");
    await region(page, "All runs").waitFor();
    assert.deepEqual(await page.locator(".run-name").allInnerTexts(), ["renamed (copy)"]);
  });
});

test("a change asks for the token until it is right, and then no more", async (t) => {
  const server = await serve(t, { token: "open-sesame-open-sesame", workers: 0 });
  await server.call("/api/runs", ENDLESS);
  const steps = async (page) => {
    await press(page, "Pause");
    await input(page, "Token").fill("a guess");
    await press(page, "Continue");
    await page.getByText("refused that token").waitFor();
    assert.equal((await server.call("/api/runs/1")).state, "running");
    await input(page, "Token").fill(server.token);
    await press(page, "Continue");
    await shownState(page, "paused");
    await press(page, "Resume");
    await shownState(page, "running");
  };
  await visit(server, "/runs/1", steps, { expected: /401/ });
});

test("a run's name stays text, in pages and in spreadsheets", async (t) => {
  const server = await serve(t, { workers: 0 });
  const names = ["<script>", "<img src=x onerror=alert(1)>", '=1+1,"two"'];
  for (const name of names) await server.call("/api/runs", { ...TINY, name });
  await visit(server, "/", async (page) => {
    const runs = region(page, "All runs");
    const { text } = await download(server, runs.getByRole("button", { name: "Download CSV" }));
    assert.ok(text.includes(`\r\n"'=1+1,""two""",running,`), text);
    assert.deepEqual(await page.locator(".run-name").allInnerTexts(), names.toReversed());
    assert.equal(await page.locator("main script, main img").count(), 0);
    await follow(page, "<script>");
    await shownState(page, "running");
    assert.equal(await page.locator("h1 span").first().innerText(), "<script>");
    assert.match(await page.title(), /^<script>/);
  });
});
