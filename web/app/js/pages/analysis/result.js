// An analysed game, a position at a time.

import { chart } from "../../charts/chart.js";
import { amount, count, signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, facts, nothing } from "../../ui/parts.js";
import { isForced, scorePoints, scoreText } from "../games/scores.js";
import { moveList, stepper } from "../games/stepping.js";
import { tabletop } from "../games/tabletop.js";

/** @param {number} ply */
const moverOf = (ply) => (ply % 2 ? "White" : "Black");

/** @param {number | null} loss */
function lossText(loss) {
  if (!loss) return "None";
  return isForced(loss) ? "Decisive" : amount(loss);
}

/** @param {Api.JudgedMove | undefined} move */
function verdict(move) {
  if (!move) return nothing("Step forward to see each move judged.");
  return [
    facts([
      [`${moverOf(move.ply)} played`, move.move],
      ["Best", move.best],
      ["Score", scoreText(move.played_score)],
      ["With the best", scoreText(move.score)],
      ["Loss", lossText(move.loss)],
    ]),
    h("p", { class: "note line" }, `Best line, at depth ${move.depth}: ${move.line.join("; ")}`),
  ];
}

/** @param {Api.JudgedMove[]} worst @param {(ply: number) => void} go */
function worstList(worst, go) {
  if (!worst.length) return nothing("No move lost much.");
  const items = worst.map(({ ply, move, best, score, played_score }) =>
    h(
      "li",
      {},
      button(`Ply ${ply}`, () => go(ply), { class: "small" }),
      ` ${moverOf(ply)} played ${move} instead of ${best}, and the score went from`,
      ` ${scoreText(score)} to ${scoreText(played_score)}.`,
    ),
  );
  return h("ol", { class: "worst" }, items);
}

/**
 * @param {AbortSignal} signal aborted when it is no longer shown
 * @param {Api.Analysis} analysis
 * @param {Record<"white" | "black", {name: string}>} names
 * @param {number} number the game's place in its record
 */
export function analysisView(signal, analysis, names, number) {
  const { positions, moves, games, game_type, by, nodes } = analysis;
  const last = moves.length;
  const worst = moves
    .filter((move) => move.worst)
    .sort((a, b) => Number(a.worst) - Number(b.worst));
  let ply = worst[0]?.ply ?? last;

  const shown = positions.map((position) => {
    const move = moves[position.ply - 1];
    const better = move && move.best !== move.move ? [move.best_from, move.best_to] : undefined;
    return { ...position, better };
  });
  const table = tabletop({ ...names, hand: analysis.hand, plies: last }, shown);
  const steps = stepper({ signal }, last, () => ply, go);
  const list = moveList(positions, 0, steps.jump, (at) => (moves[at - 1].worst ? "??" : ""));
  const scores = chart({ height: 170, pick: steps.jump });
  const judged = h("div", { class: "verdict" });
  const points = scorePoints(moves.map((move) => ({ x: move.ply, y: move.played_score })));
  const plot = {
    series: [{ name: by, color: 0, points }],
    x: "Ply",
    y: `Score for White (${analysis.in_elo ? "Elo" : "score units"})`,
    format: signed,
    rules: [{ y: 0, label: "even" }],
    events: worst.map((move) => move.ply),
  };

  /** @param {number} wanted */
  function go(wanted) {
    ply = Math.max(0, Math.min(last, wanted));
    for (const part of [table, steps, list]) part.show(ply);
    scores.update({ ...plot, cursor: ply });
    patch(judged, verdict(moves[ply - 1]));
  }

  go(ply);
  const which = games > 1 ? `Game ${number} of ${count(games)}. ` : "";
  const note = `${which}${game_type}, judged by ${by} at ${count(nodes)} nodes a move. Scores are from White's side.`;
  return [
    card({ title: "The worst moves", note }, worstList(worst, steps.jump)),
    h(
      "div",
      { class: "replay" },
      h(
        "section",
        { class: "card", "aria-label": "Board" },
        table.node,
        steps.node,
        h("p", { class: "note" }, "Orange marks the move that was played, and green a better one."),
      ),
      h(
        "div",
        { class: "stack judged" },
        card({ title: "This move" }, judged),
        card({ title: "Score", note: "Forced wins are left out. Click to jump." }, scores.node),
        card({ title: "Moves" }, list.node),
      ),
    ),
  ];
}
