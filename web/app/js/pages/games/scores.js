// Search scores, in which a forced win is the largest number there is.

import { DASH, signed } from "../../text/numbers.js";

/** @param {number} score */
export const isForced = (score) => Math.abs(score) === Number.MAX_VALUE;

/** @param {number | null} score from White's side */
export function scoreText(score) {
  if (score === null) return DASH;
  if (!isForced(score)) return signed(score);
  return score > 0 ? "White wins" : "Black wins";
}

/** Those that a chart can show. @param {{x: number, y: number | null}[]} points */
export const scorePoints = (points) =>
  points.flatMap(({ x, y }) => (y === null || isForced(y) ? [] : [{ x, y }]));
