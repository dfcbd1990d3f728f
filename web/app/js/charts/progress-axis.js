// The three ways to measure how far a run has come, and its Elo curves along them.

import { elo } from "../text/numbers.js";
import { paramChoice } from "../ui/controls.js";

/** @import { Plot, Point } from "./plot.js" */
/** @typedef {Api.Totals & {generation: number}} Moment */
/** @typedef {{of: (moment: Moment) => number, title: Pick<Plot, "x" | "fractional">}} Axis */

/** @type {[string, number][]} */
const TIME_UNITS = [
  ["hours", 3600],
  ["minutes", 60],
];

/** @param {() => void} changed */
export function progressAxis(changed) {
  const choice = paramChoice(
    "Horizontal axis",
    "x",
    [
      ["generation", "Generation"],
      ["games", "Games"],
      ["cpu", "CPU time"],
    ],
    changed,
  );

  /** @param {Api.Curves[]} runs all that the axis must hold @returns {Axis} */
  function axisFor(runs) {
    if (choice.value() === "generation")
      return { of: (at) => at.generation, title: { x: "Generation" } };
    if (choice.value() === "games")
      return { of: (at) => at.total_games, title: { x: "Games played" } };
    const longest = Math.max(...runs.map((run) => run.generations.at(-1)?.total_cpu_seconds ?? 0));
    const [unit, size] = TIME_UNITS.find(([, size]) => longest > 3 * size) ?? ["seconds", 1];
    return {
      of: (at) => at.total_cpu_seconds / size,
      title: { x: `CPU time (${unit})`, fractional: true },
    };
  }

  return { node: choice.node, axisFor };
}

export const eloAxis = (zero = "hand") => ({
  y: `Elo against ${zero}`,
  format: elo,
  rule: { y: 0, label: zero },
});

/** @param {number} x @param {Api.MaybeElo} rating @returns {Point} */
export function eloPoint(x, { elo, elo_low, elo_high }) {
  return { x, y: elo ?? 0, low: elo_low ?? undefined, high: elo_high ?? undefined };
}

/** @param {Api.Curves} curves @param {Axis} axis */
export function populationPoints(curves, axis) {
  return curves.generations.map((generation) => eloPoint(axis.of(generation), generation));
}

/** The champions that have been measured. @param {Api.Curves} curves @param {Axis} axis */
export function championPoints(curves, axis) {
  return curves.champions
    .filter((champion) => champion.elo !== null)
    .map((champion) => ({ ...eloPoint(axis.of(champion), champion), note: champion.name }));
}
