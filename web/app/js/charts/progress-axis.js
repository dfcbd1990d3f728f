// The three ways to measure how far a run has come, and its Elo curves along them.

import { elo } from "../text/numbers.js";
import { paramChoice } from "../ui/controls.js";

/** @import { Plot, Point } from "./plot.js" */
/** @typedef {Pick<Api.Champion, "total_games" | "total_cpu_seconds"> & {generation: number}} Moment */
/** @typedef {{of: (moment: Moment) => number, title: Pick<Plot, "x" | "log" | "seconds">}} Axis */

/** @type {Record<string, Axis & {label: string}>} */
const MEASURES = {
  cpu: {
    label: "CPU time",
    of: (at) => at.total_cpu_seconds,
    title: { x: "CPU time", log: true, seconds: true },
  },
  games: { label: "Games", of: (at) => at.total_games, title: { x: "Games played", log: true } },
  generation: { label: "Generation", of: (at) => at.generation, title: { x: "Generation" } },
};

/**
 * @param {string} key its name in the address
 * @param {"cpu" | "generation"} first the default measure
 * @param {() => void} changed
 */
export function progressAxis(key, first, changed) {
  const names = [...new Set([first, ...Object.keys(MEASURES)])];
  const choice = paramChoice(
    "Horizontal axis",
    key,
    names.map((name) => [name, MEASURES[name].label]),
    changed,
  );

  /** @param {Moment[]} moments all that the axis must hold @returns {Axis} */
  function axisFor(moments) {
    const { of, title } = MEASURES[choice.value()];
    if (!title.log) return { of, title };
    // A log scale has no zero, so a run's start is drawn one doubling before all else.
    const later = moments.map(of).filter((value) => value > 0);
    const start = later.length ? Math.min(...later) / 2 : 1;
    return { of: (at) => of(at) || start, title };
  }

  return { node: choice.node, axisFor };
}

/** How far a run has come by now. @param {Api.Run} run @returns {Moment} */
export const presentOf = (run) => ({
  generation: run.generation,
  total_games: run.games,
  total_cpu_seconds: run.cpu_seconds,
});

export const eloAxis = (zero = "hand") => ({
  y: `Elo against ${zero}`,
  format: elo,
  rules: [{ y: 0, label: zero }],
});

export const LADDER_AXIS = {
  y: "Sum of steps, in Elo",
  format: elo,
  rules: [{ y: 0, label: "start" }],
};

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

/**
 * The sum of steps at each rated champion. The last one goes on to the present, or else to the crowning
 * of a champion that has no rating yet.
 * @param {Api.Run} run @param {Api.RatedChampion[]} ladder @param {Axis} axis
 */
export function ladderSteps(run, ladder, axis) {
  const points = ladder.map((each) => ({
    ...eloPoint(axis.of(each), each.steps),
    note: each.name,
  }));
  const reigns = run.champion?.id === ladder.at(-1)?.id;
  const end = reigns || !run.champion ? presentOf(run) : run.champion;
  // The ladder may have been read later than the run.
  return { points, steps: true, until: Math.max(axis.of(end), points.at(-1)?.x ?? 0) };
}
