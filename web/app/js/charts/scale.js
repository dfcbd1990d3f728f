// From values to pixels, and where an axis puts its ticks.

/** @typedef {[number, number]} Range */

/** The least and greatest value, moved apart if they are equal. @param {number[]} values @returns {Range} */
export function extent(values) {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  if (low > high) return [0, 1];
  const margin = Math.abs(low) * 0.1 || 1;
  return high - low > margin * 1e-6 ? [low, high] : [low - margin, high + margin];
}

/** @param {Range} from @param {Range} to @returns {(value: number) => number} */
export function linear([low, high], [start, end]) {
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}

/** At most `most` + 1 round values within a range. @param {Range} range @param {number} most @param {number} [leastStep] */
export function ticks([low, high], most, leastStep = 0) {
  const rough = Math.max((high - low) / Math.max(2, most), leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** An SVG path through points. @param {Range[]} points */
export function pathThrough(points) {
  return points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}
