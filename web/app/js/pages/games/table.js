// A list of games, newest first.

import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { RUN_EVENTS } from "../../app/view.js";
import { count } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { whoColumn } from "../../ui/columns.js";
import { h } from "../../ui/dom.js";
import { pagedTable } from "../../ui/paged-table.js";

/** @param {Api.Entrant[]} [entrants] @returns {import("../../ui/table.js").Column<Api.Game>[]} */
const columns = (entrants) => [
  {
    label: "Game",
    value: (game) => game.id,
    show: (game) => h("a", { href: `/games/${game.id}` }, game.has_moves ? "Replay" : "Details"),
  },
  whoColumn("White", (game) => game.white, entrants),
  whoColumn("Black", (game) => game.black, entrants),
  { label: "Result", value: (game) => spaced(game.outcome) },
  {
    label: "Ending",
    value: (game) => game.ending,
    show: (game) => h("span", { title: game.fault }, spaced(game.ending)),
  },
  { label: "Kind", value: (game) => spaced(game.kind) },
  {
    label: "Generation",
    value: (game) => (game.run === null ? null : game.generation),
    format: count,
  },
  { label: "Plies", value: (game) => game.plies, format: count },
];

/** These say nothing about the games of one match. */
const RUN_ONLY = ["Kind", "Generation"];

/**
 * Thousands of games can end in a second, and nobody could click on a list that kept up.
 * So it follows its source only while it is empty.
 * @param {import("../../app/view.js").View} view @param {api.GameSource} source
 * @param {() => import("../../api/http.js").Query} filter @param {number} limit games a page
 */
export async function gamesTable(view, source, filter, limit) {
  const ofRun = "run" in source;
  const query = () => ({ ...filter(), with_matches: ofRun ? "true" : null });
  /** @param {string} format */
  const file = (format) => url(api.gamesPath(source), { ...query(), format });
  const load = () => api.games(source, { ...query(), limit });
  const options = {
    name: "games",
    columns: ofRun
      ? columns()
      : columns(source.entrants).filter(({ label }) => !RUN_ONLY.includes(label)),
    empty: "No game matches.",
    csv: () => file("csv"),
    still: true,
  };
  const on = ofRun ? [...RUN_EVENTS, "match"] : ["match"];
  const list = await pagedTable(view, options, load, { on, ...source });
  return { ...list, file };
}
