// A line of moves and a place in it, with the board, the stepper and the list that show them.

import * as api from "../../api/routes.js";
import { playingBoard } from "../../board/playing.js";
import { h } from "../../ui/dom.js";
import { toastError } from "../../ui/toast.js";
import { moveList, stepper } from "../games/stepping.js";

/** @import { Scene } from "../../board/playing.js" */

/**
 * @typedef {object} Host
 * @property {string} gameType
 * @property {(move: string) => void} play called with the user's move
 * @property {() => void} moved called when the line or the place in it has changed
 * @property {() => Pick<Scene, "names" | "better"> & {mayMove: boolean}} scene
 * @property {(ply: number) => string} [markOf] what follows a move in the list
 * @property {"white" | "black"} [near]
 */

/** @param {string | undefined} text of an address */
export const movesIn = (text) => (text ? text.split(";") : []);

/** Gives a new signal at each call, and aborts the one before. @param {AbortSignal} parent */
export function signals(parent) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([parent, current.signal]);
  };
}

/** It shows nothing until its line is set. @param {import("../../app/view.js").View} view @param {Host} host */
export function explorer(view, host) {
  /** @type {Api.Explored} */
  let explored;
  /** @type {string[]} */
  let line = [];
  let ply = 0;
  /** @type {Api.MoveOnBoard[]} */
  let legal = [];
  /** @type {ReturnType<typeof moveList>} */
  let list;
  const [lineSignal, placeSignal] = [signals(view.signal), signals(view.signal)];
  const board = playingBoard(host.play, host.near);
  const steps = stepper(
    view,
    () => line.length,
    () => ply,
    go,
  );
  const moves = h("div", { class: "move-list" });

  const gameSoFar = () => ({ game_type: host.gameType, moves: line.slice(0, ply) });
  const outcome = () => (ply === line.length ? explored.outcome : null);

  function draw() {
    const { mayMove, ...scene } = host.scene();
    const [position, hand] = [explored.positions[ply], explored.hand];
    board.show({
      ...scene,
      position,
      hand,
      legal: mayMove ? legal : [],
      isOver: outcome() !== null,
    });
    steps.show(ply);
    list.show(ply);
  }

  function drawList() {
    list = moveList(explored.positions, 0, steps.jump, host.markOf);
    moves.replaceChildren(list.node);
  }

  /** @param {AbortSignal} signal */
  async function readLegalMoves(signal) {
    const found = await api.explore(gameSoFar(), ply + 1, signal);
    if (signal.aborted) return;
    legal = found.legal;
    draw();
  }

  /** @param {number} wanted */
  function go(wanted) {
    const signal = placeSignal();
    ply = Math.max(0, Math.min(line.length, wanted));
    legal = ply === line.length ? explored.legal : [];
    host.moved();
    draw();
    if (ply < line.length && host.scene().mayMove)
      readLegalMoves(signal).catch((error) => signal.aborted || toastError(error));
  }

  /** If the server refuses the line, the old one stays. @param {string[]} wanted @param {number} [place] */
  async function setLine(wanted, place = wanted.length) {
    const signal = lineSignal();
    try {
      const found = await api.explore({ game_type: host.gameType, moves: wanted }, 0, signal);
      if (signal.aborted) return;
      explored = found;
    } catch (error) {
      if (signal.aborted) return;
      if (explored) draw();
      throw error;
    }
    line = explored.positions.flatMap(({ move }) => move ?? []);
    drawList();
    go(place);
  }

  return {
    nodes: [board.node, steps.node],
    moves,
    setLine,
    jump: steps.jump,
    gameSoFar,
    outcome,
    line: () => line,
    ply: () => ply,
    legal: () => legal,
    gameString: () => explored.game,
    redraw() {
      drawList();
      draw();
    },
  };
}
