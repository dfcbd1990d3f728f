// A list of games, newest first.

import { listen } from "../../api/events.js";
import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { count } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { whoColumn } from "../../ui/columns.js";
import { h } from "../../ui/dom.js";
import { pagedTable } from "../../ui/paged-table.js";

/** @type {import("../../ui/table.js").Column<Api.Game>[]} */
const COLUMNS = [
  {
    label: "Game",
    value: (game) => game.id,
    show: (game) => h("a", { href: `/games/${game.id}` }, game.has_moves ? "Replay" : "Details"),
  },
  whoColumn("White", (game) => game.white),
  whoColumn("Black", (game) => game.black),
  { label: "Result", value: (game) => spaced(game.outcome) },
  {
    label: "Ending",
    value: (game) => game.ending,
    show: (game) => h("span", { title: game.fault }, spaced(game.ending)),
  },
  { label: "Kind", value: (game) => spaced(game.kind) },
  { label: "Generation", value: (game) => game.generation, format: count },
  { label: "Plies", value: (game) => game.plies, format: count },
];

/**
 * Thousands of games can end in a second, and nobody could click on a list that kept up.
 * So it follows the run only while it is empty.
 * @param {import("../../app/view.js").View} view @param {number} run
 * @param {() => import("../../api/http.js").Query} filter @param {number} limit games a page
 */
export async function gamesTable(view, run, filter, limit) {
  /** @param {string} format */
  const file = (format) => url(`/api/runs/${run}/games`, { ...filter(), format });
  let emptySince = Infinity;
  /** @param {number} pages */
  async function load(pages) {
    emptySince = Infinity;
    const list = await api.games(run, { ...filter(), limit }, pages);
    if (list.rows.length === 0 && !list.more) emptySince = performance.now();
    return list;
  }
  const options = {
    name: "games",
    columns: COLUMNS,
    empty: "No game matches.",
    csv: () => file("csv"),
  };
  const list = await pagedTable(view, options, load, { on: [], run });
  listen(
    (event) => event.run === run && performance.now() > emptySince + 1000 && list.restart(),
    view.signal,
  );
  return { ...list, file };
}
