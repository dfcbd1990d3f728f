// The verdict on each move of a game, which the server works out while the user looks on.

import * as api from "../../api/routes.js";
import { chart } from "../../charts/chart.js";
import { amount, count, signed } from "../../text/numbers.js";
import { capital, messageOf } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, facts, meter, nothing, warnings } from "../../ui/parts.js";
import { isForced, scorePoints, scoreText } from "../games/scores.js";
import { signals } from "./explorer.js";

/** @param {number} ply */
const moverOf = (ply) => (ply % 2 ? "White" : "Black");

/** @param {number | null} loss */
function lossText(loss) {
  if (!loss) return "None";
  return isForced(loss) ? "Decisive" : amount(loss);
}

/** @param {Api.JudgedMove | undefined} move */
function verdict(move) {
  if (!move) return nothing("Step to a move of the game to see it judged.");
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

/** The worst first. @param {Api.Analysis} analysis */
export const worstMoves = ({ moves }) =>
  moves.filter((move) => move.worst).sort((a, b) => Number(a.worst) - Number(b.worst));

/**
 * Back brings a finished analysis again.
 * @param {import("../../app/view.js").View} view @param {number} plies of the game
 * @param {(ply: number) => void} go @param {() => void} changed called when an analysis comes or goes
 */
export async function gameVerdicts(view, plies, go, changed) {
  /** By their requests. @type {Map<string, Api.Analysis>} */
  const finished = await view.keep("analyses", () => new Map());
  const nextSignal = signals(view.signal);
  /** @type {Api.Analysis | null} */
  let analysis = null;
  const scores = chart({ height: 170, pick: go });
  const [summary, judged] = [h("div", { class: "stack" }), h("div", { class: "verdict" })];
  const details = h(
    "div",
    { class: "columns", hidden: true },
    card({ title: "This move" }, judged),
    card(
      { title: "Score", note: "After each move. Forced wins are left out. Click to jump." },
      scores.node,
    ),
  );

  /** @param {Api.Analysis} found */
  function drawSummary(found) {
    const note = `Judged by ${found.by} at ${count(found.nodes)} nodes a move. Scores are from White's side.`;
    patch(
      summary,
      card({ title: "The worst moves", note }, worstList(worstMoves(found), go)),
      warnings(found.warnings),
    );
  }

  /** @param {Partial<Api.AnalysisRequest>} request */
  function start(request) {
    const [signal, key] = [nextSignal(), JSON.stringify(request)];
    /** @param {import("../../ui/dom.js").Child} words @param {HTMLElement} tools @param {HTMLElement} [bar] */
    const status = (words, tools, bar) =>
      patch(
        summary,
        card(
          { title: "Analysis of the game", note: words, tools },
          h("div", { class: "run-progress" }, bar),
        ),
      );
    /** @param {string} why */
    const offerAgain = (why) =>
      status(
        why,
        button("Analyse the game", () => start(request), { class: "small" }),
      );

    function cancel() {
      nextSignal();
      offerAgain("It was cancelled.");
    }

    /** @param {Api.AnalysisProgress} progress */
    function take(progress) {
      if (!progress.analysis) {
        const words = `${count(progress.judged)} of ${count(plies)} moves are judged.`;
        const bar = meter(progress.judged / plies, "Moves judged");
        return status(words, button("Cancel", cancel, { class: "small" }), bar);
      }
      analysis = progress.analysis;
      finished.set(key, analysis);
      drawSummary(analysis);
      changed();
    }

    const known = finished.get(key) ?? null;
    analysis = null;
    take({ judged: 0, analysis: known });
    if (known) return;
    changed();
    api
      .analyse(request, signal, take)
      .catch((error) => signal.aborted || offerAgain(capital(messageOf(error))));
  }

  /** @param {number | null} ply null in a variation */
  function show(ply) {
    details.hidden = !analysis;
    if (!analysis) return;
    const { moves, by, in_elo } = analysis;
    const points = scorePoints(moves.map((move) => ({ x: move.ply, y: move.played_score })));
    scores.update({
      series: [{ name: by, color: 0, points }],
      x: "Ply",
      y: `Score for White (${in_elo ? "Elo" : "score units"})`,
      format: signed,
      rules: [{ y: 0, label: "even" }],
      events: worstMoves(analysis).map((move) => move.ply),
      cursor: ply ?? undefined,
    });
    patch(judged, verdict(moves[(ply ?? 0) - 1]));
  }

  return { summary, details, start, show, analysis: () => analysis };
}
