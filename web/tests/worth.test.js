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

    await press(card, "Play");
    await card.getByRole("link", { name: /games$/ }).waitFor();
    const [match] = await server.call("/api/matches");
    await server.call(`/api/matches/${match.id}/stop`, {});
    assert.equal(match.name, "Worth of Held in run 1");
    await assertTidy(page);
  }));
