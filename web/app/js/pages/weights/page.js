// What a run has learned: its champion's weights, and how they got there.

import * as api from "../../api/routes.js";
import { url } from "../../api/http.js";
import { tunedValues } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { linkButton, nothing, whoLink } from "../../ui/parts.js";
import { runShell } from "../run/shell.js";
import { weightsCards } from "./cards.js";
import { parametersCard } from "./parameters.js";
import { trajectoriesCard } from "./trajectories.js";
import { worthCard } from "./worth.js";

/** @type {import("../../app/router.js").Page} */
export async function weightsPage(view) {
  const intro = h("div", { class: "row spread" });
  const cards = weightsCards((name) => trajectories.add(name));
  /** @type {Api.WeightEffect[]} */
  let weights = [];
  let tuned = "weights";

  async function load() {
    const run = await api.run(view.id);
    return { run, champion: run.champion && (await api.individual(run.champion.id)) };
  }

  /** @param {Awaited<ReturnType<typeof load>>} loaded */
  function draw({ run, champion }) {
    if (!champion) return;
    weights = champion.weights ?? [];
    tuned = tunedValues(run);
    patch(
      intro,
      h(
        "p",
        {},
        `The ${tuned} of the champion, `,
        whoLink(champion),
        ".",
        tuned === "weights" &&
          run.has_network &&
          !champion.network &&
          " It has no network yet, so they make its whole score.",
      ),
      linkButton("Compare with another", url("/compare/individuals", { a: champion.id }), "small"),
    );
    cards.update(champion);
  }

  const [shell] = await Promise.all([
    runShell(view, "Weights"),
    view.follow(load, draw, { on: ["champion", "generation"], run: view.id, every: 5000 }),
  ]);
  if (tuned !== "weights") return [shell, intro, await parametersCard(view)];
  if (weights.length === 0) return [shell, nothing("This run has no champion yet.")];
  const trajectories = await trajectoriesCard(view, weights);
  return [shell, intro, ...cards.pictures, trajectories.node, worthCard(view), ...cards.tables];
}
