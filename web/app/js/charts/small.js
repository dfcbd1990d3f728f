// Pictures the size of a line of text.

import { elo, interval } from "../text/numbers.js";
import { h, svg } from "../ui/dom.js";
import { extent, linear, pathThrough } from "./scale.js";

/** @param {number[][]} points @param {string} label */
export function sparkline(points, label) {
  const x = linear(extent(points.map(([x]) => x)), [2, 118]);
  const y = linear(extent(points.map(([, y]) => y)), [33, 3]);
  const line = pathThrough(points.map(([a, b]) => [x(a), y(b)]));
  return svg(
    "svg",
    { class: "sparkline series color-0", viewBox: "0 0 120 36", role: "img", "aria-label": label },
    svg("title", {}, label),
    points.length > 1 && [
      svg("path", { class: "band", d: `${line}V36H2z` }),
      svg("path", { class: "line", d: line }),
    ],
  );
}

/** An Elo and its interval against zero. @param {Api.Elo} rating @param {Api.Elo[]} peers all that share the scale */
export function intervalBar(rating, peers) {
  const x = linear(extent([0, ...peers.flatMap((peer) => [peer.elo_low, peer.elo_high])]), [5, 95]);
  /** @param {number} value */
  const at = (value) => `${x(value).toFixed(1)}%`;
  return svg(
    "svg",
    {
      class: "interval",
      width: "100%",
      height: 34,
      role: "img",
      "aria-label": `${elo(rating.elo)} Elo, ${interval(rating)}`,
    },
    svg("line", { class: "track", x1: 0, x2: "100%", y1: 11, y2: 11 }),
    svg("line", { class: "zero", x1: at(0), x2: at(0), y1: 2, y2: 20 }),
    svg("text", { x: at(0), y: 32, "text-anchor": "middle" }, "equal"),
    svg("line", { class: "span", x1: at(rating.elo_low), x2: at(rating.elo_high), y1: 11, y2: 11 }),
    svg("circle", { cx: at(rating.elo), cy: 11, r: 5.5 }),
  );
}

/** A bar that grows left or right from the middle. @param {number} share from −1 to 1 */
export function signedBar(share) {
  const style = { width: `${Math.abs(share) * 50}%`, left: `${50 + Math.min(0, share) * 50}%` };
  return h(
    "span",
    { class: "signed-bar" },
    h("span", { class: share < 0 ? "minus" : "plus", style }),
  );
}

/** The attributes of a cell tinted blue for good and orange for bad. @param {number} share from −1 to 1 */
export function heat(share) {
  return {
    class: `heat ${share < 0 ? "minus" : "plus"}`,
    style: { "--heat": Math.abs(share).toFixed(3) },
  };
}
