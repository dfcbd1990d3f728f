// What a run has learned: its champion's weights, and how they got there.

import * as api from "../../api/routes.js";
import { url } from "../../api/http.js";
import { kindOf } from "../../text/kinds.js";
import { h, patch } from "../../ui/dom.js";
import { linkButton, nothing, whoLink } from "../../ui/parts.js";
import { runShell } from "../run/shell.js";
import { weightsCards } from "./cards.js";
import { parametersCard } from "./parameters.js";
import { trajectoriesCard } from "./trajectories.js";
import { worthCard } from "./worth.js";

/** @type {import("../../app/router.js").Page} */
export async function weightsPage(view) {
  const kind = kindOf(await api.run(view.id));
  const intro = h("div", { class: "row spread" });
  const cards = weightsCards(kind, (name) => trajectories.add(name));
  /** @type {Api.WeightEffect[]} */
  let weights = [];

  async function load() {
    const { champion } = await api.run(view.id);
    return champion && api.individual(champion.id);
  }

  /** @param {Api.IndividualDetail | null} champion */
  function draw(champion) {
    if (!champion) return;
    weights = champion.weights ?? [];
    patch(
      intro,
      h(
        "p",
        {},
        `The ${kind.values} of the champion, `,
        whoLink(champion),
        ". ",
        !champion.network && kind.withoutNetwork,
      ),
      linkButton("Compare with another", url("/compare/individuals", { a: champion.id }), "small"),
    );
    cards.update(champion);
  }

  const [shell] = await Promise.all([
    runShell(view, "Weights"),
    view.follow(load, draw, { on: ["champion", "generation"], run: view.id, every: 5000 }),
  ]);
  if (kind.report === "parameters") return [shell, intro, await parametersCard(view), cards.launch];
  if (weights.length === 0) return [shell, nothing("This run has no champion yet.")];
  const trajectories = await trajectoriesCard(view, weights);
  return [
    shell,
    intro,
    ...cards.pictures,
    trajectories.node,
    await worthCard(view),
    ...cards.tables,
  ];
}
