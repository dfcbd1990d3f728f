// The first thing on a run's page: its champions on one scale, and whether more is to come.

import { chart } from "../../charts/chart.js";
import { LADDER_AXIS, ladderSteps, presentOf, progressAxis } from "../../charts/progress-axis.js";
import { leadWords } from "../../text/ladder.js";
import { counted, duration } from "../../text/numbers.js";
import { capital, firstProof, ladderGames, trendWords } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { eloText, whoLink } from "../../ui/parts.js";
import { verdict } from "./answer.js";

/** @import { Child } from "../../ui/dom.js" */

/** Only games between two players head the page, never a sum of steps. @param {Api.Run} run */
function headline(run) {
  const { champion } = run;
  if (!champion?.generation) return "No new champion yet";
  const lead = run.trend.over_start;
  const isDirect = lead?.basis === "games";
  if (isDirect && lead.champion.id === champion.id)
    return verdict("The champion", lead, "the start");
  if (isDirect) return verdict("The last rated champion", lead, "the start");
  const proof = firstProof(run);
  if (proof) return verdict("The champion", proof, proof.b.name);
  return lead ? "The champion has yet to play the start" : "The champion is not rated yet";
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

/** @param {Api.Run} run */
function overStart({ trend }) {
  const lead = trend.over_start;
  if (!lead)
    return gainFigure(
      "Over the start",
      undefined,
      note("No champion has been rated against the start yet."),
    );
  const title = lead.basis === "games" ? "Over the start" : "Over the start, as a sum of steps";
  return gainFigure(title, lead, note(whoLink(lead.champion), `, by ${leadWords(lead)}.`));
}

/** @param {Api.Run} run */
function overLastDoubling(run) {
  const { trend } = run;
  const title = "Over the last doubling of CPU time";
  const state = h("p", { "data-trend": trend.state }, trendWords(run));
  if (!trend.over) return gainFigure(title, undefined, state);
  const span = counted(trend.generations, "generation");
  if (trend.elo === null)
    return gainFigure(title, undefined, state, note(`The champion has not changed in ${span}.`));
  const detail = note(
    "The lead over ",
    whoLink(trend.over),
    `, the champion at half of the run's CPU time, on a ladder of ${ladderGames(trend)}.`,
  );
  return gainFigure(title, trend, state, detail);
}

/** @param {Api.Run} run */
function nextDoubling({ trend, elapsed_seconds }) {
  if (!trend.next_doubling) return null;
  const detail = note(
    `Likely from about ${duration(elapsed_seconds)} more, going by the latest doublings.`,
  );
  return gainFigure("Another doubling", trend.next_doubling, detail);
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
    "The curve sums the steps from each champion to the next, with a 95% band. It shows progress, and a match against the start need not confirm it.",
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
    patch(title, headline(run));
    patch(advice, run.trend.advice && adviceNotice(run.trend.advice));
    patch(figures, overStart(run), overLastDoubling(run), nextDoubling(run));
    const axis = axes.axisFor([...ladder, presentOf(run)]);
    const series =
      ladder.length > 0 ? [{ name: "Champion", color: 1, ...ladderSteps(run, ladder, axis) }] : [];
    curve.update({ ...LADDER_AXIS, ...axis.title, series });
  }

  return { node, update };
}
