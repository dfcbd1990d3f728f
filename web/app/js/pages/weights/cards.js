// One individual's weights: its network, the heat map, and tables of the numbers behind it.
// An outside engine that is tuned has a table of its parameters instead.

import { signedBar } from "../../charts/small.js";
import { counted, exact, signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { byEffect, effectOf } from "./effects.js";
import { heatMaps, inGrid, numbersChoice } from "./heat-map.js";
import { launchCard } from "./launch.js";
import { networkCard } from "./network.js";
import { hasOwnMargins, parametersOf } from "./settings.js";

/** @type {import("../../ui/table.js").Column<{name: string, meaning: string}>} */
export const FEATURE_COLUMN = {
  label: "Feature",
  kind: "prose",
  value: (feature) => feature.name,
  show: ({ name, meaning }) => [
    h(
      "span",
      {},
      name.split(/(?<=\.)/).map((part) => [part, h("wbr")]),
    ),
    h("small", { class: "under" }, meaning),
  ],
};

/** @type {import("../../ui/table.js").Column<import("./settings.js").Setting>[]} */
const OPTION_COLUMNS = [
  { label: "Parameter", kind: "prose", value: (option) => option.name },
  { label: "Value", kind: "prose", value: (option) => option.value },
];

/** @type {import("../../ui/table.js").Column<Api.Margin>[]} */
const MARGIN_COLUMNS = [
  { label: "Margin", kind: "prose", value: (margin) => margin.name },
  { label: "Value", value: (margin) => margin.value, format: exact },
  { label: "Default", value: (margin) => margin.default, format: exact },
];

/** Those that differ from their defaults first. @param {Api.Margin[]} margins */
const changedFirst = (margins) =>
  margins.toSorted((a, b) => Number(a.value === a.default) - Number(b.value === b.default));

/**
 * @param {import("../../text/kinds.js").Kind} kind of the individual's run
 * @param {(name: string) => void} [pick] called with the feature of a cell that is clicked
 */
export function weightsCards(kind, pick) {
  /** @type {Api.IndividualDetail} */
  let shown;
  let largest = 1;
  /** @param {Api.WeightEffect} weight */
  const meanEffect = (weight) => (effectOf(weight, "start") + effectOf(weight, "end")) / 2;
  /** @type {import("../../ui/table.js").Column<Api.WeightEffect>[]} */
  const columns = [
    FEATURE_COLUMN,
    { label: "Start weight", value: (weight) => weight.start, format: signed },
    { label: "End weight", value: (weight) => weight.end, format: signed },
    { label: "Start effect", value: (weight) => weight.start_effect, format: signed },
    { label: "End effect", value: (weight) => weight.end_effect, format: signed },
    {
      label: "Mean effect",
      value: meanEffect,
      show: (weight) => signedBar(meanEffect(weight) / largest),
    },
  ];
  const others = table({ name: "other_weights", columns, empty: "" });
  const all = table({ name: "weights", columns, empty: "This player has no weights.", fold: 8 });
  const [maps, note] = [h("div"), h("span")];
  const numbers = numbersChoice(() => update(shown));
  const mapCard = card({ title: "Weights by bug", note, tools: numbers.node }, maps);
  const othersCard = card(
    { title: "Other weights", note: "Those that belong to no bug, or that only one bug has." },
    others.node,
  );
  const allCard = card(
    { title: "What matters most", note: "Every weight, the largest effect first." },
    all.node,
  );

  const options = table({ name: "options", columns: OPTION_COLUMNS, empty: "" });
  const optionsCard = card({ title: "Parameters" }, options.node);
  const launch = h("div");
  const margins = table({ name: "margins", columns: MARGIN_COLUMNS, empty: "", fold: 8 });
  const marginsCard = card(
    { title: "Search margins", note: "Those that differ from their defaults first." },
    margins.node,
  );

  const network = networkCard();
  const linearOnly = h(
    "p",
    { class: "notice" },
    "The linear weights below are only one part of the score. The network's output is added to them, and can outweigh or undo any of them.",
  );

  /** @param {Api.IndividualDetail} profile */
  function update(profile) {
    shown = profile;
    network.update(profile);
    linearOnly.hidden = profile.network === null;
    optionsCard.hidden = profile.options === null;
    allCard.hidden = !optionsCard.hidden;
    options.update(parametersOf(profile));
    launch.hidden = profile.launch === null;
    patch(launch, launchCard(profile));
    marginsCard.hidden = !hasOwnMargins(profile, kind);
    margins.update(changedFirst(profile.margins ?? []));
    const weights = profile.weights ?? [];
    const gridded = inGrid(weights);
    const rest = weights.filter((weight) => !gridded.includes(weight));
    largest = Math.max(...weights.map((weight) => Math.abs(meanEffect(weight)))) || 1;
    mapCard.hidden = gridded.length === 0;
    othersCard.hidden = mapCard.hidden || rest.length === 0;
    patch(
      note,
      profile.positions
        ? `Colour shows the effect: the weight times how much its feature varies, over ${counted(profile.positions, "position")} from this run's games.`
        : "There are no games to measure effects on, so colour shows each weight against its typical size.",
      pick && " Click a cell for its trajectory.",
    );
    patch(maps, heatMaps(weights, { numbers: numbers.value(), pick }));
    others.update(rest);
    all.update(byEffect(weights));
  }

  return {
    launch,
    pictures: [launch, marginsCard, network.node, linearOnly, mapCard],
    tables: [othersCard, allCard, optionsCard],
    update,
  };
}
