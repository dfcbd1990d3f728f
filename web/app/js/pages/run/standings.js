// One generation's tournament, and the run's other contests.

import * as api from "../../api/routes.js";
import { numberParam } from "../../app/address.js";
import { count } from "../../text/numbers.js";
import { originWords } from "../../text/words.js";
import { contestColumns, eloColumns, recordColumns, whoColumn } from "../../ui/columns.js";
import { labelled, paramNumber } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { pagedTable } from "../../ui/paged-table.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { crossTable } from "./cross-table.js";
import { runShell } from "./shell.js";

/** @param {Api.Individual} individual */
const itself = (individual) => individual;

/** @type {import("../../ui/table.js").Column<Api.Individual>[]} */
const COLUMNS = [
  { label: "Rank", value: (row) => row.rank, show: (row) => count(row.rank) },
  whoColumn("Individual", itself),
  { label: "Origin", value: (row) => (row.rank === null ? "Anchor" : originWords(row)) },
  ...eloColumns(itself),
  ...recordColumns,
];

/** @type {import("../../app/router.js").Page} */
export async function standingsPage(view) {
  const run = view.id;
  let shownGeneration = 0;
  const standings = table({
    name: "standings",
    file: () => `standings ${shownGeneration}`,
    columns: COLUMNS,
    empty: "This generation has no results yet.",
    fold: 15,
  });
  const [grid, which] = [h("div", { class: "table" }), h("span")];

  async function load() {
    const asked = numberParam("generation");
    const latest = (await api.run(run)).generation;
    const generation = asked ?? latest;
    if (generation < 1 || generation > latest) return { generation, rows: [], cross: null };
    const [rows, cross] = await Promise.all([
      api.standings(run, { generation }),
      api.crossTable(run, { generation, top: 16 }),
    ]);
    return { generation, rows, cross };
  }

  /** @param {Awaited<ReturnType<typeof load>>} data */
  function draw({ generation, rows, cross }) {
    shownGeneration = generation;
    patch(
      which,
      `Generation ${count(generation)}, in tournament Elo. Each individual plays few games, so the top is partly luck.`,
    );
    standings.update(rows);
    patch(grid, crossTable(cross));
  }

  const [shell, refresh, contests] = await Promise.all([
    runShell(view, "Standings"),
    view.follow(load, draw, { on: ["generation"], run, every: 3000 }),
    pagedTable(
      view,
      { name: "contests", columns: contestColumns, empty: "No challenge has been played yet." },
      () => api.contests(run),
      { on: ["generation", "champion", "progress"], run, every: 3000 },
    ),
  ]);
  const tools = labelled("Generation", paramNumber("generation", "Latest", refresh));
  return [
    shell,
    card({ title: "Standings", note: which, tools }, standings.node),
    card(
      {
        title: "Cross-table",
        note: "The leaders and anchors, with the row's points first. A blank means that the two did not meet.",
      },
      grid,
    ),
    card(
      {
        title: "Challenges, proofs and the ladder",
        note: "A challenger must beat the champion to take the title. One named .fit was fitted to the run's games, and one named .best is the strategy's best guess. A new champion then plays earlier champions on the ladder, and the yardsticks in a proof. Challenges and proofs run beside the tournaments, for up to two generations.",
      },
      contests.node,
    ),
  ];
}
