// Several runs on one chart.

import * as api from "../../api/routes.js";
import { listParam, setParams } from "../../app/address.js";
import { chart } from "../../charts/chart.js";
import {
  championPoints,
  eloAxis,
  populationPoints,
  progressAxis,
} from "../../charts/progress-axis.js";
import { count, duration } from "../../text/numbers.js";
import { eloColumns } from "../../ui/columns.js";
import { paramChoice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { badge, card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { compareHead } from "./head.js";

/** @type {import("../../app/router.js").Page} */
export async function compareRunsPage(view) {
  view.setTitle("Compare runs");
  const curves = chart({ height: 380, empty: "Choose runs below that have results." });
  const axes = progressAxis(() => refresh());
  const whose = paramChoice(
    "Whose Elo",
    "whose",
    [
      ["mean", "Population's mean"],
      ["champion", "Champion"],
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
    ...eloColumns((/** @type {Api.Run} */ run) => run.champion),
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
    return { runs, picked, data: await Promise.all(picked.map(({ id }) => api.curves(id, 300))) };
  }

  /** @param {Awaited<ReturnType<typeof load>>} loaded */
  function draw({ runs, picked, data }) {
    const axis = axes.axisFor(data);
    const champions = whose.value() === "champion";
    const series = picked.map(({ id, name }, i) => {
      const points = champions ? championPoints(data[i], axis) : populationPoints(data[i], axis);
      // A run's line ends where the run does, not at the edge of the chart.
      const until = axis.of(
        data[i].generations.at(-1) ?? { generation: 0, total_games: 0, total_cpu_seconds: 0 },
      );
      return {
        name: `#${id} ${name}`,
        color: i,
        dash: i,
        steps: champions,
        until,
        points: points.map((point) => ({ ...point, note: undefined })),
      };
    });
    curves.update({ ...eloAxis(), ...axis.title, series });
    list.update(runs);
  }

  const refresh = await view.follow(load, draw, {
    on: ["state", "generation", "champion", "deleted"],
    every: 2000,
  });
  const note =
    "Bands are 95% intervals. Runs that differ in game type or search are not on one scale; a match settles it.";
  return [
    compareHead(),
    card({ title: "Strength", note, tools: [whose.node, axes.node] }, curves.node),
    card(
      { title: "Runs", note: "The Elo is the champion's, against hand, from fresh games." },
      list.node,
    ),
  ];
}
