// Several runs on one chart.

import * as api from "../../api/routes.js";
import { listParam, setParams } from "../../app/address.js";
import { chart } from "../../charts/chart.js";
import {
  championPoints,
  eloAxis,
  LADDER_AXIS,
  ladderSteps,
  populationPoints,
  presentOf,
  progressAxis,
} from "../../charts/progress-axis.js";
import { count, DASH, duration } from "../../text/numbers.js";
import { paramChoice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { badge, card, eloText } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { compareHead } from "./head.js";

/** @import { Axis, Moment } from "../../charts/progress-axis.js" */
/** @import { Series } from "../../charts/plot.js" */
/** @typedef {{moments: Moment[], along: (axis: Axis) => Pick<Series, "points" | "steps" | "until">}} Line */

/** @param {Api.Run} run @param {string} whose @returns {Promise<Line>} */
async function loadLine(run, whose) {
  const present = presentOf(run);
  if (whose === "ladder") {
    const ladder = await api.ladder(run.id);
    return { moments: [...ladder, present], along: (axis) => ladderSteps(run, ladder, axis) };
  }
  const curves = await api.curves(run.id, 300);
  if (whose === "mean")
    return {
      moments: curves.generations,
      along: (axis) => ({ points: populationPoints(curves, axis) }),
    };
  return {
    moments: [...curves.champions, present],
    // A run's line ends where the run does, not at the edge of the chart.
    along: (axis) => ({
      points: championPoints(curves, axis),
      steps: true,
      until: axis.of(present),
    }),
  };
}

/**
 * @param {string} label @param {string} key @param {(run: Api.Run) => Api.MaybeElo | null} lead
 * @returns {import("../../ui/table.js").Column<Api.Run>[]}
 */
function leadColumns(label, key, lead) {
  /** @param {Api.Run} run */
  const show = (run) => {
    const known = lead(run);
    return known ? eloText(known) : DASH;
  };
  return [
    { label, key, value: (run) => lead(run)?.elo ?? null, show },
    { label: `${key} low`, value: (run) => lead(run)?.elo_low ?? null, kind: "csv" },
    { label: `${key} high`, value: (run) => lead(run)?.elo_high ?? null, kind: "csv" },
  ];
}

/** @type {import("../../app/router.js").Page} */
export async function compareRunsPage(view) {
  view.setTitle("Compare runs");
  const curves = chart({ height: 380, empty: "Choose runs below that have results." });
  const axes = progressAxis("x", "cpu", () => refresh());
  const whose = paramChoice(
    "Whose Elo",
    "whose",
    [
      ["ladder", "Ladder"],
      ["champion", "Against hand"],
      ["mean", "Population"],
    ],
    () => refresh(),
  );
  /** @type {number[] | undefined} */
  let chosen = listParam("runs")?.map(Number);

  /** A button, not a checkbox, because its state must follow the row as the table sorts. @param {Api.Run} run */
  function toggle({ id, name }) {
    const onclick = () => {
      chosen = chosen?.includes(id)
        ? chosen.filter((other) => other !== id)
        : [...(chosen ?? []), id];
      setParams({ runs: chosen.join(",") || "none" });
      refresh();
    };
    const checked = String(chosen?.includes(id));
    return h("button", {
      type: "button",
      class: "tick",
      role: "checkbox",
      "aria-checked": checked,
      "aria-label": `Show ${name}`,
      onclick,
    });
  }

  /** @type {import("../../ui/table.js").Column<Api.Run>[]} */
  const columns = [
    { label: "Show", key: "id", kind: "picture", value: (run) => run.id, show: toggle },
    {
      label: "Run",
      kind: "prose",
      value: (run) => run.name,
      show: (run) => h("a", { href: `/runs/${run.id}` }, `#${run.id} ${run.name}`),
    },
    { label: "State", value: (run) => run.state, show: (run) => badge(run.state) },
    { label: "Game type", value: (run) => run.game_type },
    { label: "Features", value: (run) => run.features },
    ...leadColumns("Gain over the start", "gain", (run) => run.trend.over_start),
    ...leadColumns("Against hand", "elo", (run) => run.champion),
    { label: "Generations", value: (run) => run.generation, format: count },
    { label: "Games", value: (run) => run.games, format: count },
    { label: "CPU time", key: "cpu_seconds", value: (run) => run.cpu_seconds, format: duration },
  ];
  const list = table({
    name: "runs",
    columns,
    empty: "There are no runs to compare yet.",
    fold: 30,
  });

  async function load() {
    const runs = await api.runs();
    if (runs.length) chosen ??= runs.slice(0, 4).map(({ id }) => id);
    const picked = (chosen ?? []).flatMap((id) => runs.filter((run) => run.id === id));
    const shown = whose.value();
    const lines = await Promise.all(picked.map((run) => loadLine(run, shown)));
    return { runs, picked, shown, lines };
  }

  /** @param {Awaited<ReturnType<typeof load>>} loaded */
  function draw({ runs, picked, shown, lines }) {
    const axis = axes.axisFor(lines.flatMap(({ moments }) => moments));
    const series = picked.map(({ id, name }, i) => {
      const line = lines[i].along(axis);
      // The read-out names the run, not its champion.
      const points = line.points.map((point) => ({ ...point, note: undefined }));
      return { ...line, points, name: `#${id} ${name}`, color: i, dash: i };
    });
    curves.update({ ...(shown === "ladder" ? LADDER_AXIS : eloAxis()), ...axis.title, series });
    list.update(runs);
  }

  const refresh = await view.follow(load, draw, {
    on: ["state", "generation", "champion", "deleted"],
    every: 2000,
  });
  const note =
    "Bands are 95% intervals. Each run's gain is over its own start. Runs that differ in start, game type or search are not on one scale; a match settles it.";
  return [
    compareHead(),
    card({ title: "Strength", note, tools: [whose.node, axes.node] }, curves.node),
    card(
      {
        title: "Runs",
        note: "Both figures are the champion's Elo, from fresh games, with a 95% interval.",
      },
      list.node,
    ),
  ];
}
