// Who beat whom in one tournament.

import { heat } from "../../charts/small.js";
import { record, scoreOf } from "../../text/words.js";
import { h } from "../../ui/dom.js";
import { downloadCsv } from "../../ui/files.js";
import { button, nothing, whoLink } from "../../ui/parts.js";

/** @param {Api.Results} tally */
function points({ wins, draws, losses }) {
  const wholes = [wins, losses].map((won) => won + Math.floor(draws / 2));
  return wholes.map((whole) => (draws % 2 ? `${whole || ""}½` : whole)).join("–");
}

/** @param {Api.CrossTable | null} cross */
export function crossTable(cross) {
  if (!cross?.players.length) return nothing("This generation has no results yet.");
  const { players, cells } = cross;
  const results = new Map(cells.map((cell) => [`${cell.a} ${cell.b}`, cell]));
  const names = new Map(players.map(({ id, name }) => [id, name]));

  /** @param {Api.Who} a @param {Api.Who} b */
  function cell(a, b) {
    const result = results.get(`${a.id} ${b.id}`);
    if (!result) return h("td", { class: a === b ? "self" : "void" });
    const title = `${a.name} against ${b.name}: ${record(result)} won / drawn / lost`;
    return h("td", { ...heat((2 * scoreOf(result) - 1) * 0.7), title }, points(result));
  }

  const lines = cells.map(({ a, b, wins, draws, losses }) => [
    names.get(a) ?? a,
    names.get(b) ?? b,
    wins,
    draws,
    losses,
  ]);
  const save = () =>
    downloadCsv(`cross-table ${cross.generation}`, [
      ["player", "opponent", "wins", "draws", "losses"],
      ...lines,
    ]);
  const head = h(
    "tr",
    {},
    h("td"),
    players.map(({ name }, i) => h("th", { scope: "col", title: name }, i + 1)),
  );
  const rows = players.map((a, i) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("span", { class: "index" }, i + 1), whoLink(a)),
      players.map((b) => cell(a, b)),
    ),
  );
  return [
    h(
      "div",
      { class: "scroll" },
      h("table", { class: "matrix cross" }, h("thead", {}, head), h("tbody", {}, rows)),
    ),
    h("footer", { class: "row" }, button("Download CSV", save, { class: "quiet" })),
  ];
}
