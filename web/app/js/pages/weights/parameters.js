// What a run has found out about each parameter of an engine, or each margin of the search.

import * as api from "../../api/routes.js";
import { counted, exact, signed } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { card, eloText } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @type {import("../../ui/table.js").Column<Api.Parameter>[]} */
const COLUMNS = [
  { label: "Parameter", kind: "prose", value: (row) => row.name },
  { label: "Start", value: (row) => row.start, format: exact },
  { label: "Champion", value: (row) => row.value, format: exact },
  {
    label: "Best guess",
    help: "Where the tournaments point now. It becomes the champion's value by winning a challenge.",
    value: (row) => row.guess,
    format: exact,
    show: ({ guess, bound }) => [
      exact(guess),
      bound && h("small", { class: "under warning" }, `at its ${bound} bound`),
    ],
  },
  {
    label: "Range",
    key: "low",
    value: (row) => row.low,
    show: (row) => `${exact(row.low)} to ${exact(row.high)}`,
  },
  { label: "High", value: (row) => row.high, kind: "csv" },
  { label: "Bound", value: (row) => row.bound, kind: "csv" },
  {
    label: "Moved",
    help: "From the start to the best guess, as a share of the range",
    value: (row) => row.moved,
    format: (moved) => `${signed(Math.round(100 * (moved ?? 0)))}%`,
  },
  { label: "Is the move a gain?", key: "certainty", value: (row) => spaced(row.certainty) },
  { label: "Does it matter?", key: "matters", value: (row) => spaced(row.matters) },
  {
    label: "Effect",
    help: "The Elo by which this parameter alone typically set two opponents apart, with its 95% interval",
    value: (row) => row.effect,
    show: (row) => eloText({ elo: row.effect, elo_low: row.effect_low, elo_high: row.effect_high }),
  },
  { label: "Effect low", value: (row) => row.effect_low, kind: "csv" },
  { label: "Effect high", value: (row) => row.effect_high, kind: "csv" },
];

/** @param {import("../../app/view.js").View} view of a run that tunes no weights */
export async function parametersCard(view) {
  const rows = table({ name: "parameters", columns: COLUMNS, empty: "", fold: 50 });
  const note = h("span");

  /** @param {Api.ParameterReport} report */
  function draw({ games, parameters }) {
    patch(
      note,
      `Judged from ${counted(games, "tournament game")}. A parameter at a bound may gain from a wider range.`,
    );
    rows.update(parameters);
  }

  const freshness = { on: ["champion", "generation"], run: view.id, every: 5000 };
  await view.follow(() => api.parameters(view.id), draw, freshness);
  return card({ title: "Parameters", note }, rows.node);
}
