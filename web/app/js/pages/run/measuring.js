// Measuring the champion of a run that is paused or stopped.

import * as api from "../../api/routes.js";
import { shortened } from "../../text/names.js";
import { count } from "../../text/numbers.js";
import { h } from "../../ui/dom.js";
import { meter } from "../../ui/parts.js";
import { control } from "../../ui/steering.js";
import { attempt } from "../../ui/toast.js";

/** @param {Api.Run} run */
const isHalted = (run) => run.state === "paused" || run.state === "stopped";

/** A run that is halted plays only to measure its champion. @param {Api.Run} run */
const isMeasuring = (run) => isHalted(run) && run.activity !== null;

/** Whether the final proof has been played since the run last went on. @param {Api.Run} run */
function isMeasured({ champion, generation }) {
  const proofs = champion?.yardsticks ?? [];
  /** @param {Api.Contest} proof */
  const isFresh = (proof) =>
    proof.kind === "final" && proof.state === "finished" && proof.generation >= generation;
  return proofs.length > 0 && proofs.every(isFresh);
}

/** @param {Api.Run} run @param {() => void} begun called once the server has agreed */
export function measureButton(run, begun) {
  async function measure() {
    await api.actOnRun(run.id, "measure");
    begun();
  }
  const measured = isMeasured(run);
  return control("Measure the champion", () => attempt(measure), {
    hidden: run.state === "finished",
    disabled: !isHalted(run) || measured || isMeasuring(run),
    title: measured
      ? "The champion has had its final proof."
      : "Plays the final proof of a paused or stopped run.",
  });
}

/**
 * The contests of the measurement that a halted run has begun and not finished: one for each
 * yardstick, and those of the ladder.
 * @param {Api.Run} run
 */
export async function measuringContests(run) {
  if (!isHalted(run)) return [];
  const newest = await api.newestContests(run.id);
  const contests = newest.filter(
    ({ kind, generation }) => ["final", "ladder"].includes(kind) && generation >= run.generation,
  );
  const isUnfinished = contests.some(({ kind, state }) => kind === "final" && state !== "finished");
  return isMeasuring(run) || isUnfinished ? contests : [];
}

/** @param {Api.Run} run @param {Api.Contest[]} contests */
export function measuringNotice(run, contests) {
  const played = contests.reduce((sum, { games }) => sum + games, 0);
  const planned = contests.reduce((sum, { planned_games }) => sum + planned_games, 0);
  const opponents = [...new Set(contests.map(({ b }) => shortened(b.name)))].join(", ");
  const games = planned > 0 && ` against ${opponents}: ${count(played)} of ${count(planned)} games`;
  /** @param {string} label @param {import("../../ui/dom.js").Child} words */
  const notice = (label, words) =>
    h(
      "div",
      { class: "notice run-progress", role: "group", "aria-label": label },
      h("span", {}, words),
      games && meter(played / planned, "Games played"),
    );

  if (isMeasuring(run))
    return notice("Measuring", ["Measuring the champion", games, `. The run stays ${run.state}.`]);
  if (!games) return null;
  return notice("Interrupted measurement", [
    "The champion's measurement was interrupted",
    games,
    ". “Measure the champion” goes on from there.",
  ]);
}
