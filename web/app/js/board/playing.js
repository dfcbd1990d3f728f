// A board whose pieces can be moved, by pointer, touch or keyboard. It knows no rules: it is told
// the legal moves.

import { shortened } from "../text/names.js";
import { h, patch, svg } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { board, placeAt, stackList, tileIcon } from "./board.js";
import { describePiece } from "./bugs.js";
import { boxAround, hexPath, RADIUS } from "./geometry.js";

/** @import { Box } from "./geometry.js" */

/**
 * @typedef {object} Scene
 * @property {Api.Position} position
 * @property {string[]} hand every piece of the game type
 * @property {Api.MoveOnBoard[]} legal those that the user may make
 * @property {boolean} isOver
 * @property {Omit<Api.MoveOnBoard, "move"> | null} better a move to point out
 * @property {Record<"white" | "black", string>} names
 */

const CELL = hexPath(RADIUS - 5);
/** A cell beside the hive must be in the picture. */
const MARGIN = 1.75 * RADIUS;
const LEAST = { width: 9 * RADIUS, height: 8 * RADIUS };

/** The last box, for as long as it holds the hive and is not much too large. @param {Box | undefined} last @param {Api.Cell[]} cells */
function camera(last, cells) {
  const hive = boxAround(cells);
  const width = Math.max(LEAST.width, hive.width + 2 * MARGIN);
  const height = Math.max(LEAST.height, hive.height + 2 * MARGIN);
  const [x, y] = [hive.x + (hive.width - width) / 2, hive.y + (hive.height - height) / 2];
  const stays =
    last &&
    last.x <= hive.x - MARGIN &&
    last.y <= hive.y - MARGIN &&
    last.x + last.width >= hive.x + hive.width + MARGIN &&
    last.y + last.height >= hive.y + hive.height + MARGIN &&
    last.width * last.height < 1.5 * width * height;
  return stays ? last : { x, y, width, height };
}

/**
 * A cell that acts as a button.
 * @param {Api.Cell} cell @param {() => void} action @param {import("../ui/dom.js").Attributes} attributes
 */
function cellButton(cell, action, attributes) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  }
  const shape = { d: CELL, transform: placeAt(cell), role: "button", tabindex: 0 };
  return svg("path", { ...shape, onclick: action, onkeydown, ...attributes });
}

/** @param {(move: string) => void} play @param {"white" | "black"} [near] whose hand is below the board */
export function playingBoard(play, near = "white") {
  const node = h("div", { class: "tabletop playing", tabindex: -1 });
  /** @type {Scene} */
  let scene;
  /** @type {Box | undefined} */
  let box;
  /** @type {string | null} */
  let chosen = null;

  /** @param {string | null} piece */
  function choose(piece) {
    chosen = piece === chosen ? null : piece;
    draw();
    const target = node.querySelector(".target");
    (target instanceof SVGElement ? target : node).focus({ preventScroll: true });
  }

  /** @param {string} move */
  function make(move) {
    scene = { ...scene, legal: [] };
    choose(null);
    play(move);
  }

  /** @param {string} piece */
  const canMove = (piece) => scene.legal.some((move) => move.piece === piece);
  /** @param {string} piece */
  const choosing = (piece) => ({
    "aria-label": `${describePiece(piece)} ${piece}`,
    "aria-pressed": String(piece === chosen),
  });

  /** The next piece of each bug, and how many of that bug are left. @param {"white" | "black"} side */
  function hand(side) {
    const { position, names, isOver } = scene;
    const inPlay = new Set(position.pieces.map(({ piece }) => piece));
    const held = scene.hand.filter((piece) => piece[0] === side[0] && !inPlay.has(piece));
    const bugs = [...new Set(held.map((piece) => piece[1]))].map((bug) =>
      held.filter((piece) => piece[1] === bug),
    );
    const tiles = bugs.map(([next, ...others]) =>
      button(
        [tileIcon(next), others.length > 0 && h("small", {}, others.length + 1)],
        () => choose(next),
        { ...choosing(next), disabled: !canMove(next) },
      ),
    );
    const toMove = !isOver && (position.ply % 2 === 0) === (side === "white");
    return h(
      "div",
      { class: "hand" },
      h(
        "p",
        {},
        h("b", {}, side === "white" ? "White" : "Black"),
        ` ${shortened(names[side])}`,
        h("small", { class: "under" }, toMove ? "to move" : "\u00a0"),
      ),
      h("div", { role: "group", "aria-label": `In ${side}'s hand` }, tiles),
    );
  }

  function draw() {
    const { position, legal, better } = scene;
    const { pieces } = position;
    box = camera(box, pieces);
    const picture = board({ ...position, better }, box);
    const movable = pieces
      .filter(({ piece }) => canMove(piece))
      .map((each) =>
        cellButton(each, () => choose(each.piece), { class: "movable", ...choosing(each.piece) }),
      );
    const targets = legal.flatMap(({ piece, to, move }) => {
      if (!to || piece !== chosen) return [];
      const top = pieces.findLast(({ q, r }) => q === to.q && r === to.r);
      return cellButton(top ?? to, () => make(move), {
        class: "target",
        "aria-label": `Play ${move}`,
      });
    });
    picture.setAttribute("role", "group");
    picture.append(svg("g", {}, movable), svg("g", {}, targets));
    const pass = legal.find(({ piece }) => piece === null);
    patch(
      node,
      hand(near === "white" ? "black" : "white"),
      h(
        "div",
        { class: "felt" },
        picture,
        stackList(pieces),
        pass &&
          button("Pass", () => make(pass.move), {
            class: "primary pass",
            title: "There is no other move.",
          }),
      ),
      hand(near),
    );
  }

  node.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));

  /** @param {Scene} fresh */
  function show(fresh) {
    const isSame = fresh.position === scene?.position;
    scene = fresh;
    if (!isSame || (chosen && !canMove(chosen))) chosen = null;
    draw();
  }

  return { node, show };
}
