// The best lines of the position on the board, which deepen while the user watches.

import * as api from "../../api/routes.js";
import { count } from "../../text/numbers.js";
import { capital, messageOf } from "../../text/words.js";
import { labelled, paramSelect } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, nothing, warnings } from "../../ui/parts.js";
import { scoreText } from "../games/scores.js";
import { signals } from "./explorer.js";

/** @type {[number, string][]} */
const EFFORTS = [
  [200_000, "200,000 nodes"],
  [2_000_000, "2 million nodes"],
  [20_000_000, "20 million nodes"],
  [20_000, "20,000 nodes"],
  [0, "Off"],
];

/** A held key passes many positions, and those need no search. */
const DELAY_MS = 40;

/**
 * @param {import("../../app/view.js").View} view
 * @param {{node: Node, id: () => number | null}} judge
 * @param {(moves: string[], shown: number) => void} follow goes so many moves into a line
 */
export function linesCard(view, judge, follow) {
  const nextSignal = signals(view.signal);
  const effort = paramSelect("think", EFFORTS, () => search(latest));
  const body = h("div", { class: "best-lines" });
  /** @type {Api.GameSoFar | null} */
  let latest = null;

  /** @param {Api.BestLine} found */
  function row({ score, line }) {
    const moves = line.map((move, i) => button(move, () => follow(line, i + 1)));
    return h("li", {}, h("b", {}, scoreText(score)), h("span", {}, moves));
  }

  /** @param {Api.Lines} found */
  function draw({ lines, done, in_elo, warnings: texts }) {
    const state = done ? `after up to ${count(Number(effort.value))} nodes` : "and thinking on";
    const unit = in_elo ? "Elo" : "score units";
    patch(
      body,
      h("ol", {}, lines.map(row)),
      h("p", { class: "note" }, `Depth ${lines[0]?.depth ?? 0}, ${state}. In ${unit} for White.`),
      warnings(texts),
    );
  }

  /** @param {Api.GameSoFar | null} game null if it is over */
  function search(game) {
    latest = game;
    const [signal, nodes] = [nextSignal(), Number(effort.value)];
    if (!game) return patch(body, nothing("The game is over."));
    patch(body, nothing(nodes ? "Thinking…" : "The search is off."));
    if (!nodes) return;

    /** @param {unknown} error */
    function fail(error) {
      const again = button("Try again", () => search(game), { class: "small" });
      if (!signal.aborted) patch(body, nothing(capital(messageOf(error)), " ", again));
    }
    const request = { game, by: judge.id(), nodes };
    setTimeout(() => api.bestLines(request, signal, draw).catch(fail), DELAY_MS);
  }

  const choices = h("div", { class: "row filters" }, judge.node, labelled("Think", effort));
  return { node: card({ title: "Best lines" }, choices, body), search };
}
