// A game against a model. The address holds all of it, so it outlasts a reload.

import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import {
  fragment,
  navigate,
  numberParam,
  param,
  setFragment,
  setParams,
} from "../../app/address.js";
import { capital, messageOf } from "../../text/words.js";
import { labelled, paramSelect, setOptions } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, linkButton, pageHead, warnings } from "../../ui/parts.js";
import { attempt } from "../../ui/toast.js";
import { explorer, movesIn, signals } from "../analysis/explorer.js";
import { judgeChoice } from "../analysis/judges.js";
import { analysisAddress, DEFAULT_GAME_TYPE } from "../analysis/source.js";

const DEFAULT_LEVEL = 3;
const HINT_NODES = 50_000;

/** @type {[number, string][]} */
const LEVELS = Array.from({ length: 10 }, (_, i) => [
  i + 1,
  `${i + 1}${{ 0: ", for a beginner", 9: ", full strength" }[i] ?? ""}`,
]);

/** @param {string} outcome @param {string} side the user's */
function outcomeWords(outcome, side) {
  if (outcome === "draw") return "The game is drawn.";
  return outcome === `${side}_wins` ? "You have won." : "You have lost.";
}

/** The choices that only a new game can change. @param {string} side @param {string} gameType @param {Api.Settings} settings */
function newGameRow(side, gameType, { fields }) {
  const [colour, type] = [h("select"), h("select")];
  setOptions(
    colour,
    [
      ["white", "White"],
      ["black", "Black"],
    ],
    side,
  );
  const types = fields.find(({ key }) => key === "game_type")?.choices ?? [];
  setOptions(
    type,
    types.map((name) => [String(name), String(name)]),
    gameType,
  );
  const start = () =>
    navigate(
      url("/play", {
        by: param("by"),
        level: param("level"),
        side: colour.value,
        type: type.value,
      }),
    );
  return h(
    "div",
    { class: "row filters" },
    labelled("You play", colour),
    labelled("Game type", type),
    button("New game", start),
  );
}

/** @type {import("../../app/router.js").Page} */
export async function playPage(view) {
  view.setTitle("Play");
  const [opponent, settings] = await Promise.all([judgeChoice("Opponent", rename), api.settings()]);
  const side = param("side") === "black" ? "black" : "white";
  const gameType = param("type") ?? opponent.given?.game_type ?? DEFAULT_GAME_TYPE;
  const seed = numberParam("seed") ?? Math.floor(Math.random() * 1e9);
  setParams({ type: gameType, seed, level: numberParam("level") ?? DEFAULT_LEVEL });
  const level = paramSelect("level", LEVELS, rename);
  const [replySignal, hintSignal] = [signals(view.signal), signals(view.signal)];
  const [status, tools, remarks] = [
    h("p", { class: "headline second", role: "status" }),
    h("div", { class: "row" }),
    h("div"),
  ];
  /** @type {Api.MoveOnBoard | null} */
  let hint = null;
  /** The line that the opponent was last asked about. @type {string[] | undefined} */
  let answered;

  const board = explorer(view, {
    gameType,
    near: side,
    play: (move) => attempt(() => board.setLine([...board.line(), move])),
    moved,
    scene: () => ({ names: names(), better: hint, mayMove: mayMove() }),
  });

  /** @param {number} ply */
  const isUsersTurn = (ply) => (ply % 2 === 0) === (side === "white");
  /** @returns {boolean} */
  const mayMove = () => board.ply() === board.line().length && isUsersTurn(board.ply());

  function names() {
    const other = `${opponent.name()}, level ${level.value}`;
    return side === "white" ? { white: "You", black: other } : { white: other, black: "You" };
  }

  function rename() {
    patch(remarks);
    moved();
    board.redraw();
  }

  /** The ply before the user's last move, or -1. */
  const lastTurn = () => board.line().findLastIndex((_, ply) => isUsersTurn(ply));

  function takeBack() {
    replySignal();
    attempt(() => board.setLine(board.line().slice(0, lastTurn())));
  }

  async function showHint() {
    const request = { game: board.gameSoFar(), by: opponent.id(), nodes: HINT_NODES, lines: 1 };
    const signal = hintSignal();
    /** @param {Api.Lines} found */
    function take({ lines: [first], done }) {
      if (!done) return;
      hint = board.legal().find(({ move }) => move === first.best) ?? null;
      patch(status, `Hint: ${first.best}`);
      board.redraw();
    }
    await api
      .bestLines(request, signal, take)
      .catch((error) => signal.aborted || Promise.reject(error));
  }

  async function reply() {
    const [signal, moves] = [replySignal(), board.line()];
    const request = {
      game: { game_type: gameType, moves },
      by: opponent.id(),
      level: Number(level.value),
      seed,
    };
    try {
      const found = await api.reply(request, signal);
      if (signal.aborted) return;
      patch(remarks, warnings(found.warnings));
      await board.setLine([...moves, found.move]);
    } catch (error) {
      if (signal.aborted) return;
      patch(status, "The opponent has not moved.");
      const again = button("Try again", reply, { class: "small" });
      patch(remarks, h("p", { class: "note" }, capital(messageOf(error)), " ", again));
    }
  }

  function statusWords() {
    const outcome = board.outcome();
    if (outcome) return outcomeWords(outcome, side);
    if (board.ply() < board.line().length) return "You are looking at an earlier position.";
    return mayMove() ? "Your move." : "Thinking…";
  }

  function moved() {
    const moves = board.line();
    hint = null;
    hintSignal();
    patch(status, statusWords());
    const game = { game_type: gameType, moves, ...names() };
    patch(
      tools,
      button("Take back", takeBack, { disabled: lastTurn() < 0 }),
      button("Hint", () => attempt(showHint), { disabled: !mayMove() || board.outcome() !== null }),
      moves.length > 0 &&
        linkButton(
          "Analyse",
          analysisAddress(game, { by: opponent.id() }),
          board.outcome() ? "primary" : "",
        ),
    );
    // Stepping through the game leaves its line as it is.
    if (answered === moves) return;
    answered = moves;
    setFragment({ moves: moves.join(";") });
    if (!isUsersTurn(moves.length) && !board.outcome()) reply();
  }

  await board.setLine(movesIn(fragment().moves));
  return [
    pageHead("Play", "Choose a piece in play or in your hand to see where it can go."),
    h(
      "div",
      { class: "replay" },
      h(
        "section",
        { class: "card", "aria-label": "Board" },
        h("div", { class: "row spread turn" }, status, tools),
        remarks,
        board.nodes,
      ),
      h(
        "div",
        { class: "stack" },
        card(
          { title: "The game" },
          h("div", { class: "row filters" }, opponent.node, labelled("Level", level)),
          newGameRow(side, gameType, settings),
        ),
        card({ title: "Moves" }, board.moves),
      ),
    ),
  ];
}
