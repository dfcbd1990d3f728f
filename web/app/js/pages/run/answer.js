// The first thing on a run's page: how strong its champion is, and whether more is to come.

import { intervalBar } from "../../charts/small.js";
import { count, counted, elo, interval, percent } from "../../text/numbers.js";
import { certainty, scoreOf, standing } from "../../text/words.js";
import { gamesOf } from "../../ui/columns.js";
import { h } from "../../ui/dom.js";
import { eloText, weightsDownloads, whoLink } from "../../ui/parts.js";

/** One sentence on A against B. @param {string} subject @param {Api.Contest} contest */
export function verdict(subject, contest) {
  const side = standing(contest);
  const opponent = contest.b.name;
  if (side === "unknown") return `${subject} has yet to play ${opponent}`;
  if (side === "unclear") return `${subject} is not clearly stronger or weaker than ${opponent}`;
  return [
    `${subject} is `,
    h("em", {}, `${count(Math.abs(contest.elo))} Elo ${side}`),
    ` than ${opponent}`,
  ];
}

/** @param {Api.Contest} contest @param {Api.Contest[]} peers all that share the scale */
export function measure(contest, peers) {
  const games = h("a", { href: gamesOf(contest) }, counted(contest.games, "fresh game"));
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
        whoLink(contest.b),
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
      `, at ${contest.search}.`,
      contest.forfeits > 0 && ` Forfeits decided ${count(contest.forfeits)} of them.`,
    ),
  );
}

/** @param {Api.Run} run */
function trend({ trend, state }) {
  const span = counted(trend.generations, "generation");
  const change = `The population moved ${elo(trend.elo)} Elo (${interval(trend)}) in the last ${span}.`;
  const sure = (trend.elo_low ?? 0) > 0;
  const over = state !== "running" && state !== "paused";
  const [title, detail] = {
    improving: [
      `↗ ${sure ? "Still" : "Probably still"} improving${over ? " when it ended" : ""}`,
      sure ? change : `A new champion was crowned lately. ${change}`,
    ],
    flat: ["→ No clear gain lately", change],
  }[trend.state] ?? [
    "Too early to see a trend",
    "It takes a few more generations to tell gain from luck.",
  ];
  return h(
    "div",
    {},
    h("h3", { "data-trend": trend.state }, title),
    h("p", { class: "note" }, detail),
  );
}

/** @param {Api.Run} run */
export function answer(run) {
  const { champion } = run;
  if (!champion) return h("h2", { class: "headline" }, "There is no champion yet");
  const measured = champion.yardsticks.filter((contest) => contest.games > 0);
  const crowned = champion.generation > 0;
  const waiting = crowned
    ? "Its strength is measured on fresh games, which played no part in choosing it."
    : "The starting weights hold the title until a challenger beats them.";
  return [
    h(
      "div",
      {},
      h(
        "p",
        { class: "eyebrow" },
        "Champion ",
        whoLink(champion),
        crowned && `, crowned in generation ${count(champion.generation)}`,
      ),
      h(
        "h2",
        { class: "headline" },
        measured.length
          ? verdict("The champion", measured[0])
          : crowned
            ? "The champion is not measured yet"
            : "No new champion yet",
      ),
      measured.length
        ? measured.map((contest) => measure(contest, measured))
        : h("p", { class: "note" }, waiting),
    ),
    h(
      "aside",
      {},
      trend(run),
      h(
        "div",
        {},
        h("h3", {}, "Download the champion"),
        h("div", { class: "row" }, weightsDownloads(`/api/runs/${run.id}/champion`, run.formats)),
      ),
    ),
  ];
}
