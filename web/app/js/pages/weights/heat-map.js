// Weights as a grid of bugs by metrics. Its rows and columns are whatever the features have.

import { tileIcon } from "../../board/board.js";
import { bugNamed } from "../../board/bugs.js";
import { heat } from "../../charts/small.js";
import { signed } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { paramChoice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { effectOf, largestEffect, PHASES } from "./effects.js";

const CAPTIONS = { start: "Start: every piece in hand", end: "End: every piece in play" };

/** The name less its bug, which keeps `Player.` and `Opponent.` apart. @param {Api.Feature} feature */
const columnOf = ({ name, bug }) =>
  name
    .split(".")
    .filter((part) => part !== bug)
    .join(".");

/** The weights that the grid holds. A metric of one bug alone would be a column of blanks. @param {Api.WeightEffect[]} weights */
export function inGrid(weights) {
  const ofBugs = weights.filter((weight) => weight.bug);
  const columns = ofBugs.map(columnOf);
  return ofBugs.filter((_, i) => columns.indexOf(columns[i]) !== columns.lastIndexOf(columns[i]));
}

/** @param {() => void} changed */
export const numbersChoice = (changed) =>
  paramChoice(
    "Numbers in the cells",
    "cells",
    [
      ["effect", "Effects"],
      ["weight", "Weights"],
    ],
    changed,
  );

/** @param {string} bug */
export function bugHeading(bug) {
  const { letter, name } = bugNamed(bug);
  return h(
    "th",
    { scope: "row" },
    h("span", { class: "bug-name" }, tileIcon(`w${letter}`), h("span", {}, name)),
  );
}

/**
 * @param {Api.WeightEffect[]} weights
 * @param {"start" | "end"} phase
 * @param {{numbers: string, caption?: string, pick?: (name: string) => void}} options
 */
export function heatMap(weights, phase, { numbers, caption = CAPTIONS[phase], pick }) {
  const ofBugs = inGrid(weights);
  const bugs = [...new Set(ofBugs.map((weight) => weight.bug ?? ""))];
  const columns = [...new Set(ofBugs.map(columnOf))];
  const cells = new Map(ofBugs.map((weight) => [`${weight.bug} ${columnOf(weight)}`, weight]));
  const largest = largestEffect(weights);
  /** Finer digits of an effect than this are noise beside the largest. */
  const grain = 10 ** Math.round(Math.log10(largest) - 3);

  /** @param {Api.WeightEffect | undefined} weight */
  function cell(weight) {
    if (!weight) return h("td", { class: "void" });
    const effect = effectOf(weight, phase);
    const measured = weight[`${phase}_effect`];
    // The root keeps small effects visible beside the queen's.
    const tint = heat(Math.sign(effect) * Math.sqrt(Math.abs(effect) / largest));
    const title = `${weight.name}\n${weight.meaning}\nWeight ${signed(weight[phase])}, effect ${signed(measured)}`;
    const shown =
      numbers === "weight" || measured === null
        ? weight[phase]
        : Math.round(measured / grain) * grain;
    const rounded = Math.abs(shown) < 100 ? Number(shown.toPrecision(2)) : shown;
    return h("td", { ...tint, title, onclick: pick && (() => pick(weight.name)) }, signed(rounded));
  }

  if (bugs.length === 0) return null;
  const head = columns.map((column) =>
    h("th", { scope: "col" }, spaced(column.replace(/Weight$/, ""))),
  );
  const rows = bugs.map((bug) =>
    h(
      "tr",
      {},
      bugHeading(bug),
      columns.map((column) => cell(cells.get(`${bug} ${column}`))),
    ),
  );
  return h(
    "figure",
    { class: columns.length > 8 && "wide" },
    h("figcaption", {}, caption),
    h(
      "div",
      { class: "scroll" },
      h(
        "table",
        { class: `matrix ${pick ? "pickable" : ""}` },
        h("thead", {}, h("tr", {}, h("td"), head)),
        h("tbody", {}, rows),
      ),
    ),
  );
}

export function heatKey() {
  return h("p", { class: "heat-key note" }, "Lowers the score", h("span"), "Raises the score");
}

/** @param {Api.WeightEffect[]} weights @param {Parameters<typeof heatMap>[2]} options */
export function heatMaps(weights, options) {
  return [
    h(
      "div",
      { class: "columns" },
      PHASES.map((phase) => heatMap(weights, phase, options)),
    ),
    heatKey(),
  ];
}
