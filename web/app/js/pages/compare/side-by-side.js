// Two individuals' weights next to each other.

import { signedBar } from "../../charts/small.js";
import { count, signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { FEATURE_COLUMN } from "../weights/cards.js";
import { effectOf, largestEffect, PHASES } from "../weights/effects.js";
import { heatKey, heatMap, inGrid, numbersChoice } from "../weights/heat-map.js";
import { hasOwnMargins, parametersOf } from "../weights/settings.js";

/** @typedef {Api.Feature & {a?: Api.WeightEffect, b?: Api.WeightEffect, gap: number}} Difference */

/**
 * Every feature of either, by how differently they lean on it. Multiplying all of a player's
 * weights changes nothing, so each effect counts against that player's largest.
 * @param {Api.WeightEffect[]} a @param {Api.WeightEffect[]} b @returns {Difference[]}
 */
function differences(a, b) {
  const [topA, topB] = [largestEffect(a), largestEffect(b)];
  /** @param {Api.WeightEffect | undefined} weight */
  const mean = (weight) => (weight ? (effectOf(weight, "start") + effectOf(weight, "end")) / 2 : 0);
  const features = new Map([...a, ...b].map((weight) => [weight.name, weight]));
  const rows = [...features.values()].map((feature) => {
    const [inA, inB] = [a, b].map((weights) => weights.find(({ name }) => name === feature.name));
    return { ...feature, a: inA, b: inB, gap: mean(inA) / topA - mean(inB) / topB };
  });
  return rows.sort((x, y) => Math.abs(y.gap) - Math.abs(x.gap));
}

/** @import { Setting } from "../weights/settings.js" */
/** @typedef {{name: string, a: Setting["value"] | null, b: Setting["value"] | null}} SettingPair */

/**
 * A card of two players' parameters or margins, with those in which they differ first.
 * @param {string} title @param {string} label of one of them @param {() => string} whose
 */
function settingsCard(title, label, whose) {
  /** @type {import("../../ui/table.js").Column<SettingPair>[]} */
  const columns = [
    {
      label,
      kind: "prose",
      value: (row) => row.name,
      show: ({ name, a, b }) => (a === b ? name : h("b", {}, name)),
    },
    { label: "A", value: (row) => row.a },
    { label: "B", value: (row) => row.b },
  ];
  const name = `${label.toLowerCase()}s`;
  const list = table({ name, file: () => `${name} ${whose()}`, columns, empty: "", fold: 50 });
  const note = h("span");
  const node = card({ title, note }, list.node);

  /** @param {Setting[][]} pair */
  function update(pair) {
    const [a, b] = pair.map(
      (settings) => new Map(settings.map(({ name, value }) => [name, value])),
    );
    const names = [...new Set([...a.keys(), ...b.keys()])];
    const rows = names.map((name) => ({ name, a: a.get(name) ?? null, b: b.get(name) ?? null }));
    const differing = rows.filter((row) => row.a !== row.b);
    node.hidden = rows.length === 0;
    patch(note, `They differ in ${count(differing.length)} of ${count(rows.length)}.`);
    list.update([...differing, ...rows.filter((row) => row.a === row.b)]);
  }

  return { node, update };
}

/** What makes the two hard to compare. @param {Api.IndividualDetail[]} pair */
function caveats(pair) {
  const withNetworks = pair.filter(({ network }) => network).map(({ name }) => name);
  const [a, b] = pair;
  const differInSet = a.weights && b.weights && a.features !== b.features;
  const sentences = [
    withNetworks.length > 0 &&
      `This page compares linear weights only. They are only one part of the score of ${withNetworks.join(" and ")}, because a network adds to them.`,
    differInSet &&
      `A has ${a.features} features and B has ${b.features} features. A feature that one of them lacks counts as 0.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {(profile: Api.IndividualDetail) => import("../../text/kinds.js").Kind} kindOfRun */
export function sideBySide(kindOfRun) {
  /** @type {Api.IndividualDetail[]} */
  let shown = [];
  let widest = 1;
  const whose = () => shown.map(({ id }) => id).join(" and ");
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
    file: () => `differences ${whose()}`,
    columns,
    empty: "Neither player has weights.",
    fold: 8,
  });
  const maps = h("div");
  const notice = h("p", { class: "notice" });
  const listCard = card(
    { title: "Where they differ", note: "The largest difference in effect first." },
    list.node,
  );
  const parameters = settingsCard("Parameters", "Parameter", whose);
  const margins = settingsCard("Search margins", "Margin", whose);
  const numbers = numbersChoice(() => update(shown));
  const mapCard = card(
    {
      title: "Side by side",
      note: "Colour shows each weight's effect, against the same player's largest.",
      tools: numbers.node,
    },
    maps,
  );

  /** @param {Api.IndividualDetail[]} pair */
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
    patch(notice, caveats(pair));
    notice.hidden = notice.textContent === "";
    parameters.update(pair.map(parametersOf));
    const hasMargins = pair.some((profile) => hasOwnMargins(profile, kindOfRun(profile)));
    margins.update(pair.map((profile) => (hasMargins && profile.margins) || []));
    listCard.hidden = !parameters.node.hidden && a.length + b.length === 0;
    mapCard.hidden = inGrid(a).length + inGrid(b).length === 0;
    patch(maps, figures, heatKey());
    const rows = differences(a, b);
    widest = Math.abs(rows[0]?.gap) || 1;
    list.update(rows);
  }

  return { nodes: [notice, margins.node, mapCard, listCard, parameters.node], update };
}
