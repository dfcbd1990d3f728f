// What a run's features are worth.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertTidy,
  column,
  download,
  input,
  numberIn,
  press,
  region,
  serve,
  TINY,
  visit,
} from "./fixture.js";

const server = await serve({ after });
const feature = [{ name: "Held", count: "pieces", require: { locked: true } }];
await server.finishRun({
  ...TINY,
  game_type: "Base",
  features: { base: "mzinga", feature },
  generations: 1,
  tournament: { pairs: 20 },
});

test("a candidate has its gain, its match and a place in a feature file", () =>
  visit(server, "/runs/1/weights", async (page) => {
    const worth = await server.call("/api/runs/1/worth?select=4");
    const card = region(page, "What features are worth");
    await input(card, "Features to select").fill("4");
    await press(card, "Measure");
    await card.getByText("The best 4 features").waitFor();
    const [gain] = await column(card.locator(".table").first(), 3);
    assert.ok(Math.abs(numberIn(gain) - worth.candidates[0].gain.percent) < 0.006, gain);
    const file = await download(
      server,
      card.getByRole("button", { name: "Download feature file" }),
    );
    assert.equal(file.text, worth.selection_file);

    const csv = await download(server, card.getByRole("button", { name: "Download CSV" }).first());
    const [names, values] = csv.text
      .trim()
      .split("\r\n")
      .map((line) => line.split(","));
    const { percent, low, high } = worth.candidates[0].gain;
    assert.deepEqual(
      ["", "_low", "_high"].map((end) =>
        Number(values[names.indexOf(`gain_in_fit_percent${end}`)]),
      ),
      [percent, low, high],
    );

    await card.getByRole("button", { name: "Play" }).dblclick();
    const result = card.getByRole("link", { name: /games$/ });
    await result.click();
    await page.waitForURL("**/matches/*");
    await region(page, "Players").waitFor();
    const [match, ...others] = await server.call("/api/matches");
    await server.call(`/api/matches/${match.id}/stop`, {});
    assert.deepEqual([match.name, others], ["Worth of Held in run 1", []]);
    await page.goBack();
    await result.waitFor();
    await assertTidy(page);

    // The match was one of the old fits, and says nothing of new ones.
    await press(card, "Measure");
    await card.getByRole("button", { name: "Play" }).waitFor();
    assert.equal(await result.count(), 0);
  }));
