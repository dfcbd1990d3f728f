// The board of a replay, with each player's hand and what lies under each stack.

import { board, stackList, tileIcon } from "../../board/board.js";
import { cameraPath } from "../../board/geometry.js";
import { shortened } from "../../text/names.js";
import { paramChoice } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";

/** On a phone the numbers are too small to be worth covering the bugs. @param {() => void} changed */
function numbersChoice(changed) {
  /** @type {[string, string][]} */
  const options = [
    ["shown", "Numbers"],
    ["hidden", "No numbers"],
  ];
  if (matchMedia("(max-width: 640px)").matches) options.reverse();
  return paramChoice("Numbers on the pieces", "numbers", options, changed);
}

/**
 * @param {Record<"white" | "black", {name: string}> & {hand: string[], plies: number}} game
 * @param {Api.Position[]} positions
 */
export function tabletop(game, positions) {
  const node = h("div", { class: "tabletop" });
  const boxes = cameraPath(positions);
  const numbers = numbersChoice(() => show(shownPly));
  const note = h("p", { class: "note" });
  const key = h("div", { class: "board-key", hidden: true }, note, numbers.node);
  let shownPly = 0;
  /** The latest reading, which may be of another ply. @type {Api.Terms | null} */
  let terms = null;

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
        ` ${shortened(game[side].name, [game.white, game.black])}`,
        h("small", { class: "under" }, toMove ? "to move" : "\u00a0"),
      ),
      h("div", { role: "group", "aria-label": `In ${side}'s hand` }, held.map(tileIcon)),
    );
  }

  /** @param {number} ply */
  function show(ply) {
    shownPly = ply;
    const position = positions[ply];
    const effects = numbers.value() === "shown" && terms?.ply === ply ? terms.network?.pieces : [];
    patch(
      node,
      hand("black", position),
      h("div", { class: "felt" }, board(position, boxes[ply], effects), stackList(position.pieces)),
      hand("white", position),
    );
  }

  /** Puts a network's effects on the pieces. @param {Api.Terms | null} fresh @param {Api.Who} judge whose network it is */
  function explain(fresh, judge) {
    terms = fresh;
    const name = shortened(judge.name, [game.white, game.black]);
    key.hidden = !fresh?.network;
    patch(
      note,
      `A piece's number is what the network of ${name} loses without that piece's inputs, in Elo for White. The numbers do not add up.`,
    );
    show(shownPly);
  }

  return { node, key, show, explain };
}
