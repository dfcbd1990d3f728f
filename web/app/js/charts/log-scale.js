// An axis on which each doubling takes the same room.

import { linear } from "./scale.js";

/** @import { Range } from "./scale.js" */

/** A range of this ratio always holds a tick. */
const LEAST_RATIO = 4;

const POWERS = Array.from({ length: 13 }, (_, exponent) => 10 ** exponent);
const ROUND_SECONDS = [0.001, 0.01, 0.1, 1, 10, 60, 600, ...POWERS.map((hours) => hours * 3600)];

/** The range of some values, which must all be above zero. @param {number[]} values @returns {Range} */
export function logExtent(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  return [Math.min(low, high / LEAST_RATIO), high];
}

/** @param {Range} from @param {Range} to @returns {(value: number) => number} */
export function logarithmic([low, high], to) {
  const place = linear([Math.log(low), Math.log(high)], to);
  return (value) => place(Math.log(value));
}

/** At most `most` round values within a range. @param {Range} range @param {number} most @param {boolean} [seconds] whether they are times */
export function logTicks([low, high], most, seconds) {
  const rounds = seconds ? ROUND_SECONDS : POWERS;
  /** @param {number} value */
  const fits = (value) => low <= value && value <= high;
  const fine = rounds.flatMap((round) => [round, 3 * round]).filter(fits);
  if (fine.length <= most) return fine;
  const coarse = rounds.filter(fits);
  const stride = Math.ceil(coarse.length / most);
  return coarse.filter((_, i) => i % stride === 0);
}
