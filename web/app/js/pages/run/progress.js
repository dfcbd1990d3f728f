// A run's first page: the answer, then the curves behind it.

import * as api from "../../api/routes.js";
import { chart } from "../../charts/chart.js";
import {
  championPoints,
  eloAxis,
  populationPoints,
  progressAxis,
} from "../../charts/progress-axis.js";
import { amount, elo } from "../../text/numbers.js";
import { zeroOf } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { card, download } from "../../ui/parts.js";
import { answer } from "./answer.js";
import { runShell } from "./shell.js";

/**
 * @typedef {object} Gauge
 * @property {string} title
 * @property {string} note
 * @property {string} unit
 * @property {(generation: Api.Generation) => Omit<import("../../charts/plot.js").Point, "x">} read
 * @property {Partial<import("../../charts/plot.js").Plot>} [plot]
 */

/** @type {Gauge[]} */
const GAUGES = [
  {
    title: "Population spread",
    note: "The median individual, in a band from the worst to the best. Luck widens it.",
    unit: "Elo",
    read: (each) => ({ y: each.elo_median, low: each.elo_min, high: each.elo_max }),
    plot: { format: elo },
  },
  {
    title: "Diversity",
    note: "How much the individuals' weights differ. Near zero, the search has stopped exploring.",
    unit: "Spread, in typical weight sizes",
    read: (each) => ({ y: each.diversity }),
    plot: { rule: { y: 0, label: "all alike" } },
  },
  {
    title: "Draw rate",
    note: "Draws tell players apart least.",
    unit: "% of games",
    read: (each) => ({ y: each.draw_rate * 100 }),
  },
  {
    title: "Game length",
    note: "The mean, opening included.",
    unit: "Plies",
    read: (each) => ({ y: each.mean_plies }),
  },
  {
    title: "White's score",
    note: "Each pair swaps colours, so this biases nobody.",
    unit: "% of points",
    read: (each) => ({ y: each.white_score * 100 }),
    plot: { rule: { y: 50, label: "even" } },
  },
];

const EMPTY = "No generation has finished yet.";

/** @type {import("../../app/router.js").Page} */
export async function progressPage(view) {
  const top = h("section", { class: "card answer", "aria-label": "Champion" });
  const strength = chart({ height: 320, empty: EMPTY });
  const gauges = GAUGES.map((gauge) => ({ ...gauge, chart: chart({ height: 190, empty: EMPTY }) }));
  const redraw = () => draw(shown);
  const axes = progressAxis(redraw);
  /** @type {Api.Curves} */
  let shown;
  let zero = "hand";

  /** @param {Api.Curves} curves */
  function draw(curves) {
    shown = curves;
    const axis = axes.axisFor([curves]);
    const series = [
      {
        name: "Population's mean, from tournament games",
        color: 0,
        points: populationPoints(curves, axis),
      },
      {
        name: "Champion, from fresh games; a mark for each new one",
        color: 1,
        steps: true,
        points: championPoints(curves, axis),
      },
    ];
    const events = curves.champions.filter(({ generation }) => generation > 0).map(axis.of);
    strength.update({ ...eloAxis(zero), ...axis.title, series, events });
    for (const { title, unit, read, plot, chart } of gauges) {
      const points = curves.generations.map((each) => ({ x: axis.of(each), ...read(each) }));
      chart.update({
        ...axis.title,
        y: unit,
        format: amount,
        ...plot,
        series: [{ name: title, color: 0, points }],
      });
    }
  }

  const [shell] = await Promise.all([
    runShell(view, "Progress", (run) => {
      zero = zeroOf(run);
      patch(top, answer(run));
    }),
    view.follow(() => api.curves(view.id), draw, { on: ["generation", "champion"], run: view.id }),
  ]);
  // The curves may have come before the run did.
  redraw();
  const note =
    "Bands are 95% intervals. Trust the champion's line: tournaments may search less deeply, and their games also pick the winners.";
  const tools = [axes.node, download("CSV", `/api/runs/${view.id}/generations?format=csv`)];
  const cards = gauges.map((gauge) => card(gauge, gauge.chart.node));
  return [
    shell,
    top,
    card({ title: "Strength", note, tools }, strength.node),
    h("div", { class: "columns" }, cards.slice(0, 2)),
    h("div", { class: "columns narrow" }, cards.slice(2)),
  ];
}
