// How the pages explain a network.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  assertShows,
  assertTidy,
  choose,
  column,
  figure,
  numberIn,
  PHONE,
  press,
  region,
  serve,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const server = await serve({ after });
const run = await server.finishRun({
  ...TINY,
  features: "network",
  generations: 1,
  challenge: { every: 1, pairs: 3 },
  proof: { ...TINY.proof, pairs: 1, final_pairs: 1 },
});
// A fit to so few games may lose its challenge, so the tests do not rely on the champion.
const challenges = await server.call("/api/runs/1/contests?kind=challenge");
const challenge = challenges.find(({ a }) => a.name === "g1.fit");
const fit = await server.call(`/api/individuals/${challenge.a.id}`);
const games = await server.call(`/api/runs/1/games?contest=${challenge.id}`);
const game = games.find(({ white, plies }) => white.id === fit.id && plies > 14);
const termsAt = (ply) => server.call(`/api/games/${game.id}/terms?ply=${ply}`);

test("an individual's page shows which inputs matter, and that its weights are only a part", () =>
  visit(
    server,
    `/individuals/${fit.id}`,
    async (page) => {
      const { inputs, units } = fit.network;
      const card = region(page, "The network");
      await card.getByText("the effects do not add up").waitFor();
      assert.equal(await figure(page, "Units"), units);
      assert.equal(await card.locator(".heat").count(), inputs.filter(({ bug }) => bug).length);
      await press(card, `Show all ${inputs.length}`);
      const effects = (await column(card.locator(".table"), 3)).map(numberIn);
      assert.equal(effects.length, inputs.length);
      inputs.forEach(({ effect }, i) =>
        assert.ok(Math.abs(effects[i] - effect) <= 0.005 + effect / 100),
      );

      assert.ok(await page.getByText("only one part of the score").isVisible());
      assert.ok(await page.getByText("Fitted to the run's games", { exact: true }).isVisible());
      assert.deepEqual(await page.locator(".run-head a[download]").allInnerTexts(), ["JSON"]);
      await assertTidy(page);
    },
    PHONE,
  ));

test("the run's weights page and a comparison say whether there is a network", async () => {
  const { network } = await server.call(`/api/individuals/${run.champion.id}`);
  await visit(server, "/runs/1/weights", async (page) => {
    await region(page, "Trajectories").waitFor();
    assert.equal(await region(page, "The network").isVisible(), network !== null);
    assert.equal(await page.getByText("It has no network yet").isVisible(), network === null);

    await page.goto(`/compare/individuals?a=${fit.id}`);
    await page.getByText("only one part of the score of g1.fit,").waitFor();
  });
});

test("a replay gives the network's output beside the terms, and each piece's effect", () =>
  visit(server, `/games/${game.id}?ply=12`, async (page) => {
    const terms = region(page, "Terms of the score");
    const pieces = region(page, "The network, piece by piece");
    const marks = page.locator(".board .effect");
    async function check(ply) {
      const { score, network, terms: linear } = await termsAt(ply);
      await terms.getByText(`At ply ${ply} they`).waitFor();
      const sums = [linear.reduce((sum, term) => sum + term.score, 0), network.output, score];
      for (const [i, sum] of sums.entries())
        await assertShows(terms.locator(".note b").nth(i), sum);
      await assertShows(pieces.locator("td.number").first(), network.pieces[0].score);
      assert.ok((await marks.count()) > 0);
      for (const mark of await marks.all()) {
        const name = await mark.getAttribute("data-piece");
        await assertShows(mark, network.pieces.find(({ piece }) => piece === name).score);
      }
    }
    await check(12);
    await page.keyboard.press("ArrowRight");
    await check(13);
    assert.match(await pieces.innerText(), /do not add up/);

    await choose(page, "No numbers");
    assert.equal(await marks.count(), 0);
    await choose(page, "Numbers");
    await choose(page, "Black's weights");
    await waitFor("the network to go", () => pieces.isHidden());
    assert.equal(await marks.count(), 0);
  }));
