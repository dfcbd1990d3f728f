// How a match's games ended, and who forfeited them.

import { count, percent } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { whoColumn } from "../../ui/columns.js";
import { h } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @import { Column } from "../../ui/table.js" */

/** @type {Column<{ending: string, games: number, share: number}>[]} */
const ENDINGS = [
  { label: "Ending", value: (row) => spaced(row.ending) },
  { label: "Games", value: (row) => row.games, format: count },
  { label: "Share", value: (row) => row.share, format: percent },
];

/** @param {Api.Entrant[]} entrants @returns {Column<{name: string, cause: string, games: number}>[]} */
const forfeitsColumns = (entrants) => [
  whoColumn("Player", (row) => ({ id: null, name: row.name }), entrants),
  { label: "Cause", value: (row) => spaced(row.cause) },
  { label: "Games", value: (row) => row.games, format: count },
];

/** Over all the meetings, the commonest first. @param {Api.Duel[]} meetings */
function endingsOf(meetings) {
  const total = meetings.reduce((sum, { games }) => sum + games, 0);
  /** @type {Record<string, number>} */
  const counts = {};
  for (const meeting of meetings) {
    for (const [ending, games] of Object.entries(meeting.endings))
      counts[ending] = (counts[ending] ?? 0) + games;
  }
  const rows = Object.entries(counts).map(([ending, games]) => ({
    ending,
    games,
    share: games / total,
  }));
  return rows.sort((a, b) => b.games - a.games);
}

/** @param {Api.MatchStanding} player */
const forfeitsOf = ({ name, forfeits }) =>
  Object.entries(forfeits).map(([cause, games]) => ({ name, cause, games }));

/** @param {Api.Match} first @returns {import("./page.js").Cards} */
export function endingsCards(first) {
  const endings = table({ name: "endings", columns: ENDINGS, empty: "No game has ended yet." });
  const forfeits = table({
    name: "forfeits",
    columns: forfeitsColumns(first.entrants),
    empty: "Nobody has forfeited a game.",
    fold: 10,
  });

  /** @param {Api.Match} match */
  function update({ report }) {
    endings.update(endingsOf(report.matches));
    forfeits.update(report.players.flatMap(forfeitsOf));
  }

  const cards = [
    card({ title: "Endings" }, endings.node),
    card({ title: "Forfeits" }, forfeits.node),
  ];
  return { nodes: [h("div", { class: "columns" }, cards)], update };
}
