// The first thing on a run's page: its champions on one scale, and whether more is to come.

import { chart } from "../../charts/chart.js";
import { LADDER_AXIS, ladderSteps, presentOf, progressAxis } from "../../charts/progress-axis.js";
import { counted } from "../../text/numbers.js";
import { capital, ladderGames, trendWords } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { eloText, whoLink } from "../../ui/parts.js";
import { verdict } from "./answer.js";

/** @import { Child } from "../../ui/dom.js" */

/** @param {Api.Run} run @param {Api.RatedChampion | undefined} newest the newest rated champion but the start */
function headline({ champion }, newest) {
  if (!champion?.generation) return "No new champion yet";
  if (!newest) return "The champion is not rated yet";
  const subject = newest.id === champion.id ? "The champion" : "The last rated champion";
  return verdict(subject, newest, "the start");
}

/** @param {string} title @param {Api.MaybeElo | undefined} gain @param {Child[]} details */
function gainFigure(title, gain, ...details) {
  return h(
    "div",
    { class: "gain", role: "group", "aria-label": title },
    h("h3", {}, title),
    gain && gain.elo !== null && eloText(gain),
    ...details,
  );
}

/** @param {Child[]} words */
const note = (...words) => h("p", { class: "note" }, ...words);

/** @param {Api.Run} run @param {Api.RatedChampion | undefined} newest */
function overStart({ trend }, newest) {
  const detail = newest
    ? note(whoLink(newest), ` on a ladder of ${ladderGames(trend)}.`)
    : note("No champion has been rated against the start yet.");
  return gainFigure("Over the start", newest, detail);
}

/** @param {Api.Run} run */
function overLastDoubling(run) {
  const { trend, champion } = run;
  const title = "Over the last doubling of CPU time";
  const state = h("p", { "data-trend": trend.state }, trendWords(run));
  if (!trend.over) return gainFigure(title, undefined, state);
  const span = counted(trend.generations, "generation");
  // A champion's lead over itself is exactly zero, which is no measurement.
  if (trend.over.id === champion?.id)
    return gainFigure(title, undefined, state, note(`The champion has not changed in ${span}.`));
  const detail = note(
    "The lead over ",
    whoLink(trend.over),
    ", the champion at half of the run's CPU time. It comes from the same games.",
  );
  return gainFigure(title, trend, state, detail);
}

/** @param {string} advice */
function adviceNotice(advice) {
  return h(
    "div",
    { class: "advice", role: "note", "aria-label": "Advice" },
    h("h3", {}, "What to try next"),
    h("p", {}, `${capital(advice)}.`),
  );
}

/** @param {() => void} changed called when the user picks another axis */
export function ladderCard(changed) {
  const [title, advice, figures] = [h("h2", { class: "headline" }), h("div"), h("aside")];
  const curve = chart({ height: 320, empty: "No champion has been rated yet." });
  const axes = progressAxis("x", "cpu", changed);
  const explanation = note(
    "Each mark is a new champion, rated on games that played no part in choosing it. The band is the 95% interval.",
  );
  const node = h(
    "section",
    { class: "card ladder", "aria-label": "Ladder" },
    h("header", {}, h("div", {}, title, explanation), axes.node),
    advice,
    h("div", { class: "answer" }, curve.node, figures),
  );

  /** @param {Api.Run} run @param {Api.RatedChampion[]} ladder */
  function update(run, ladder) {
    const newest = ladder.findLast(({ generation }) => generation > 0);
    patch(title, headline(run, newest));
    patch(advice, run.trend.advice && adviceNotice(run.trend.advice));
    patch(figures, overStart(run, newest), overLastDoubling(run));
    const axis = axes.axisFor([...ladder, presentOf(run)]);
    const series = newest
      ? [{ name: "Champion", color: 1, ...ladderSteps(run, ladder, axis) }]
      : [];
    curve.update({ ...LADDER_AXIS, ...axis.title, series });
  }

  return { node, update };
}
