// The board of a replay, with each player's hand and what lies under each stack.

import { board, stacksOf, tileIcon } from "../../board/board.js";
import { cameraPath } from "../../board/geometry.js";
import { h, patch } from "../../ui/dom.js";

/** @param {Api.Replay} game @param {Api.Position[]} positions */
export function tabletop(game, positions) {
  const node = h("div", { class: "tabletop" });
  const boxes = cameraPath(positions);

  /** @param {"white" | "black"} side @param {Api.Position} position */
  function hand(side, { pieces, ply }) {
    const inPlay = new Set(pieces.map(({ piece }) => piece));
    const held = game.hand.filter((piece) => piece[0] === side[0] && !inPlay.has(piece));
    const toMove = ply < game.plies && (ply % 2 === 0) === (side === "white");
    return h(
      "div",
      { class: "hand" },
      h(
        "p",
        {},
        h("b", {}, side === "white" ? "White" : "Black"),
        ` ${game[side].name}`,
        h("small", { class: "under" }, toMove ? "to move" : "\u00a0"),
      ),
      h("div", { role: "group", "aria-label": `In ${side}'s hand` }, held.map(tileIcon)),
    );
  }

  /** @param {number} ply */
  function show(ply) {
    const position = positions[ply];
    const stacks = stacksOf(position.pieces).map((stack) =>
      h(
        "p",
        {},
        stack.toReversed().map(({ piece }, i) => [i > 0 && "on", tileIcon(piece)]),
      ),
    );
    patch(
      node,
      hand("black", position),
      h(
        "div",
        { class: "felt" },
        board(position, boxes[ply]),
        h("div", { class: "stacks" }, stacks),
      ),
      hand("white", position),
    );
  }

  return { node, show };
}
