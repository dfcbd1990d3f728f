// A run's disk, its verdict, and giving it a limit from its page.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer,
  assertShows,
  assertTidy,
  errorOf,
  group,
  input,
  PHONE,
  press,
  serve,
  shownState,
  TINY,
  visit,
} from "./fixture.js";

const fact = (page, name) => page.locator(`dt:text-is("${name}") + dd`);

test("a run with no limit is given one, and ends with a verdict and a forecast", async (t) => {
  const server = await serve(t);
  await server.call("/api/runs", { ...TINY, generations: undefined });
  await visit(server, "/runs/1", async (page) => {
    assert.match(await fact(page, "Disk").innerText(), /^[\d.]+ [kM]?B$/);
    assert.equal(await fact(page, "Disk at its limit").count(), 0);
    const limits = { "Generations in all": "3", "Least gain, in Elo": "25" };
    await answer(page, "Set a limit", limits, "Save");
    await shownState(page, "finished");

    const run = await server.call("/api/runs/1");
    assert.deepEqual([run.generations, run.config.stop.gain], [3, 25]);
    await page.reload();
    await assertShows(
      group(page, "Another doubling").locator(".elo b"),
      run.trend.next_doubling.elo,
    );
    assert.match(await page.locator(".ladder [data-trend]").innerText(), /^[↗→]/);
    await assertTidy(page);
  });
});

test("a run that will not fit says what to set, and its page can set that", async (t) => {
  const server = await serve(t, { workers: 0 });
  await server.call("/api/runs", { ...TINY, generations: undefined, stop: { games: 1e12 } });
  const steps = async (page) => {
    assert.match(await fact(page, "Disk at its limit").innerText(), /^about [\d.]+ TB$/);
    const warning = group(page, "Warnings").getByText("will not fit");
    const [, games] = (await warning.innerText()).match(/stop\.games = (\d+)/);
    await assertTidy(page);

    await press(page, "Limits");
    await input(page, "Least gain, in Elo").fill("1");
    await press(page, "Save");
    assert.match(await errorOf(page, "stop.gain"), /5/);
    await press(page, "Cancel");

    await answer(page, "Limits", { "Games in all": games }, "Save");
    await warning.waitFor({ state: "detached" });
  };
  await visit(server, "/runs/1", steps, PHONE);
});
