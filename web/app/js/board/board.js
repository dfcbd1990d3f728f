// Tiles and whole positions as SVG.

import { counted, elo } from "../text/numbers.js";
import { h, svg } from "../ui/dom.js";
import { bugShape, describePiece } from "./bugs.js";
import { boxAround, centreOf, hexPath, RADIUS } from "./geometry.js";

const TILE = hexPath(RADIUS - 2.5);

/** @param {Api.Cell & {level?: number}} hex */
export function placeAt(hex) {
  const { x, y } = centreOf(hex);
  return `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
}

/** @param {string} piece such as "wA1" @param {string} [transform] */
function tile(piece, transform) {
  const number = piece.slice(2);
  return svg(
    "g",
    { class: `tile ${piece[0] === "w" ? "white" : "black"}`, transform, "data-piece": piece },
    svg("title", {}, `${describePiece(piece)} (${piece})`),
    svg("path", { class: "face", d: TILE }),
    bugShape(piece[1], 0.68),
    number && svg("text", { x: -33, y: 22 }, number),
  );
}

/** One tile by itself. @param {string} piece */
export function tileIcon(piece) {
  return svg(
    "svg",
    {
      class: "tile-icon",
      viewBox: "-45 -50 90 100",
      role: "img",
      "aria-label": describePiece(piece),
    },
    tile(piece),
  );
}

/** The piles of two or more, each from the ground up. @param {Api.PlacedPiece[]} pieces lowest first */
function stacksOf(pieces) {
  return pieces
    .filter((piece) => piece.level === 1)
    .map(({ q, r }) => pieces.filter((piece) => piece.q === q && piece.r === r));
}

/** What lies under each stack. @param {Api.PlacedPiece[]} pieces */
export function stackList(pieces) {
  const stacks = stacksOf(pieces).map((stack) =>
    h(
      "p",
      {},
      stack.toReversed().map(({ piece }, i) => [i > 0 && "on", tileIcon(piece)]),
    ),
  );
  return h("div", { class: "stacks" }, stacks);
}

/** @param {Api.PlacedPiece[]} stack */
function heightMark(stack) {
  return svg(
    "g",
    { class: "height", transform: `${placeAt(stack[stack.length - 1])} translate(31 -27)` },
    svg("circle", { r: 13 }),
    svg("text", { y: 6 }, stack.length),
  );
}

/** A number at the foot of each piece that can be seen. @param {Api.PlacedPiece[]} pieces @param {Api.PieceEffect[]} effects */
function effectMarks(pieces, effects) {
  /** @param {Api.PlacedPiece} piece */
  const isCovered = ({ q, r, level }) =>
    pieces.some((other) => other.q === q && other.r === r && other.level > level);
  return pieces.map((each) => {
    const effect = effects.find(({ piece }) => piece === each.piece);
    if (!effect || isCovered(each)) return null;
    const text = elo(effect.score);
    const width = 10 + 13 * text.length;
    const sign = text === "0" ? "" : effect.score < 0 ? "minus" : "plus";
    return svg(
      "g",
      {
        class: `effect ${sign}`,
        transform: `${placeAt(each)} translate(4 32)`,
        "data-piece": each.piece,
      },
      svg("rect", { x: -width / 2, y: -12, width, height: 24, rx: 8 }),
      svg("text", { y: 7.5 }, text),
    );
  });
}

/**
 * @param {{pieces: Api.PlacedPiece[], piece?: string | null, from?: Api.Cell | null, better?: Omit<Api.MoveOnBoard, "move"> | null}} position
 * with the last move, if any, and a better one
 * @param {import("./geometry.js").Box} [box]
 * @param {Api.PieceEffect[]} [effects]
 */
export function board({ pieces, piece, from, better }, box = boxAround(pieces), effects = []) {
  const { from: betterFrom, to: betterTo, piece: betterPiece } = better ?? {};
  const moved = pieces.find((each) => each.piece === piece);
  return svg(
    "svg",
    {
      class: "board",
      viewBox: `${box.x} ${box.y} ${box.width} ${box.height}`,
      role: "img",
      "aria-label": `A hive of ${counted(pieces.length, "piece")}`,
    },
    svg(
      "g",
      {},
      pieces.map((each) => tile(each.piece, placeAt(each))),
    ),
    from && svg("path", { class: "moved-from", d: hexPath(RADIUS - 6), transform: placeAt(from) }),
    moved && svg("path", { class: "moved-to", d: TILE, transform: placeAt(moved) }),
    betterFrom &&
      svg("path", {
        class: "moved-from better",
        d: hexPath(RADIUS - 13),
        transform: placeAt(betterFrom),
      }),
    betterTo &&
      betterPiece &&
      !betterFrom &&
      svg("g", { class: "ghost" }, tile(betterPiece, placeAt(betterTo))),
    betterTo &&
      svg("path", {
        class: "moved-to better",
        d: hexPath(RADIUS - 11),
        transform: placeAt(betterTo),
      }),
    stacksOf(pieces).map(heightMark),
    effectMarks(pieces, effects),
  );
}
