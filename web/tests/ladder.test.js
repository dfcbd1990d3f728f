// A run's ladder of champions, and what the pages say of its trend.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertShows,
  assertTidy,
  choose,
  column,
  follow,
  group,
  input,
  PHONE,
  region,
  serve,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const server = await serve({ after });
const run = await server.finishRun({ ...TINY, generations: 12 });
const ladder = await server.call("/api/runs/1/ladder");
const DOUBLING = "Over the last doubling of CPU time";

/** Opens the run's page as if the server had said this of the run. No tiny run has a trend. */
async function openAs(page, changes) {
  await page.route("**/api/runs/1", (route) => route.fulfill({ json: { ...run, ...changes } }));
  await page.goto("/runs/1");
  await region(page, "Ladder").waitFor();
}

test("the ladder comes first, on a log scale, and its champion reigns to the present", () =>
  visit(server, "/runs/1", async (page) => {
    const card = region(page, "Ladder");
    await card.getByText("CPU time (log scale)").waitFor();
    assert.equal(await page.locator("main .card").first().getAttribute("aria-label"), "Ladder");
    const overStart = group(card, "Over the start");
    await assertShows(overStart.locator(".elo b"), ladder.at(-1).elo);
    assert.match(
      await overStart.innerText(),
      new RegExp(`${run.champion.games} fresh games against the start, at depth 1`),
    );

    const marks = await card.locator(".plot .marks").getAttribute("d");
    const xs = [...marks.matchAll(/M([\d.]+)/g)].map((match) => Number(match[1]));
    assert.equal(xs.length, ladder.length);
    assert.ok(ladder.length >= 3, "the run has too few champions to show a scale");
    // The start is drawn one doubling before the first new champion.
    const doublings = Math.log2(ladder.at(-1).total_cpu_seconds / ladder[1].total_cpu_seconds);
    assert.ok(Math.abs((xs.at(-1) - xs[1]) / (xs[1] - xs[0]) - doublings) < 0.01);

    await choose(card, "Games");
    await card.locator(".plot").press("End");
    const tip = await card.locator(".tip").innerText();
    assert.deepEqual(tip.split(/\n+/).slice(0, 2), [
      `Games played: ${run.games.toLocaleString("en-US")}`,
      run.champion.name,
    ]);
  }));

test("the page is headed by games against the start, and a sum of steps is named as that", () =>
  visit(server, "/runs/1", async (page) => {
    const direct = { ...run.trend.over_start, elo: 790, elo_low: 687, elo_high: 893 };
    await openAs(page, { trend: { ...run.trend, over_start: direct } });
    const card = region(page, "Ladder");
    assert.match(await card.locator("h2").innerText(), /790 Elo stronger than the start/);
    await card.getByText("Sum of steps, in Elo").waitFor();

    const sum = { ...direct, basis: "steps", elo: 1117, elo_low: 900, elo_high: 1334 };
    await openAs(page, { trend: { ...run.trend, over_start: sum } });
    await assertShows(group(card, "Over the start, as a sum of steps").locator(".elo b"), 1117);
    assert.match(await card.locator("h2").innerText(), /than hand$/);
  }));

test("only the server's trend says that a run is still improving", () =>
  visit(server, "/runs/1", async (page) => {
    const trends = [
      [
        { state: "improving", verdict: "improving", elo: 60, elo_low: 20, elo_high: 100 },
        /^↗ Still improving when it ended$/,
      ],
      [
        { state: "early", verdict: "probably_flat", elo: -40, elo_low: -150, elo_high: 70 },
        /^→ Probably little more/,
      ],
      [
        { state: "early", verdict: "probably_improving", elo: 90, elo_low: -10, elo_high: 190 },
        /^↗ Probably more/,
      ],
      [{ state: "flat", verdict: "flat", elo: 5, elo_low: -10, elo_high: 20 }, /^→ No clear gain/],
    ];
    for (const [trend, words] of trends) {
      await openAs(page, { trend: { ...run.trend, ...trend, over: ladder[0] } });
      assert.match(await group(page, DOUBLING).locator("[data-trend]").innerText(), words);
      await assertShows(group(page, DOUBLING).locator(".elo b"), trend.elo);
    }
    assert.equal(await page.getByRole("note", { name: "Advice" }).count(), 0);
  }));

test("a run with nothing more to give shows its advice, as text", () =>
  visit(
    server,
    "/runs/1",
    async (page) => {
      const trend = {
        state: "flat",
        elo: null,
        elo_low: null,
        elo_high: null,
        over: run.champion,
        generations: 40,
      };
      await openAs(page, { trend: { ...run.trend, ...trend, advice: "try <b>a network</b>" } });
      assert.match(
        await page.getByRole("note", { name: "Advice" }).innerText(),
        /Try <b>a network<\/b>\./,
      );
      assert.match(await group(page, DOUBLING).innerText(), /has not changed in 40 generations/);
      assert.equal(await group(page, DOUBLING).locator(".elo").count(), 0);
      await assertTidy(page);
    },
    PHONE,
  ));

test("a champion that is not rated yet does not take its forerunner's rating", () =>
  visit(server, "/runs/1", async (page) => {
    const champion = { ...run.champion, id: run.champion.id + 1, name: "g13.fit", generation: 13 };
    await openAs(page, { champion, generation: 20 });
    const card = region(page, "Ladder");
    assert.match(await card.locator("h2").innerText(), /^The last rated champion is/);
    await choose(card, "Generation");
    await card.locator(".plot").press("End");
    assert.match(await card.locator(".tip").innerText(), /^Generation: 13\s/);
  }));

test("the overview gives the gain over the start first", () =>
  visit(server, "/", async (page) => {
    const first = region(page, "All runs").locator("td:has(.elo)").first();
    assert.equal(await first.getAttribute("data-label"), "Gain over the start");
    await assertShows(first.locator(".elo b"), ladder.at(-1).elo);
  }));

test("the ladder's contests and games are listed", () =>
  visit(server, "/runs/1/standings", async (page) => {
    const contests = region(page, "Challenges, proofs and the ladder");
    await contests.waitFor();
    assert.ok((await column(contests, 1)).includes("Ladder"));
    await follow(page, "Games");
    await input(page, "Kind").selectOption("Ladder");
    const kinds = async () => [...new Set(await column(page, 6))];
    await waitFor("only the ladder's games", async () => (await kinds()).join() === "Ladder");
  }));
