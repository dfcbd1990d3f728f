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
import { kindOf, kindWords } from "../../text/kinds.js";
import { count, duration } from "../../text/numbers.js";
import { gainColumns, proofColumns } from "../../ui/columns.js";
import { paramChoice } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { badge, card } from "../../ui/parts.js";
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

/** @type {import("../../ui/table.js").Column<Api.Run>[]} */
const SEARCH_COLUMNS = [
  {
    label: "Search",
    help: "That of the games which measure it, and below that the one of its latest tournament",
    kind: "prose",
    value: (run) => run.proof_search,
    show: (run) => [
      run.proof_search,
      run.search && h("small", { class: "under" }, `tuned at ${run.search}`),
    ],
  },
  { label: "Tuned at", value: (run) => run.search, kind: "csv" },
];

/** The player at 0 Elo, which an engine run does not share with the others. @param {Api.Run[]} runs */
const sharedZero = (runs) =>
  [...new Set(runs.map((run) => kindOf(run).zero))].join(" or ") || "hand";

/** Why the chart has no line for a run. @param {Api.Run} run @param {string} whose */
function absence(run, whose) {
  const { zero } = kindOf(run);
  const name = `Run #${run.id}, ${run.name}, has no line`;
  if (whose === "mean") return `${name}: none of its generations has finished.`;
  if (whose === "ladder") return `${name}: no new champion of it has been rated.`;
  if (run.config.proof?.yardsticks?.includes("hand"))
    return `${name}: no new champion has been measured against ${zero}.`;
  return `${name}: ${zero} is not one of its yardsticks. Its ladder needs none.`;
}

/** @type {import("../../app/router.js").Page} */
export async function compareRunsPage(view) {
  view.setTitle("Compare runs");
  const curves = chart({ height: 380, empty: "Choose runs below that have results." });
  const missing = h("div", { class: "stack" });
  const axes = progressAxis("x", "cpu", () => refresh());
  const whose = paramChoice(
    "Whose Elo",
    "whose",
    [
      ["ladder", "Ladder"],
      ["champion", "Champions"],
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
      show: (run) => [
        h("a", { href: `/runs/${run.id}` }, `#${run.id} ${run.name}`),
        h("small", { class: "under" }, `${run.game_type} · ${kindWords(run)}`),
      ],
    },
    { label: "State", value: (run) => run.state, show: (run) => badge(run.state) },
    { label: "Game type", value: (run) => run.game_type, kind: "csv" },
    { label: "Kind", value: kindWords, kind: "csv" },
    ...SEARCH_COLUMNS,
    ...gainColumns(),
    ...proofColumns,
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
    curves.update({
      ...(shown === "ladder" ? LADDER_AXIS : eloAxis(sharedZero(picked))),
      ...axis.title,
      series,
    });
    const absent = picked.filter((_, i) => series[i].points.length === 0);
    missing.hidden = absent.length === 0;
    patch(
      missing,
      absent.map((run) => h("p", { class: "notice" }, absence(run, shown))),
    );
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
    card(
      { title: "Strength", note, tools: [whose.node, axes.node] },
      h("div", { class: "stack" }, curves.node, missing),
    ),
    card(
      {
        title: "Runs",
        note: "Both figures are the champion's Elo, from fresh games, with a 95% interval.",
      },
      list.node,
    ),
  ];
}
