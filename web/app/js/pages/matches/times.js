// How long each player of a timed match has taken for its moves.

import { amount, count } from "../../text/numbers.js";
import { whoColumn } from "../../ui/columns.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @param {number | null} seconds */
const time = (seconds) =>
  seconds !== null && seconds < 1 ? `${amount(1000 * seconds)} ms` : `${amount(seconds)} s`;

/** @param {Api.Entrant[]} entrants @returns {import("../../ui/table.js").Column<Api.MoveTime & {name: string}>[]} */
const columns = (entrants) => [
  whoColumn("Player", ({ name }) => ({ id: null, name }), entrants),
  { label: "Mean", key: "mean_seconds", value: (row) => row.mean_seconds, format: time },
  { label: "Longest", key: "longest_seconds", value: (row) => row.longest_seconds, format: time },
  { label: "Moves", value: (row) => row.moves, format: count },
];

/** @param {Api.Match} first @returns {import("./page.js").Cards} */
export function timesCards(first) {
  const times = table({ name: "times", columns: columns(first.entrants), empty: "", fold: 10 });
  const node = card({ title: "Time a move" }, times.node);

  /** @param {Api.Match} match */
  function update({ report }) {
    const rows = report.players.flatMap(({ name, time }) => (time ? [{ name, ...time }] : []));
    node.hidden = rows.length === 0;
    times.update(rows);
  }

  return { nodes: [node], update };
}
