// A run's first page: the ladder, the champion against its yardsticks, then the population.

import * as api from "../../api/routes.js";
import { chart } from "../../charts/chart.js";
import {
  championPoints,
  eloAxis,
  populationPoints,
  progressAxis,
} from "../../charts/progress-axis.js";
import { kindOf } from "../../text/kinds.js";
import { amount, elo } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { download } from "../../ui/files.js";
import { card } from "../../ui/parts.js";
import { answer } from "./answer.js";
import { ladderCard } from "./ladder.js";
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
    note: "How much the individuals differ in what is tuned. Near zero, the search has stopped exploring.",
    unit: "Spread, in each value's typical size",
    read: (each) => ({ y: each.diversity }),
    plot: { rules: [{ y: 0, label: "all alike" }] },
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
    plot: { rules: [{ y: 50, label: "even" }] },
  },
];

const EMPTY = "No generation has finished yet.";

/** @type {import("../../app/router.js").Page} */
export async function progressPage(view) {
  const top = h("section", { class: "card answer", "aria-label": "Champion" });
  const strength = chart({ height: 320, empty: EMPTY });
  const gauges = GAUGES.map((gauge) => ({ ...gauge, chart: chart({ height: 190, empty: EMPTY }) }));
  const ladder = ladderCard(drawLadder);
  const axes = progressAxis("population_x", "generation", drawCurves);
  /** Each part is read by itself, and they come in any order. @type {{run?: Api.Run, ladder?: Api.RatedChampion[], curves?: Api.Curves}} */
  const shown = {};

  function drawLadder() {
    if (shown.run && shown.ladder) ladder.update(shown.run, shown.ladder);
  }

  function drawCurves() {
    const { run, curves } = shown;
    if (!run || !curves) return;
    const axis = axes.axisFor([...curves.generations, ...curves.champions]);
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
    strength.update({ ...eloAxis(kindOf(run).zero), ...axis.title, series, events });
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
      shown.run = run;
      patch(top, answer(run));
      drawLadder();
    }),
    view.follow(
      () => api.ladder(view.id),
      (champions) => {
        shown.ladder = champions;
        drawLadder();
      },
      { on: ["state", "generation", "champion"], run: view.id },
    ),
    view.follow(
      () => api.curves(view.id),
      (curves) => {
        shown.curves = curves;
        drawCurves();
      },
      { on: ["generation", "champion"], run: view.id },
    ),
  ]);
  // The curves may have come before the run did.
  drawCurves();
  const note =
    "Bands are 95% intervals. Both lines are noisier than the ladder. The population's tournaments may also search less deeply.";
  const tools = [axes.node, download("CSV", `/api/runs/${view.id}/generations?format=csv`)];
  const cards = gauges.map((gauge) => card(gauge, gauge.chart.node));
  return [
    shell,
    ladder.node,
    top,
    card({ title: "Population and champions", note, tools }, strength.node),
    h("div", { class: "columns" }, cards.slice(0, 2)),
    h("div", { class: "columns narrow" }, cards.slice(2)),
  ];
}
