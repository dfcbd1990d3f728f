// A board on which to step through a game, try other moves, and see what a model thinks of them.

import {
  fragment,
  navigate,
  numberParam,
  param,
  setFragment,
  setParams,
} from "../../app/address.js";
import { counted } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, pageHead } from "../../ui/parts.js";
import { attempt, copy } from "../../ui/toast.js";
import { explorer, movesIn } from "./explorer.js";
import { judgeChoice } from "./judges.js";
import { linesCard } from "./lines.js";
import { gameVerdicts, worstMoves } from "./result.js";
import { analysisAddress, DEFAULT_NODES, gameForm, gameOfAddress } from "./source.js";

/** Browsers limit how often the address may change, and a held key would pass the limit. */
const SAVING_MS = 150;

/** @param {import("./source.js").Game} game @param {string | null} outcome on the board */
function gameWords({ game_type, moves, result, termination }, outcome) {
  if (moves.length === 0) return `${game_type}. Choose a piece to see where it can go.`;
  const end = result ?? outcome;
  const how = end ? spaced(end) + (termination ? ` (${termination})` : "") : "Unfinished";
  return `${game_type} · ${how} after ${counted(moves.length, "ply", "plies")}`;
}

/** @type {import("../../app/router.js").Page} */
export async function analysisPage(view) {
  view.setTitle("Analysis");
  const [game, judge] = await Promise.all([
    gameOfAddress(view.signal),
    judgeChoice("Judged by", judgeAgain),
  ]);
  const givenPly = numberParam("ply");
  /** Whether the place is the user's choice, which the end of the analysis must leave alone. */
  let isPlaced = givenPly !== null;
  let [isReady, saving] = [false, 0];
  const names = { white: game.white ?? "", black: game.black ?? "" };
  const branch = h("div", { class: "row branch" });
  const lines = linesCard(view, judge, follow);
  const board = explorer(view, {
    gameType: game.game_type,
    play: (move) => follow([move], 1),
    moved,
    scene: () => ({ names, better: better(), mayMove: true }),
    markOf: (ply) => (judgedMove(ply)?.worst ? "??" : ""),
  });
  const verdicts = await gameVerdicts(view, game.moves.length, backToGame, analysed);

  /** How many moves the line has in common with the game. */
  function sharedPlies() {
    const first = board.line().findIndex((move, i) => move !== game.moves[i]);
    return first < 0 ? board.line().length : first;
  }

  /** @param {number} ply */
  const judgedMove = (ply) =>
    ply <= sharedPlies() ? verdicts.analysis()?.moves[ply - 1] : undefined;

  function better() {
    const move = judgedMove(board.ply());
    if (!move || move.best === move.move) return null;
    return { piece: move.best_piece, from: move.best_from, to: move.best_to };
  }

  /** Plays some moves from here. The game or the line stays if it goes on so. @param {string[]} moves @param {number} shown */
  function follow(moves, shown) {
    const wanted = [...board.gameSoFar().moves, ...moves];
    const known = [game.moves, board.line()].find((line) =>
      wanted.every((move, i) => move === line[i]),
    );
    attempt(() => board.setLine(known ?? wanted, board.ply() + shown));
  }

  /** @param {number} ply */
  function backToGame(ply) {
    if (sharedPlies() === board.line().length) board.jump(ply);
    else attempt(() => board.setLine(game.moves, ply));
  }

  function moved() {
    if (!isReady) return;
    isPlaced = true;
    showPlace();
  }

  function showPlace() {
    const [ply, shared] = [board.ply(), sharedPlies()];
    const variation = board.line().slice(shared);
    lines.search(board.outcome() ? null : board.gameSoFar());
    verdicts.show(ply <= shared ? ply : null);
    const own = { game_type: game.game_type, moves: board.line() };
    const query = { by: param("by"), think: param("think"), nodes: param("nodes") };
    const hasGame = game.moves.length > 0;
    const outcome = board.outcome();
    patch(
      branch,
      variation.length > 0 && [
        h(
          "span",
          { class: "note" },
          hasGame && `A variation after ply ${shared}. `,
          outcome && `${spaced(outcome)}.`,
        ),
        hasGame && button("Back to the game", () => backToGame(shared), { class: "small" }),
        button("Analyse these moves", () => navigate(analysisAddress(own, query)), {
          class: "small",
        }),
      ],
    );
    clearTimeout(saving);
    saving = setTimeout(() => {
      if (view.signal.aborted) return;
      setParams({ ply: isPlaced ? ply : null });
      setFragment({ after: variation.length > 0 ? shared : null, variation: variation.join(";") });
    }, SAVING_MS);
  }

  function analysed() {
    const analysis = verdicts.analysis();
    board.redraw();
    verdicts.show(board.ply() <= sharedPlies() ? board.ply() : null);
    if (analysis && !isPlaced) board.jump(worstMoves(analysis)[0]?.ply ?? board.ply());
  }

  function judgeAgain() {
    showPlace();
    const nodes = numberParam("nodes") ?? DEFAULT_NODES;
    if (game.moves.length > 0) verdicts.start({ record: gameString, by: judge.id(), nodes });
  }

  const { after, variation } = fragment();
  await board.setLine(game.moves);
  // The server has spelt the moves in its own way, and added any pass that was left out.
  game.moves = board.line();
  const [gameString, words] = [board.gameString(), gameWords(game, board.outcome())];
  if (variation)
    await board.setLine([...game.moves.slice(0, Number(after)), ...movesIn(variation)]);
  if (givenPly !== null) board.jump(givenPly);
  isReady = true;
  judgeAgain();

  const entry = gameForm(view.signal, game, gameString);
  verdicts.summary.hidden = game.moves.length === 0;
  const tools = [
    button("Copy game string", () => copy(board.gameString(), "game string")),
    button("Load a game", entry.focus),
  ];
  const key = h(
    "p",
    { class: "note" },
    "Orange marks the move that was played, and green a better one.",
  );
  return [
    pageHead("Analysis", words, tools),
    verdicts.summary,
    h(
      "div",
      { class: "replay" },
      h(
        "section",
        { class: "card", "aria-label": "Board" },
        board.nodes,
        branch,
        game.moves.length > 0 && key,
      ),
      h("div", { class: "stack" }, lines.node, card({ title: "Moves" }, board.moves)),
    ),
    verdicts.details,
    card({ title: "The game", note: "Nothing is stored. The address holds the game." }, entry.node),
  ];
}
