// A run's champion against its yardsticks, and its downloads.

import { intervalBar } from "../../charts/small.js";
import { kindOf } from "../../text/kinds.js";
import { count, counted, percent } from "../../text/numbers.js";
import { certainty, scoreOf, standing, unbeatenWords } from "../../text/words.js";
import { gamesOf } from "../../ui/columns.js";
import { h } from "../../ui/dom.js";
import { eloText, linkButton, weightsDownloads, whoLink } from "../../ui/parts.js";

/**
 * One sentence on one player against another.
 * @param {string} subject @param {Api.Elo & {games?: number}} lead @param {string} opponent
 */
export function verdict(subject, lead, opponent) {
  const side = standing(lead);
  if (side === "unknown") return `${subject} has yet to play ${opponent}`;
  if (side === "unclear") return `${subject} is not clearly stronger or weaker than ${opponent}`;
  return [
    `${subject} is `,
    h("em", {}, `${count(Math.abs(lead.elo))} Elo ${side}`),
    ` than ${opponent}`,
  ];
}

/** @param {Api.Contest} contest @param {Api.Contest[]} peers all that share the scale */
export function measure(contest, peers) {
  const games =
    contest.kind === "match"
      ? counted(contest.games, "game")
      : h("a", { href: gamesOf(contest) }, counted(contest.games, "fresh game"));
  return h(
    "div",
    { class: "measure" },
    h(
      "div",
      {},
      h(
        "span",
        { class: "under" },
        "Against ",
        whoLink(contest.b, [contest.a]),
        contest.b.name === "hand" && ", the built-in guess",
      ),
      eloText(contest),
    ),
    intervalBar(contest, peers),
    h(
      "p",
      { class: "note" },
      h("strong", {}, certainty(contest)),
      `. It scored ${percent(scoreOf(contest))} in `,
      games,
      contest.state === "running" ? " so far" : "",
      contest.kind === "match" ? "." : `, at ${contest.search}.`,
      contest.forfeits > 0 && ` Forfeits decided ${count(contest.forfeits)} of them.`,
    ),
  );
}

/** @param {boolean} crowned whether the champion is another than the start @param {Api.Contest | undefined} proof */
function headline(crowned, proof) {
  if (!proof) return crowned ? "The champion is not measured yet" : "No new champion yet";
  return verdict(crowned ? "The champion" : "The start", proof, proof.b.name);
}

/** @param {Api.Run} run */
export function answer(run) {
  const { champion } = run;
  if (!champion) return h("h2", { class: "headline" }, "There is no champion yet");
  const measured = champion.yardsticks.filter((contest) => contest.games > 0);
  const crowned = champion.generation > 0;
  const { values, onlyJson, takeAway } = kindOf(run);
  return [
    h(
      "div",
      {},
      h(
        "p",
        { class: "eyebrow" },
        "Champion ",
        whoLink(champion),
        crowned
          ? `, crowned in generation ${count(champion.generation)}`
          : ", which the run started from",
      ),
      h("h2", { class: "headline second" }, headline(crowned, measured[0])),
      !crowned &&
        h(
          "p",
          { class: "note" },
          `The champion still has the starting ${values}, so the run has gained nothing so far. ${unbeatenWords(run)}`,
        ),
      crowned &&
        measured.length === 0 &&
        h(
          "p",
          { class: "note" },
          "Its strength is measured on fresh games, which played no part in choosing it.",
        ),
      measured.map((contest) => measure(contest, measured)),
    ),
    h(
      "aside",
      {},
      h(
        "div",
        {},
        h("h3", {}, "Download the champion"),
        h(
          "div",
          { class: "row" },
          weightsDownloads(`/api/runs/${run.id}/champion`, run.formats),
          takeAway && linkButton(takeAway, `/runs/${run.id}/weights`),
        ),
        onlyJson && h("p", { class: "note" }, `Only JSON can hold ${onlyJson}.`),
      ),
    ),
  ];
}
