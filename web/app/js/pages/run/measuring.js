// Measuring the champion of a run that is paused or stopped.

import * as api from "../../api/routes.js";
import { count } from "../../text/numbers.js";
import { h } from "../../ui/dom.js";
import { meter } from "../../ui/parts.js";
import { control } from "../../ui/steering.js";
import { attempt, toast } from "../../ui/toast.js";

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

/** @param {Api.Run} run @param {() => void} begun no event says that the measuring has begun */
export function measureButton(run, begun) {
  async function measure() {
    await api.actOnRun(run.id, "measure");
    toast("Measuring the champion");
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

/** The contest that is measuring the champion, if there is one. @param {Api.Run} run */
export async function measuringContest(run) {
  if (!isMeasuring(run)) return undefined;
  const { rows } = await api.contests(run.id, 1);
  return rows.find(({ kind, state }) => kind === run.activity && state !== "finished");
}

/** @param {Api.Run} run @param {Api.Contest | undefined} contest */
export function measuringNotice(run, contest) {
  if (!isMeasuring(run)) return null;
  const games =
    contest &&
    ` against ${contest.b.name}: ${count(contest.games)} of ${count(contest.planned_games)} games`;
  return h(
    "div",
    { class: "notice run-progress", role: "group", "aria-label": "Measuring" },
    h("span", {}, "Measuring the champion", games, `. The run stays ${run.state}.`),
    contest && meter(contest.games / contest.planned_games, "Games played"),
  );
}
