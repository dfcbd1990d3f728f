// The game of the analysis page: the one that the address names, and the form that takes another.

import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { fragment, fragmentOf, navigate, numberParam, param } from "../../app/address.js";
import { setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { field, form, numberField } from "../../ui/form.js";
import { attempt } from "../../ui/toast.js";
import { readText } from "../../ui/uploads.js";
import { movesIn } from "./explorer.js";

/** @typedef {Omit<Api.RecordedGame, "games">} Game */

export const DEFAULT_GAME_TYPE = "Base+MLP";
export const DEFAULT_NODES = 20_000;

/** @type {[number, string][]} */
const EFFORTS = [
  [2_000, "Quick: 2,000 nodes a move"],
  [DEFAULT_NODES, "Normal: 20,000 nodes a move"],
  [200_000, "Deep: 200,000 nodes a move"],
];

/** The record that was last sent, which may have more games, and the moves that it gave. */
let pasted = { text: "", number: 1, games: 1, moves: "" };

/** @param {Partial<Game> & Pick<Game, "game_type" | "moves">} game @param {import("../../api/http.js").Query} query */
export function analysisAddress({ game_type, moves, white, black, result, termination }, query) {
  const game = { type: game_type, moves: moves.join(";"), white, black, result, termination };
  return url("/analysis", query) + fragmentOf(game);
}

/** A stored game, or the one in the address, or else an empty board. @param {AbortSignal} signal @returns {Promise<Game>} */
export async function gameOfAddress(signal) {
  const id = numberParam("game");
  if (id === null) {
    const {
      type,
      moves,
      white = null,
      black = null,
      result = null,
      termination = null,
    } = fragment();
    const game_type = type ?? DEFAULT_GAME_TYPE;
    return { game_type, moves: movesIn(moves), white, black, result, termination };
  }
  const { game, white, black, outcome, ending } = await api.game(id);
  if (!game) throw new Error("This game's moves are no longer kept.");
  const read = await api.readRecord({ record: game }, signal);
  const termination = ending.replace("_", " ");
  return { ...read, white: white.name, black: black.name, result: outcome, termination };
}

/** @param {AbortSignal} signal @param {Game} game @param {string} gameString */
export function gameForm(signal, game, gameString) {
  const isPasted = game.moves.length > 0 && pasted.moves === game.moves.join(";");
  const record = h("textarea", { rows: 4, required: true, spellcheck: "false" });
  if (game.moves.length > 0) record.value = isPasted ? pasted.text : gameString;
  const file = h("input", { type: "file" });
  file.onchange = () =>
    attempt(async () => {
      const [chosen] = file.files ?? [];
      if (chosen) record.value = await readText(chosen);
    });
  const ofMany = isPasted && pasted.games > 1 ? `The record has ${pasted.games} games.` : "";
  const number = numberField(
    { key: "game", label: "Game number", help: ofMany },
    isPasted ? pasted.number : 1,
  );
  const effort = h("select");
  setOptions(effort, EFFORTS, numberParam("nodes") ?? DEFAULT_NODES);

  async function load() {
    const text = record.value;
    const read = await api.readRecord({ record: text, game: number.value() }, signal);
    pasted = { text, number: number.value(), games: read.games, moves: read.moves.join(";") };
    navigate(
      analysisAddress(read, { by: param("by"), think: param("think"), nodes: effort.value }),
    );
  }

  const help =
    "Boardspace SGF, Hive PGN, a UHP game string or a list of moves. A game type alone, such as Base, gives its empty board.";
  const node = form(
    load,
    [
      field({ key: "record", label: "Game", help }, record),
      h(
        "div",
        { class: "fields" },
        field({ key: "file", label: "Or read it from a file" }, file),
        number.node,
        field({ key: "nodes", label: "Search" }, effort),
      ),
    ],
    h("button", { class: "primary" }, "Analyse"),
  );
  return { node, focus: () => record.focus() };
}
