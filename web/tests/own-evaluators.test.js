// Runs of what users bring: an outside engine, and a feature file. Runs of search margins.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import {
  assertTidy,
  BINARY,
  column,
  download,
  errorOf,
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
} from "./fixture.js";

const ENGINE = `uhp:'${BINARY}' uhp --weights hand`;
const FEATURES = `base = "mzinga"

[[feature]]
name = "Crowded"
count = "pieces"
require = { enemy_neighbors = ">= 1" }
by = "bug"
`;

const BRIEF = {
  ...TINY,
  game_type: "Base",
  generations: 1,
  max_plies: 20,
  evolution: { population: 4 },
  challenge: { pairs: 2 },
  proof: { ...TINY.proof, pairs: 0, final_pairs: 2 },
};

const server = await serve({ after }, { flags: ["--allow-engine", ENGINE] });
const isPost = (request) => request.method() === "POST";

test("an engine run is called that, and never speaks of weights or of hand", async () => {
  const run = await server.finishRun({
    ...BRIEF,
    name: "mine",
    engine: {
      command: ENGINE,
      options: [{ name: "QuiescentSearchMaxDepth", start: 0, low: 0, high: 1, step: 1 }],
    },
  });
  const steps = async (page) => {
    for (const path of [
      "/",
      "/compare?whose=champion",
      `/individuals/${run.champion.id}`,
      `/runs/${run.id}`,
    ]) {
      await page.goto(path);
      await page.getByText("· engine run").waitFor();
      const text = await page.locator("main").innerText();
      const withoutItsCommand = text.replace("uhp --weights hand", "");
      assert.doesNotMatch(withoutItsCommand, /\bhand\b|mzinga|weights/i, path);
      await assertTidy(page);
    }
    await follow(page, "Parameters");
    const { games, parameters } = await server.call(`/api/runs/${run.id}/parameters`);
    const report = region(page, "Parameters");
    await report.getByText(`Judged from ${games} tournament games`).waitFor();
    assert.deepEqual(await column(report, 1), [parameters[0].name]);
    assert.deepEqual(await column(report, 3), [String(parameters[0].value)]);
    assert.match(
      (await column(report, 4))[0],
      new RegExp(`^${parameters[0].guess}\\s+at its \\w+ bound`),
    );
    await assertTidy(page);
  };
  await visit(server, "about:blank", steps, PHONE);
});

test("a run of search margins shows them, and offers only the format that holds them", async () => {
  const run = await server.finishRun({ ...BRIEF, margins: ["futility_margin"] });
  assert.deepEqual(run.formats, ["json"]);
  const shown = execFileSync(BINARY, ["runs", "--server", server.url, "show", "latest"]);
  assert.match(String(shown), /tunes +search margins for Base/);
  await visit(server, `/runs/${run.id}`, async (page) => {
    await page.getByText("· search margins").waitFor();
    await page.getByText("Only JSON can hold search margins.").waitFor();
    await follow(page, "Margins");
    await page.getByText("The search margins of the champion").waitFor();
    assert.deepEqual(await column(region(page, "Parameters"), 1), ["futility_margin"]);
  });
});

test("the form does not show a weights run's defaults for an engine run", () =>
  visit(server, "/new", async (page) => {
    await page.getByText("Standard", { exact: true }).click();
    await page.getByText("Engine", { exact: true }).click();
    const shown = async () => [
      await input(page, "Evolution strategy").locator(":checked").textContent(),
      await input(page, "Proof final pairs").getAttribute("placeholder"),
      await input(page, "Max plies").getAttribute("placeholder"),
    ];
    const [strategy, , plies] = await shown();
    assert.equal(strategy, "Default: genetic");
    await input(page, "Engine command").fill(ENGINE);
    assert.deepEqual(await shown(), ["Automatic", "Automatic", plies]);
  }));

test("a match gives an engine its options, and other players none", () => {
  const steps = async (page) => {
    const [first, second] = [group(page, "Player 1"), group(page, "Player 2")];
    await first.getByRole("combobox", { name: "Player 1" }).selectOption(ENGINE);
    assert.ok(await input(second, "Engine options").isHidden());
    await input(page, "Pairs of games").fill("1");
    await input(region(page, "Search"), "Search depth").fill("1");
    for (const [typed, words] of [
      ["QuiescentSearchMaxDepth", /NAME=VALUE/],
      ["QuiescentSearchMaxDepth=/etc/x", /--allow-engine/],
      ["Missing=1", /Missing/],
    ]) {
      await input(first, "Engine options").fill(typed);
      await press(page, "Start match");
      assert.match(await errorOf(page, "players[0]"), words);
    }
    await input(first, "Engine options").fill("QuiescentSearchMaxDepth = 0,");
    const posted = page.waitForRequest(isPost);
    await press(page, "Start match");
    assert.equal((await posted).postDataJSON().players[0], `${ENGINE} @QuiescentSearchMaxDepth=0`);
    await shownState(page, "finished");
  };
  return visit(server, "/matches/new", steps, { expected: /422/ });
});

test("a feature file is uploaded, shown, and handed on to a run from one of its individuals", () => {
  const steps = async (page) => {
    const upload = (text) =>
      input(page, "Feature file").setInputFiles({
        name: "mine.toml",
        mimeType: "text/plain",
        buffer: Buffer.from(text),
      });
    await input(page, "Features").selectOption("Upload a feature file…");
    await upload(FEATURES.replace("enemy_neighbors", "enemies"));
    await press(page, "Start run");
    assert.match(await errorOf(page, "features"), /Crowded.*enemies/);
    await upload(`\ufeff${FEATURES.replaceAll("\n", "\r\n")}`);
    await page.route("**/api/runs", (route) => {
      const { features, start } = route.request().postDataJSON();
      return route.fallback({ postData: { ...TINY, generations: 1, features, start } });
    });
    await press(page, "Start run");
    await shownState(page, "finished");
    const first = await server.call(`/api${new URL(page.url()).pathname}`);
    assert.match(first.features, /^mzinga\+file-/);

    await follow(page, "Config");
    const runFile = page.getByRole("link", { name: "Download", exact: true });
    assert.match((await download(server, runFile)).text, /name = "Crowded"/);
    await follow(page, "Weights");
    await region(page, "Weights by bug").getByText("Crowded").first().waitFor();
    await assertTidy(page);
    await follow(page, first.champion.name);
    await follow(page, "Start a run from it");
    await input(page, "Features")
      .getByText(`The feature file of run #${first.id}`)
      .waitFor({ state: "attached" });
    await press(page, "Start run");
    await shownState(page, "finished");
    const second = await server.call(`/api${new URL(page.url()).pathname}`);
    assert.deepEqual([second.id, second.features], [first.id + 1, first.features]);
  };
  return visit(server, "/new", steps, { expected: /422/ });
});
