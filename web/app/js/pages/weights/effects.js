// How much a weight matters, which its size alone does not say.

export const PHASES = /** @type {const} */ (["start", "end"]);

/**
 * The weight times how much its feature varies in real games. Before there are any games,
 * the weight against its typical size stands in.
 * @param {Api.WeightEffect} weight @param {"start" | "end"} phase
 */
export const effectOf = (weight, phase) =>
  weight[`${phase}_effect`] ?? weight[phase] / weight.scale;

/** The largest effect of any weight; never zero, so that it can be divided by. @param {Api.WeightEffect[]} weights */
export const largestEffect = (weights) =>
  Math.max(
    ...weights.flatMap((weight) => PHASES.map((phase) => Math.abs(effectOf(weight, phase)))),
  ) || 1;

/** The weights that matter most first. @param {Api.WeightEffect[]} weights */
export function byEffect(weights) {
  /** @param {Api.WeightEffect} weight */
  const size = (weight) => Math.abs(effectOf(weight, "start")) + Math.abs(effectOf(weight, "end"));
  return weights.toSorted((a, b) => size(b) - size(a));
}
