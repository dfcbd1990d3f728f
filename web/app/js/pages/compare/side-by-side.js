// Two individuals' weights next to each other.

import { signedBar } from "../../charts/small.js";
import { signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { FEATURE_COLUMN } from "../weights/cards.js";
import { effectOf, largestEffect, PHASES } from "../weights/effects.js";
import { heatKey, heatMap, inGrid, numbersChoice } from "../weights/heat-map.js";

/** @typedef {Api.Feature & {a?: Api.Weight, b?: Api.Weight, gap: number}} Difference */

/**
 * Every feature of either, by how differently they lean on it. Multiplying all of a player's
 * weights changes nothing, so each effect counts against that player's largest.
 * @param {Api.Weight[]} a @param {Api.Weight[]} b @returns {Difference[]}
 */
function differences(a, b) {
  const [topA, topB] = [largestEffect(a), largestEffect(b)];
  /** @param {Api.Weight | undefined} weight */
  const mean = (weight) => (weight ? (effectOf(weight, "start") + effectOf(weight, "end")) / 2 : 0);
  const features = new Map([...a, ...b].map((weight) => [weight.name, weight]));
  const rows = [...features.values()].map((feature) => {
    const [inA, inB] = [a, b].map((weights) => weights.find(({ name }) => name === feature.name));
    return { ...feature, a: inA, b: inB, gap: mean(inA) / topA - mean(inB) / topB };
  });
  return rows.sort((x, y) => Math.abs(y.gap) - Math.abs(x.gap));
}

export function sideBySide() {
  /** @type {Api.Profile[]} */
  let shown = [];
  let widest = 1;
  /** @type {import("../../ui/table.js").Column<Difference>[]} */
  const columns = [FEATURE_COLUMN];
  for (const phase of PHASES) {
    for (const side of /** @type {const} */ (["a", "b"])) {
      columns.push({
        label: `${side.toUpperCase()} ${phase}`,
        value: (row) => row[side]?.[phase] ?? null,
        format: signed,
      });
    }
  }
  columns.push({
    label: "A less B, in effect",
    key: "gap",
    value: (row) => row.gap,
    show: (row) => signedBar(row.gap / widest),
  });
  const list = table({
    name: "differences",
    columns,
    empty: "Neither player has weights.",
    fold: 8,
  });
  const maps = h("div");
  const linearOnly = h("p", { class: "notice" });
  const numbers = numbersChoice(() => update(shown));
  const mapCard = card(
    {
      title: "Side by side",
      note: "Colour shows each weight's effect, against the same player's largest.",
      tools: numbers.node,
    },
    maps,
  );

  /** @param {Api.Profile[]} pair */
  function update(pair) {
    shown = pair;
    const [a, b] = pair.map((profile) => profile.weights ?? []);
    const figures = PHASES.map((phase) =>
      h(
        "div",
        { class: "columns" },
        [a, b].map((weights, i) =>
          heatMap(weights, phase, {
            numbers: numbers.value(),
            caption: `${"AB"[i]}: ${pair[i].name}, at the ${phase}`,
          }),
        ),
      ),
    );
    const withNetworks = pair.filter(({ network }) => network).map(({ name }) => name);
    linearOnly.hidden = withNetworks.length === 0;
    patch(
      linearOnly,
      `This page compares linear weights only. They are only one part of the score of ${withNetworks.join(" and ")}, because a network adds to them.`,
    );
    mapCard.hidden = inGrid(a).length + inGrid(b).length === 0;
    patch(maps, figures, heatKey());
    const rows = differences(a, b);
    widest = Math.abs(rows[0]?.gap) || 1;
    list.update(rows);
  }

  return {
    nodes: [
      linearOnly,
      mapCard,
      card(
        { title: "Where they differ", note: "The largest difference in effect first." },
        list.node,
      ),
    ],
    update,
  };
}
