// The eight bugs, drawn in a square from −50 to 50 with the head at the top.

import { svg } from "../ui/dom.js";

/**
 * Layers of a drawing, from the back: thin `legs`, pale `wings`, the solid `body`, and then
 * `cuts` and `spots` in the colour of the tile. All but a side view are mirrored left to right.
 * @typedef {{legs: string, wings?: string, body: string, cuts?: string, spots?: string, sideView?: boolean}} Drawing
 */

/** @param {number} x @param {number} y @param {number} rx @param {number} [ry] */
const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 0 1 ${2 * rx} 0a${rx} ${ry} 0 0 1 ${-2 * rx} 0z`;

/** @type {Record<string, Drawing & {name: string, letter: string}>} */
const BUGS = {
  QueenBee: {
    name: "Queen bee",
    letter: "Q",
    legs: "M0 34V44",
    wings: "M7-10C20-28 46-26 45-12 44 0 22 0 7-6zM8-3C22 0 37 6 33 15 28 23 14 10 8-3z",
    body: `${oval(0, -22, 9, 8)}${oval(0, -7, 11, 10)}M0 1C20 1 20 28 0 39-20 28-20 1 0 1zM-9-32-12-45-5-39 0-48 5-39 12-45 9-32z`,
    cuts: "M-14 11Q0 16 14 11M-14 21Q0 26 14 21M-8 30Q0 33 8 30",
  },
  SoldierAnt: {
    name: "Soldier ant",
    letter: "A",
    legs: "M3-32 10-42 21-44M3-11 19-17 25-30M3-6 23-4 35 5M3-1 20 11 27 34",
    body: oval(0, -26, 9.5) + oval(0, -7, 6, 11) + oval(0, 6, 3.5) + oval(0, 25, 12, 17),
  },
  Spider: {
    name: "Spider",
    letter: "S",
    legs: "M4-14 15-27 11-44M6-11 27-21 34-36M7-7 30-4 42 12M6-3 26 12 27 39M3-18 4-24",
    body: oval(0, -10, 9.5, 10) + oval(0, 15, 14, 18),
    spots: "M-5 7H5L1 15 5 23H-5L-1 15z",
  },
  Beetle: {
    name: "Beetle",
    letter: "B",
    legs: "M11-12 24-16 28-27M15 4 29 3 36 13M14 19 27 25 28 39",
    body: `${oval(0, -22, 10, 6)}M-14-6Q-17-19 0-19 17-19 14-6zM-17-3H17C22 22 14 40 0 40-14 40-22 22-17-3zM4-25C11-30 11-34 10-36L4-36 9-40 3-48C20-42 20-30 9-21z`,
    cuts: "M0-3V40",
  },
  Grasshopper: {
    name: "Grasshopper",
    letter: "G",
    sideView: true,
    legs: "M-32-12Q-33-32-14-41M-35-11Q-44-26-35-38M-22 8-28 19-26 29H-33M-10 12-12 21-5 29H-11M25-27 33 29H42",
    body: "M-40 7C-45-8-36-17-27-13L-23-9C0-8 28 2 45 11 20 22-10 17-26 6-30 12-37 13-40 7zM-5 6C-5-6 12-21 24-29L28-26C22-12 12 6 2 11z",
    cuts: "M-22-9-25 6M15-4Q9 8 2 12-6 12-6 4",
    spots: oval(-34, -5, 2.8),
  },
  Mosquito: {
    name: "Mosquito",
    letter: "M",
    legs: "M0-22V-48M4-12 15-22 18-38M5-10 27-19 42-9M3-2 13 24 19 43",
    wings: "M4-10C19-8 42 10 37 17 31 23 11 4 4-7z",
    body: `${oval(0, -21, 5.5)}${oval(0, -8, 7, 9)}M0-2C7 4 6 24 0 37-6 24-7 4 0-2z`,
    cuts: "M-4 10H4M-4 19H4",
  },
  Ladybug: {
    name: "Ladybug",
    letter: "L",
    legs: "M5-31Q8-40 15-41M22-8 34-16M27 7 38 7M22 23 32 32",
    body: oval(0, -22, 14, 12) + oval(0, 8, 28, 29),
    cuts: "M0-18V37M-16-16Q0-22 16-16",
    spots: oval(12, -5, 5) + oval(18, 11, 4.5) + oval(9, 23, 4.5),
  },
  Pillbug: {
    name: "Pillbug",
    letter: "P",
    legs: "M6-31 14-42 25-39M19-16 27-19M21-6 29-7M21 4 30 5M21 14 29 17M18 24 25 29M6 36 9 44",
    body: "M0-34C16-34 22-18 22 2 22 24 15 38 0 38-15 38-22 24-22 2-22-18-16-34 0-34z",
    cuts: "M-18-19Q0-27 18-19M-22-8Q0-16 22-8M-22 3Q0-5 22 3M-22 14Q0 6 22 14M-19 24Q0 17 19 24M-13 33Q0 27 13 33",
  },
};

/** The drawings, which the page must hold once for `bugShape` to refer to. */
export function bugSymbols() {
  const symbols = Object.values(BUGS).map((bug) => {
    const layers = /** @type {const} */ (["legs", "wings", "body", "cuts", "spots"]).map(
      (layer) => {
        /** @param {string} [transform] */
        const side = (transform) =>
          svg("path", { class: `bug-${layer}`, d: bug[layer], transform });
        return bug[layer] ? [side(), !bug.sideView && side("scale(-1 1)")] : null;
      },
    );
    return svg("g", { id: `bug-${bug.letter}` }, layers);
  });
  return svg("svg", { class: "symbols", "aria-hidden": "true" }, svg("defs", {}, symbols));
}

/** @param {string} letter as in a piece's name @param {number} scale */
export function bugShape(letter, scale) {
  return svg("use", {
    href: `#bug-${letter}`,
    class: `bug-${letter}`,
    transform: `scale(${scale})`,
  });
}

/** @param {string} bug as the API names it */
export const bugNamed = (bug) => BUGS[bug];

/** "wA1" is "White soldier ant". @param {string} piece */
export function describePiece(piece) {
  const bug = Object.values(BUGS).find(({ letter }) => letter === piece[1]);
  return `${piece[0] === "w" ? "White" : "Black"} ${bug?.name.toLowerCase()}`;
}
