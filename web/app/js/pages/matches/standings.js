// The table of a gauntlet or a round robin: the standings, and each two players that meet.

import { shortened } from "../../text/names.js";
import { count, percent } from "../../text/numbers.js";
import { scoreOf } from "../../text/words.js";
import { eloColumns, recordColumns, whoColumn } from "../../ui/columns.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @import { Column } from "../../ui/table.js" */
/** @typedef {Api.MatchStanding & {rank: number | null, who: Api.Who}} Ranked */
/** @typedef {Api.Duel & {player: Api.Who, opponent: Api.Who}} Met */

/** @type {Column<Api.MatchStanding | Api.Duel>[]} */
const RESULTS = [
  ...eloColumns((/** @type {Api.MatchStanding | Api.Duel} */ row) => (row.games ? row : null)),
  { label: "Score", value: (row) => (row.games ? scoreOf(row) : null), format: percent },
  { label: "Games", value: (row) => row.games, format: count },
  ...recordColumns,
];

/** @param {Api.Entrant[]} entrants @returns {Column<Ranked>[]} */
const standingsColumns = (entrants) => [
  { label: "Rank", value: (row) => row.rank, show: (row) => count(row.rank) },
  whoColumn("Player", (row) => row.who, entrants),
  ...RESULTS,
];

/** @param {Api.Entrant[]} entrants @returns {Column<Met>[]} */
const meetingsColumns = (entrants) => [
  whoColumn("Player", (row) => row.player, entrants),
  whoColumn("Opponent", (row) => row.opponent, entrants),
  ...RESULTS,
  {
    label: "Likely stronger",
    key: "los",
    help: "The likelihood that the player is stronger than the opponent",
    value: (row) => (row.games ? row.los : null),
    format: percent,
  },
];

/** @param {Api.Match} first @returns {import("./page.js").Cards} */
export function standingsCards(first) {
  const standings = table({
    name: "standings",
    columns: standingsColumns(first.entrants),
    empty: "",
    fold: 20,
  });
  const meetings = table({
    name: "meetings",
    columns: meetingsColumns(first.entrants),
    empty: "",
    fold: 15,
  });
  const note = h("span");

  /** @param {Api.Match} match */
  function update({ entrants, report }) {
    const ids = new Map(entrants.map(({ name, individual }) => [name, individual]));
    /** @param {string} name */
    const who = (name) => ({ id: ids.get(name) ?? null, name });
    patch(
      note,
      `Ratings from all the games together, with ${shortened(report.anchor, entrants)} at 0 Elo.`,
    );
    standings.update(
      report.players.map((row, i) => ({
        ...row,
        rank: row.games ? i + 1 : null,
        who: who(row.name),
      })),
    );
    meetings.update(
      report.matches.map((row) => ({ ...row, player: who(row.a), opponent: who(row.b) })),
    );
  }

  const nodes = [
    card({ title: "Standings", note }, standings.node),
    card(
      {
        title: "Meetings",
        note: "The games between two players alone, from the side of the first.",
      },
      meetings.node,
    ),
  ];
  return { nodes, update };
}
