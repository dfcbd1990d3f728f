// Columns that several tables share.

import { leadWords } from "../text/ladder.js";
import { shortened } from "../text/names.js";
import { count, counted, DASH, elo, interval } from "../text/numbers.js";
import { firstProof, record, spaced } from "../text/words.js";
import { h } from "./dom.js";
import { badge, eloText, whoLink } from "./parts.js";

/** @import { Column } from "./table.js" */

/**
 * @template R @param {string} label @param {(row: R) => Api.Who} who
 * @param {{name: string}[]} [peers] all the players that the column may hold
 * @returns {Column<R>}
 */
export function whoColumn(label, who, peers) {
  return { label, value: (row) => who(row).name, show: (row) => whoLink(who(row), peers) };
}

/** @template R @param {(row: R) => Api.MaybeElo | null} rating @returns {Column<R>[]} */
export function eloColumns(rating) {
  /** @param {R} row */
  const bounds = (row) => {
    const known = rating(row);
    return h("span", { class: "muted" }, known ? interval(known) : DASH);
  };
  return [
    { label: "Elo", value: (row) => rating(row)?.elo ?? null, format: elo },
    {
      label: "95% interval",
      key: "elo_low",
      value: (row) => rating(row)?.elo_low ?? null,
      format: elo,
      show: bounds,
    },
    { label: "Elo high", value: (row) => rating(row)?.elo_high ?? null, kind: "csv" },
  ];
}

/** @type {Column<Record<keyof Api.Results, number | null>>[]} */
export const recordColumns = [
  {
    label: "Won / drawn / lost",
    key: "wins",
    value: (row) => row.wins,
    format: count,
    show: record,
  },
  { label: "Draws", value: (row) => row.draws, kind: "csv" },
  { label: "Losses", value: (row) => row.losses, kind: "csv" },
];

/** @param {Api.Run} run */
function proofCell(run) {
  const proof = firstProof(run);
  if (!proof) return h("span", { class: "muted" }, "Not measured yet");
  const games = `${counted(proof.games, "game")} against ${shortened(proof.b.name, [], 24)}`;
  return [
    eloText(proof),
    h(
      "small",
      { class: "under brief", title: `Against ${proof.b.name}, at ${proof.search}` },
      games,
    ),
    !run.champion?.generation && h("small", { class: "under" }, "This is the run's start"),
  ];
}

/** @param {Api.Run} run */
function gainCell({ champion, trend: { over_start: lead } }) {
  if (!lead)
    return h(
      "span",
      { class: "muted" },
      champion?.generation ? "Not rated yet" : "No new champion yet",
    );
  return [
    h("span", { class: "gain", title: leadWords(lead) }, eloText(lead)),
    lead.basis === "steps" && h("small", { class: "under" }, "A sum of steps"),
  ];
}

/** A run's gain over its start. @param {(run: Api.Run) => Node[]} [below] @returns {Column<Api.Run>[]} */
export const gainColumns = (below) => [
  {
    label: "Gain over the start",
    key: "gain",
    help: "In Elo, with its 95% interval",
    value: (run) => run.trend.over_start?.elo ?? null,
    show: (run) => [gainCell(run), below?.(run)],
  },
  { label: "Gain low", value: (run) => run.trend.over_start?.elo_low ?? null, kind: "csv" },
  { label: "Gain high", value: (run) => run.trend.over_start?.elo_high ?? null, kind: "csv" },
  { label: "Gain basis", value: (run) => run.trend.over_start?.basis ?? null, kind: "csv" },
  { label: "Gain games", value: (run) => run.trend.over_start?.games ?? null, kind: "csv" },
];

/** A run's champion against its first yardstick. @type {Column<Api.Run>[]} */
export const proofColumns = [
  {
    label: "Champion's Elo",
    key: "elo",
    help: "From fresh games, with its 95% interval",
    value: (run) => firstProof(run)?.elo ?? null,
    show: proofCell,
  },
  { label: "Elo low", value: (run) => firstProof(run)?.elo_low ?? null, kind: "csv" },
  { label: "Elo high", value: (run) => firstProof(run)?.elo_high ?? null, kind: "csv" },
  { label: "Opponent", value: (run) => firstProof(run)?.b.name ?? null, kind: "csv" },
];

/** The page that lists a contest's games. @param {Api.Contest} contest */
export const gamesOf = ({ id, kind, run }) =>
  kind === "match" ? `/matches/${id}` : `/runs/${run}/games?contest=${id}`;

/** @type {Column<Api.Contest>[]} */
export const contestColumns = [
  {
    label: "Kind",
    value: (row) => row.kind,
    show: (row) =>
      row.kind === "match"
        ? h("a", { href: `/matches/${row.id}` }, `Match ${row.id}`)
        : spaced(row.kind),
  },
  whoColumn("Player", (row) => row.a),
  whoColumn("Opponent", (row) => row.b),
  ...eloColumns((/** @type {Api.Contest} */ row) => (row.games ? row : null)),
  {
    label: "Games",
    value: (row) => row.games,
    format: count,
    show: (row) => h("a", { href: gamesOf(row) }, count(row.games)),
  },
  ...recordColumns,
  { label: "Search", value: (row) => row.search },
  {
    label: "Result",
    value: (row) => row.verdict ?? row.state,
    show: (row) =>
      h(
        "span",
        { title: row.verdict },
        badge(row.verdict === "won" || row.verdict === "lost" ? row.verdict : row.state),
      ),
  },
];
