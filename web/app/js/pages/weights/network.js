// Which of a network's inputs matter, by group and by bug.

import { bugNamed } from "../../board/bugs.js";
import { heat } from "../../charts/small.js";
import { amount, count, counted } from "../../text/numbers.js";
import { capital, spaced } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { card, facts } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { bugHeading } from "./heat-map.js";

/** @type {import("../../ui/table.js").Column<Api.InputEffect>[]} */
const COLUMNS = [
  {
    label: "Inputs",
    kind: "prose",
    value: (input) => input.group,
    show: (input) => [spaced(input.group), h("small", { class: "under" }, capital(input.meaning))],
  },
  {
    label: "Bug",
    value: (input) => input.bug,
    show: (input) => (input.bug ? bugNamed(input.bug).name : "Whole player"),
  },
  { label: "Effect", help: "In Elo", value: (input) => input.effect, format: amount },
];

/** The inputs that describe a bug, as a grid. @param {Api.InputEffect[]} inputs the largest effect first */
function inputMap(inputs) {
  const ofBugs = inputs.filter((input) => input.bug);
  if (ofBugs.length === 0) return null;
  const bugs = [...new Set(ofBugs.map((input) => input.bug ?? ""))];
  const groups = [...new Set(ofBugs.map((input) => input.group))];
  const largest = ofBugs[0].effect || 1;

  /** @param {string} bug @param {string} group */
  function cell(bug, group) {
    const input = ofBugs.find((each) => each.bug === bug && each.group === group);
    if (!input) return h("td", { class: "void" });
    const attributes = { ...heat(input.effect / largest), title: capital(input.meaning) };
    return h("td", attributes, amount(Number(input.effect.toPrecision(2))));
  }

  const head = groups.map((group) => h("th", { scope: "col" }, spaced(group)));
  const rows = bugs.map((bug) =>
    h(
      "tr",
      {},
      bugHeading(bug),
      groups.map((group) => cell(bug, group)),
    ),
  );
  const grid = h(
    "table",
    { class: "matrix" },
    h("thead", {}, h("tr", {}, h("td"), head)),
    h("tbody", {}, rows),
  );
  return h(
    "figure",
    {},
    h("figcaption", {}, "Effects by bug, in Elo"),
    h("div", { class: "scroll" }, grid),
  );
}

/** @param {number} positions how many the effects were measured on */
function explanation(positions) {
  if (positions === 0) return "There are no games to measure its inputs' effects on.";
  return `An effect is how much the network's output changes when those inputs are left out, as a root mean square over ${counted(positions, "position")} from this run's games. It says how much they matter, not whether they are good or bad. Inputs work together, so the effects do not add up.`;
}

export function networkCard() {
  const [note, figures, map] = [h("span"), h("div"), h("div")];
  const inputs = table({ name: "network_inputs", columns: COLUMNS, empty: "", fold: 6 });
  const effects = h("div", { class: "columns" }, map, inputs.node);
  const node = card({ title: "The network", note }, h("div", { class: "stack" }, figures, effects));

  /** @param {Api.IndividualDetail} profile */
  function update({ network, positions }) {
    node.hidden = network === null;
    if (!network) return;
    patch(note, explanation(positions));
    patch(
      figures,
      facts([
        ["Units", count(network.units)],
        ["Training games", count(network.games)],
        ["Typical output", network.effect !== null && `${amount(network.effect)} Elo`],
      ]),
    );
    effects.hidden = network.inputs.length === 0;
    patch(map, inputMap(network.inputs));
    inputs.update(network.inputs);
  }

  return { node, update };
}
