// Chosen weights over the generations, a small chart for each: their sizes differ too much to share one.

import * as api from "../../api/routes.js";
import { listParam, setParams } from "../../app/address.js";
import { chart } from "../../charts/chart.js";
import { signed } from "../../text/numbers.js";
import { capital } from "../../text/words.js";
import { paramChoice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { button, card } from "../../ui/parts.js";
import { toastError } from "../../ui/toast.js";
import { byEffect, PHASES } from "./effects.js";
import { featurePicker } from "./feature-picker.js";

/** As many as the server gives at once. */
const MOST = 16;

/**
 * @param {Api.Trajectory} trajectory @param {number[]} generations @param {"mean" | "champion"} whose
 * @returns {import("../../charts/plot.js").Plot}
 */
function plotOf(trajectory, generations, whose) {
  const lines = PHASES.map((phase, i) => ({
    name: `${capital(phase)} weight`,
    color: i,
    dash: i,
    points: generations.map((x, at) => ({ x, y: trajectory[whose][phase][at] })),
  }));
  const points = trajectory.starts.flatMap((start) =>
    PHASES.map((phase) => ({ x: 0, y: start[phase], note: start.name })),
  );
  const series = [...lines, { name: "Starting values", color: 5, loose: true, points }];
  return { series, x: "Generation", y: "Weight (score units)", format: signed };
}

/** @param {import("../../app/view.js").View} view @param {Api.WeightEffect[]} weights */
export async function trajectoriesCard(view, weights) {
  const names = byEffect(weights).map(({ name }) => name);
  let chosen =
    listParam("features")
      ?.filter((name) => names.includes(name))
      .slice(0, MOST) ?? names.slice(0, 3);
  const grid = h("div", { class: "columns narrow fill" });
  /** @type {Map<string, {node: HTMLElement, update: ReturnType<typeof chart>["update"]}>} */
  const panels = new Map();
  const whose = paramChoice(
    "Whose weights",
    "whose",
    [
      ["mean", "Population's mean"],
      ["champion", "Champion"],
    ],
    () => refresh(),
  );

  /** @param {string[]} list */
  function choose(list) {
    chosen = list;
    setParams({ features: list.join(",") || "none" });
    arrange();
    refresh();
  }

  function arrange() {
    for (const name of chosen.filter((name) => !panels.has(name))) {
      const { node, update } = chart({ height: 200 });
      const drop = () => choose(chosen.filter((other) => other !== name));
      const remove = button("×", drop, { class: "icon", "aria-label": `Remove ${name}` });
      panels.set(name, {
        node: h("figure", {}, h("figcaption", {}, h("span", {}, name), remove), node),
        update,
      });
    }
    grid.replaceChildren(...chosen.flatMap((name) => panels.get(name)?.node ?? []));
  }

  /** @param {string} name */
  function add(name) {
    const list = [...new Set([...chosen, name])];
    if (list.length > MOST) return toastError(`At most ${MOST} features fit. Remove one first.`);
    choose(list);
    panels.get(name)?.node.scrollIntoView({ block: "nearest" });
  }

  arrange();
  const refresh = await view.follow(
    async () =>
      chosen.length ? api.trajectories(view.id, { features: chosen.join(","), points: 300 }) : null,
    (data) => {
      const line = whose.value() === "mean" ? "mean" : "champion";
      data?.features.forEach((each) =>
        panels.get(each.name)?.update(plotOf(each, data.generations, line)),
      );
    },
    { on: ["generation"], run: view.id, every: 2000 },
  );
  const note = "A weight that settles has been learned; one that wanders matters little.";
  return {
    node: card(
      { title: "Trajectories", note, tools: [featurePicker(weights, add), whose.node] },
      grid,
    ),
    add,
  };
}
